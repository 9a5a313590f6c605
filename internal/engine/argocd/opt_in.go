package argocd

import (
	"fmt"
	"maps"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/rehook/rehook/internal/release"
)

// The names by which an Application asks for rehook.
const (
	// ParameterPrefix sets rehook's parameters apart from Helm's.
	ParameterPrefix  = "rehook."
	EnabledParameter = ParameterPrefix + "enabled"
	ConfigParameter  = ParameterPrefix + "config"
	// GuardPath is the path of the file parameter [EnabledParameter]. There is no such file, so the real Helm
	// refuses to render, and its message ends in this name.
	GuardPath = "rehook-stand-in-is-missing"
)

// OptIn is what the parameters of a Helm source ask of the stand-in.
type OptIn struct {
	Enabled bool
	// Guarded says that the source does not render without the stand-in.
	Guarded bool
	// Options are keyed without the prefix.
	Options map[string]string
	// ConfigFile is the path of the file parameter [ConfigParameter].
	ConfigFile string
}

var misspeltOptIn = release.Pattern(`^re-?hooks?(\W*|_)(enabled?)?$`)

// IsRehookParameter also holds for one with capitals, spaces or another separator, which [ReadOptIn] refuses.
func IsRehookParameter(name string) bool {
	name = strings.ToLower(strings.TrimSpace(name))
	return strings.HasPrefix(name, ParameterPrefix) || misspeltOptIn().MatchString(name)
}

// ReadOptIn reads rehook's parameters and file parameters, by their whole names. It fails where a source seems to
// ask for rehook and does not opt in, since its chart would be applied unfiltered with nobody noticing.
func ReadOptIn(values, files map[string]string) (OptIn, error) {
	names := slices.Concat(slices.Sorted(maps.Keys(values)), slices.Sorted(maps.Keys(files)))
	for _, name := range names {
		if !strings.HasPrefix(name, ParameterPrefix) {
			return OptIn{}, fmt.Errorf("the parameter %q is misspelt: rehook's start with %q, as in %s",
				name, ParameterPrefix, EnabledParameter)
		}
	}
	o := OptIn{Options: map[string]string{}, ConfigFile: files[ConfigParameter]}
	for _, name := range slices.Sorted(maps.Keys(files)) {
		switch {
		case name == EnabledParameter && filepath.Base(files[name]) == GuardPath:
			o.Enabled, o.Guarded = true, true
		case name == EnabledParameter:
			return OptIn{}, fmt.Errorf("the file parameter %s must have the path %s", name, GuardPath)
		case name != ConfigParameter:
			return OptIn{}, fmt.Errorf("the parameter %s cannot be a file parameter; only %s and %s can",
				name, EnabledParameter, ConfigParameter)
		}
	}
	if value, given := values[EnabledParameter]; given {
		var err error
		if o.Enabled, err = strconv.ParseBool(value); err != nil {
			return OptIn{}, fmt.Errorf("the parameter %s must be true or false", EnabledParameter)
		}
	} else if !o.Enabled && len(names) > 0 {
		return OptIn{}, fmt.Errorf("the parameter %s is set, and %s is not; "+
			"to filter the chart, add {name: %[2]s, path: %s} to helm.fileParameters",
			names[0], EnabledParameter, GuardPath)
	}
	for name, value := range values {
		if name != EnabledParameter {
			o.Options[strings.TrimPrefix(name, ParameterPrefix)] = value
		}
	}
	return o, nil
}
