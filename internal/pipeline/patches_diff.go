package pipeline

import (
	"cmp"
	"regexp"
	"slices"
	"strings"

	goyaml "go.yaml.in/yaml/v3"

	"github.com/rehook/rehook/internal/release"
	"github.com/rehook/rehook/internal/yaml"
)

// patchFor returns the merge patch from o to edited, which is nil for a dropped object. Unlike a JSON patch,
// it still applies when a later chart has changed the object. There is none where a list has changed.
func patchFor(o *release.Object, edited *yaml.Manifest) (patch *yaml.Node, expressed bool) {
	changes := yaml.Map("$patch", "delete")
	if edited != nil {
		if !edited.Changed() {
			return nil, true
		}
		if changes, expressed = difference(o.Get(), edited.Get()); !expressed || len(changes.Content) == 0 {
			return nil, expressed
		}
	}
	patch = yaml.Map("apiVersion", o.Origin().APIVersion, "kind", o.Kind)
	metadata := yaml.Map("name", o.Name)
	yaml.Set(patch, "metadata", metadata)
	for key, value := range yaml.Fields(changes) {
		if key == "metadata" {
			metadata.Content = append(metadata.Content, value.Content...)
		} else {
			yaml.Set(patch, key, value)
		}
	}
	return patch, true
}

func difference(before, after *yaml.Node) (changes *yaml.Node, expressed bool) {
	changes = yaml.Map()
	for key, value := range yaml.Fields(after) {
		switch old := yaml.Get(before, key); {
		case yaml.Equal(old, value):
		case yaml.IsList(old):
			return nil, false
		case yaml.IsMap(old) && yaml.IsMap(value):
			inner, expressed := difference(old, value)
			if !expressed {
				return nil, false
			}
			if len(inner.Content) > 0 {
				yaml.Set(changes, key, inner)
			}
		default:
			yaml.Set(changes, key, yaml.Detach(value))
		}
	}
	for key, old := range yaml.Fields(before) {
		if yaml.Get(after, key) == nil && !yaml.IsNull(old) {
			yaml.Set(changes, key, &yaml.Node{Kind: goyaml.ScalarNode, Tag: yaml.NullTag, Value: "null"})
		}
	}
	return changes, true
}

// numberedEnd is a revision or a version at the end of a name.
var numberedEnd = release.Pattern(`-v?[0-9][-.0-9]*$`)

// target selects the object, and no other of the chart. Kustomize reads its fields as patterns.
func (w *patchWriter) target(o *release.Object) *yaml.Node {
	target := yaml.Map()
	if o.Group != "" {
		yaml.Set(target, "group", yaml.String(o.Group))
	}
	yaml.Set(target, "kind", yaml.String(o.Kind))
	stem := numberedEnd().ReplaceAllString(o.Name, "")
	alike := w.byStem()[release.Key{Kind: o.Kind, Name: stem}]
	has := func(match func(*release.Object) bool) bool { return slices.ContainsFunc(alike, match) }
	name := regexp.QuoteMeta(o.Name)
	if stem != o.Name && !has(func(other *release.Object) bool { return other.Name != o.Name && other.Name != stem }) {
		// So that the patch outlasts the next upgrade.
		name = regexp.QuoteMeta(stem) + strings.TrimSuffix(numberedEnd().String(), "$")
	}
	yaml.Set(target, "name", yaml.String(name))
	if has(func(other *release.Object) bool { return other.Name == o.Name && other.Namespace != o.Namespace }) {
		yaml.Set(target, "namespace", yaml.String(cmp.Or(o.Origin().Namespace, "default")))
	}
	if len(w.chart.Named(o.Key)) > 1 {
		selector := map[bool]string{
			true: release.HelmHookAnnotation, false: "!" + release.HelmHookAnnotation,
		}[o.Helm().Declared]
		yaml.Set(target, "annotationSelector", yaml.String(selector))
	}
	return target
}

// byStem groups the chart's objects by kind, and name without its numbered end.
func (w *patchWriter) byStem() map[release.Key][]*release.Object {
	if w.stems == nil {
		w.stems = map[release.Key][]*release.Object{}
		for _, o := range w.chart.Objects() {
			key := release.Key{Kind: o.Kind, Name: numberedEnd().ReplaceAllString(o.Name, "")}
			w.stems[key] = append(w.stems[key], o)
		}
	}
	return w.stems
}
