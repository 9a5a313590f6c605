package rules

import (
	"fmt"
	"regexp"
	"strconv"

	"github.com/rehook/rehook/internal/release"
)

// Settings are the options, checked and parsed.
type Settings struct {
	Version     Version
	Lifecycle   release.Events // Install, Upgrade or both
	Wait        *bool
	Exact       bool
	Event       release.Events
	MinTTL      int
	Accept      []string
	Disable     []string
	Overrides   []Override
	ReleaseName string
	HelperImage string
	Sidecars    string
	// Rerender renders the chart once more. It is nil unless the host has the chart.
	Rerender func() (*release.Release, error)
}

// Version is an Argo CD release. The zero value is a current one.
type Version struct{ Major, Minor int }

// The releases from which Argo CD behaves differently.
var (
	firstPostDelete        = Version{2, 10}
	FirstWithoutHookPanic  = Version{2, 12} // earlier, a delete hook with no health check panics the controller
	FirstPreDelete         = Version{3, 3}  // also the first to retry a failed delete hook and, in later patches, to read lists of delete events
	FirstClusterDeleteHook = Version{3, 4}  // earlier, a cluster-scoped delete hook blocks deletion
)

var versionPattern = regexp.MustCompile(`^v?(\d{1,4})\.(\d{1,4})(\.\d+([-+].*)?)?$`)

// ParseVersion reads X.Y, or a full version as Argo CD prints it.
func ParseVersion(text string) (Version, error) {
	if text == "" {
		return Version{}, nil
	}
	match := versionPattern.FindStringSubmatch(text)
	if match == nil {
		return Version{}, fmt.Errorf("%q is not a version such as 2.13", text)
	}
	major, _ := strconv.Atoi(match[1])
	minor, _ := strconv.Atoi(match[2])
	version := Version{major, minor}
	if !version.IsSet() || version.Before(firstPostDelete) {
		return Version{}, fmt.Errorf("%s is older than %s, the first with delete hooks", text, firstPostDelete)
	}
	return version, nil
}

// IsSet reports whether the user named a version.
func (v Version) IsSet() bool { return v != Version{} }

// Before reports whether v is known to be older than other.
func (v Version) Before(other Version) bool {
	return v.IsSet() && (v.Major < other.Major || v.Major == other.Major && v.Minor < other.Minor)
}

func (v Version) String() string { return fmt.Sprintf("%d.%d", v.Major, v.Minor) }
