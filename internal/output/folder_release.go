package output

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/rehook/rehook/internal/release"
	"github.com/rehook/rehook/internal/yaml"
)

// owner is a release as the user has named it. A part that was not given is empty.
type owner struct{ name, namespace string }

// helmsDefaultName is what helm template calls every release that has no name.
const helmsDefaultName = "release-name"

func ownerOf(f Folder, r *release.Release) owner {
	var o owner
	if f.ReleaseName != helmsDefaultName {
		o.name = strings.Join(strings.Fields(f.ReleaseName), " ")
	}
	if r.NamespaceGiven {
		o.namespace = r.Namespace
	}
	return o
}

func (o owner) String() string {
	text := "another release"
	if o.name != "" {
		text = "the release " + o.name
	}
	if o.namespace != "" {
		text += " in the namespace " + o.namespace
	}
	return text
}

func differ(a, b string) bool { return a != "" && b != "" && a != b }

// claim returns the owner to record, or an error if the folder holds another release.
func (f Folder) claim(listed list, r *release.Release) (owner, error) {
	has, comes := listed.owner, ownerOf(f, r)
	switch {
	case differ(has.name, comes.name), differ(has.namespace, comes.namespace):
		return has, fmt.Errorf("it holds %s, whose files this run would replace. Give each release a folder of its "+
			"own. If this is the same release, correct its name and namespace in %s", has, listName)
	case has.name != "" && comes.name != "" && has.namespace == comes.namespace:
	case isAnother(f.held(listed, cmp.Or(has.namespace, comes.namespace)), r, has.name != "" && comes.name != ""):
		return has, fmt.Errorf("its objects seem to be those of %s, whose files this run would replace. Give each "+
			"release a folder of its own. If this is the same release, name it on the command line, and in %s "+
			"with the lines \"%s NAME\" and \"%s NAMESPACE\"", has, listName, nameLine, namespaceLine)
	}
	return owner{cmp.Or(comes.name, has.name), cmp.Or(comes.namespace, has.namespace)}, nil
}

// held returns the objects in the listed files, or nil. A file that does not parse tells nothing of its release.
func (f Folder) held(listed list, namespace string) *release.Release {
	var inputs []yaml.Input
	for _, name := range slices.Sorted(maps.Keys(listed.files)) {
		if data, err := f.read(name); err == nil && KindInName(name) != "" {
			input := yaml.Input{Name: name, Data: data}
			if _, err := load(namespace, input); err == nil {
				inputs = append(inputs, input)
			}
		}
	}
	r, _ := load(namespace, inputs...)
	return r
}

func load(namespace string, inputs ...yaml.Input) (*release.Release, error) {
	s, err := yaml.Read(yaml.ParseOnDemand, inputs...)
	if err != nil {
		return nil, err
	}
	return release.Load(s, namespace)
}

// isAnother tells two releases apart by their objects, where their names and namespaces were not both given.
func isAnother(held, r *release.Release, haveSameName bool) bool {
	if held == nil || len(held.Objects()) == 0 || len(r.Objects()) == 0 {
		return false
	}
	if before, now := writtenNamespaces(held), writtenNamespaces(r); len(before) > 0 && len(now) > 0 &&
		!slices.ContainsFunc(before, func(namespace string) bool { return slices.Contains(now, namespace) }) {
		return true
	}
	if haveSameName {
		return false
	}
	if held.NameDoubt() == "" && r.NameDoubt() == "" {
		before, _ := held.Name("")
		now, _ := r.Name("")
		return before != now
	}
	// Two releases may well share an account or a CRD, but no workload.
	before, now := held.Select((*release.Object).IsWorkload), r.Select((*release.Object).IsWorkload)
	if len(before) == 0 || len(now) == 0 {
		before, now = held.Objects(), r.Objects()
	}
	nameOf := func(o *release.Object) string {
		return o.Kind + "/" + cmp.Or(o.Annotation(release.AnnotationCopyOf), o.Name, o.ChartName())
	}
	names := map[string]bool{}
	for _, o := range before {
		names[nameOf(o)] = !o.IsCRD() && !o.Is("", "Namespace") || len(before) == len(now)
	}
	return !slices.ContainsFunc(now, func(o *release.Object) bool { return names[nameOf(o)] })
}

// writtenNamespaces returns the release's namespace as far as its manifests show it.
func writtenNamespaces(r *release.Release) []string {
	namespaces := map[string]bool{}
	for _, o := range r.Objects() {
		if namespace := o.Origin().Namespace; namespace != "" && (o.IsWorkload() || namespace == r.Namespace) {
			namespaces[namespace] = true
		}
	}
	return slices.Collect(maps.Keys(namespaces))
}
