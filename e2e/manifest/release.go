package manifest

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"k8s.io/apimachinery/pkg/util/validation"
	"sigs.k8s.io/kustomize/kyaml/yaml"
)

// The probe is an ordinary ConfigMap that every render gains. The revision in it
// shows whether a hook ran before or after the release's objects were applied.
const (
	ProbeName = "e2e-probe"
	ProbeKey  = "revision"
)

// Release is one rendered chart.
type Release struct {
	// Name is the name of the release and of its namespace.
	Name    string
	Objects Stream
	// Earlier, if set, is the version that is installed, and then upgraded to Objects.
	Earlier Stream
	// AllCRDs keeps the CRDs that [Release.Served] would thin out.
	AllCRDs bool
	// NoProbe leaves the probe out, for a release whose point is that it has no ordinary object.
	NoProbe bool
}

// Version returns the chart's objects at a revision, counted from 1.
func (r Release) Version(revision int) Stream {
	if revision == 1 && r.Earlier != nil {
		return r.Earlier
	}
	return r.Objects
}

// All returns the objects of both versions.
func (r Release) All() Stream { return slices.Concat(r.Objects, r.Earlier) }

// Load reads a file as the release for the namespace of its own name.
func Load(path string) (Release, error) {
	text, err := os.ReadFile(path)
	if err != nil {
		return Release{}, err
	}
	release, err := NewRelease(strings.TrimSuffix(filepath.Base(path), filepath.Ext(path)), string(text))
	if err != nil {
		return Release{}, fmt.Errorf("%s: %w", path, err)
	}
	return release, nil
}

// NewRelease reads manifests as the release for the namespace name.
func NewRelease(name, text string) (Release, error) {
	if problems := validation.IsDNS1123Label(name); len(problems) > 0 {
		return Release{}, fmt.Errorf("%q cannot name a namespace: %s", name, problems[0])
	}
	objects, err := Parse(text, name)
	if err != nil {
		return Release{}, err
	}
	for i, object := range objects {
		if objects[i], err = modernCRD(object); err != nil {
			return Release{}, err
		}
	}
	return Release{Name: name, Objects: objects}, nil
}

// In returns the release as if it had been rendered for another namespace.
func (r Release) In(namespace string) (Release, error) {
	field := regexp.MustCompile(`(?m)(\bnamespace: +["']?)` + regexp.QuoteMeta(r.Name) + `(["']?)$`)
	move := func(objects Stream) (Stream, error) {
		return Parse(field.ReplaceAllString(objects.String(), "${1}"+namespace+"${2}"), namespace)
	}
	var current, earlier error
	r.Name = namespace
	r.Objects, current = move(r.Objects)
	r.Earlier, earlier = move(r.Earlier)
	return r, errors.Join(current, earlier)
}

// Render returns the manifests of a revision, counted from 1. Revisions differ as
// those of a chart with a new image do: in every hook's pod, and in one ordinary object.
func (r Release) Render(revision int) (Stream, error) {
	render := slices.Clone(r.Version(revision))
	for i, object := range render {
		path := object.podSpecPath()
		if revision == 1 || path == nil || !object.IsHelmHook() {
			continue
		}
		changed, err := object.Edit(yaml.Lookup(append(path, "containers", "0")...),
			addEnv("E2E_REVISION", strconv.Itoa(revision)))
		if err != nil {
			return nil, err
		}
		render[i] = changed
	}
	if r.NoProbe {
		return render, nil
	}
	probe, err := Parse(fmt.Sprintf("# Source: e2e/templates/probe.yaml\napiVersion: v1\nkind: ConfigMap\nmetadata:\n"+
		"  name: %s\ndata:\n  %s: \"%d\"\n",
		ProbeName, ProbeKey, revision), r.Name)
	return append(render, probe...), err
}

func addEnv(name, value string) yaml.Filter {
	return yaml.FilterFunc(func(container *yaml.RNode) (*yaml.RNode, error) {
		// Charts often leave "env:" with nothing under it.
		if field := container.Field("env"); field != nil && field.Value.IsNilOrEmpty() {
			if err := container.PipeE(yaml.Clear("env")); err != nil {
				return nil, err
			}
		}
		variable := yaml.MustParse(fmt.Sprintf("name: %s\nvalue: %q\n", name, value))
		return container.Pipe(yaml.LookupCreate(yaml.SequenceNode, "env"), yaml.Append(variable.YNode()))
	})
}

// Namespaces returns the release's own namespace, then the others that its objects name.
func (r Release) Namespaces() []string {
	namespaces := []string{r.Name}
	for _, object := range r.Served(r.All()) {
		if ns := object.ID.Namespace; ns != "" && !slices.Contains(namespaces, ns) {
			namespaces = append(namespaces, ns)
		}
	}
	return namespaces
}

// Clashes reports whether two releases cannot be in one cluster at the same time.
func (r Release) Clashes(other Release) bool {
	if slices.Contains(r.Namespaces(), other.Name) || slices.Contains(other.Namespaces(), r.Name) {
		return true
	}
	theirs := other.Served(other.All())
	return slices.ContainsFunc(r.Served(r.All()), func(o Object) bool { return theirs.Has(o.ID) })
}

// External returns what the pods of a stream need and it does not hold:
// things that a Job, a controller or an administrator would provide.
func (s Stream) External() ([]ID, error) {
	var external []ID
	for _, object := range s {
		spec, err := object.PodSpec()
		if err != nil {
			return nil, err
		}
		if spec == nil {
			continue
		}
		for _, need := range Needs(spec, object.ID.Namespace) {
			if !s.Has(need) {
				external = append(external, need)
			}
		}
	}
	return external, nil
}
