package fluxdir

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/rehook/rehook/internal/release"
	"github.com/rehook/rehook/internal/yaml"
)

// Options describe the Kustomizations. Each may be empty.
type Options struct {
	Source            string // [KIND/]NAME[.NAMESPACE], as the flux command takes it
	Path              string
	Name, Namespace   string
	Interval, Timeout string
	Spec              yaml.Fragment // more fields of a Kustomization's spec

	ReleaseName string
	// Wait makes the release stage wait for its workloads even if no post stage does.
	Wait bool
}

const defaultNamespace = "flux-system"

var (
	sourceKinds     = []string{"GitRepository", "OCIRepository", "Bucket", "ExternalArtifact"}
	durationPattern = regexp.MustCompile(`^([0-9]+(\.[0-9]+)?(ms|s|m|h))+$`) // as in Flux's CRD
)

// Validate reports the first option that is not valid.
func (o Options) Validate() error {
	_, sourceErr := o.source()
	_, specErr := parseSettings(o.Spec)
	var pathErr error
	if o.Path != "" && (!filepath.IsLocal(o.Path) || strings.Contains(o.Path, `\`)) {
		pathErr = fmt.Errorf("%q is not a path within the source, such as apps/shop", o.Path)
	}
	for _, check := range []struct {
		option string
		err    error
	}{
		{"fluxSource", sourceErr}, {"fluxPath", pathErr},
		{"fluxName", checkLabel(o.Name)}, {"fluxNamespace", checkLabel(o.Namespace)},
		{"fluxInterval", checkDuration(o.Interval)}, {"fluxTimeout", checkDuration(o.Timeout)}, {"fluxSpec", specErr},
	} {
		if check.err != nil {
			return fmt.Errorf("option %s: %w", check.option, check.err)
		}
	}
	return nil
}

func checkLabel(name string) error {
	if name != "" && !release.IsDNSLabel(name) {
		return fmt.Errorf("%q is not a name of up to 63 lower-case letters, digits and dashes", name)
	}
	return nil
}

func checkDuration(text string) error {
	if d, err := time.ParseDuration(text); text != "" && (err != nil || d == 0 || !durationPattern.MatchString(text)) {
		return fmt.Errorf("%q is not a duration such as 90s or 10m", text)
	}
	return nil
}

func (o Options) source() (reference, error) {
	kind, name, hasKind := strings.Cut(cmp.Or(o.Source, defaultNamespace), "/")
	if !hasKind {
		kind, name = sourceKinds[0], kind
	}
	i := slices.IndexFunc(sourceKinds, func(known string) bool { return strings.EqualFold(known, kind) })
	if i < 0 {
		return reference{}, fmt.Errorf("%q is not one of %s", kind, strings.Join(sourceKinds, ", "))
	}
	if !release.IsDNSName(name) {
		return reference{}, fmt.Errorf("%q is not valid as NAME or NAME.NAMESPACE", name)
	}
	source := reference{Kind: sourceKinds[i], Name: name}
	if dot := strings.LastIndex(name, "."); dot >= 0 {
		source.Name, source.Namespace = name[:dot], name[dot+1:]
	}
	return source, checkLabel(source.Namespace)
}

// sourcePath returns where dir is in the source. Outside a git checkout, the working folder is taken for its root.
func (o Options) sourcePath(dir string) (string, error) {
	if o.Path != "" {
		return path.Clean(o.Path), nil
	}
	absolute, err := filepath.Abs(dir)
	if err != nil {
		return "", err
	}
	if checkout, inside := checkoutOf(absolute); checkout != "" {
		return inside, nil
	}
	if !filepath.IsLocal(dir) {
		return "", errors.New(dir + " is in no git checkout, so say with --flux-path where it will be in the source")
	}
	return filepath.ToSlash(filepath.Clean(dir)), nil
}

// checkoutOf returns the git checkout that holds an absolute path, or "", and the path within it.
func checkoutOf(absolute string) (checkout, inside string) {
	for root := absolute; ; root = filepath.Dir(root) {
		if _, err := os.Lstat(filepath.Join(root, ".git")); err == nil {
			relative, _ := filepath.Rel(root, absolute) // both are absolute
			return root, filepath.ToSlash(relative)
		}
		if root == filepath.Dir(root) {
			return "", ""
		}
	}
}
