package edit

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/rehook/rehook/internal/engine/argocd"
	"github.com/rehook/rehook/internal/scan/appset"
	"github.com/rehook/rehook/internal/yaml"
)

// Snippet returns the settings as YAML, to merge in by hand, with exactly the given finalizers.
// sources is how many the Application lists under that key.
func Snippet(settings Settings, sources int) string {
	spec := yaml.Map()
	if len(settings.Parameters) > 0 && sources == 0 {
		yaml.Set(spec, "source", yaml.Map())
	} else if len(settings.Parameters) > 0 {
		yaml.Set(spec, "sources", yaml.List())
		for range sources {
			yaml.Append(yaml.Get(spec, "sources"), yaml.Map())
		}
	}
	root := yaml.Map()
	yaml.Set(root, "spec", spec)
	// Nothing is set that they could be at odds with.
	_ = addTexts(root, settings.Finalizers, "metadata", "finalizers")
	settings.Unignore = nil
	_ = settings.Apply(root)
	if len(spec.Content) == 0 {
		yaml.Delete(root, "spec")
	}
	return block(root, 0)
}

// Apply is the [Change] for an Application, or for all members of an ApplicationSet.
func (s Settings) Apply(root *yaml.Node) error {
	app := root
	if yaml.Text(root, "kind") == "ApplicationSet" {
		app = yaml.Get(root, "spec", "template")
	}
	spec := yaml.Get(app, "spec")
	if !yaml.IsMap(spec) {
		return errors.New("it has no spec")
	}
	var failures []error
	for _, parameter := range s.Parameters {
		failures = append(failures, addParameter(spec, parameter))
	}
	for _, entry := range s.Unignore {
		unignore(spec, entry)
	}
	for _, entry := range s.IgnoreDifferences {
		failures = append(failures, addIgnored(spec, entry))
	}
	for _, option := range s.SyncOptions {
		failures = append(failures, addSyncOption(spec, option))
	}
	preserves := yaml.True(root, "spec", "syncPolicy", "preserveResourcesOnDeletion")
	failures = append(failures, argocd.AddCompareOptions(app, s.CompareOptions))
	return errors.Join(append(failures, addFinalizers(app, s.Finalizers, preserves))...)
}

// list returns the sequence at path, and makes what is missing.
func list(parent *yaml.Node, path ...string) (*yaml.Node, error) {
	for i, key := range path {
		empty := yaml.Map()
		if i == len(path)-1 {
			empty = yaml.List()
		}
		if yaml.IsNull(yaml.Get(parent, key)) {
			yaml.Set(parent, key, empty)
		}
		if parent = yaml.Get(parent, key); parent.Kind != empty.Kind {
			return nil, fmt.Errorf("%s has an unexpected form", key)
		}
	}
	return parent, nil
}

// sourceOf returns nil for a source that the spec does not spell out.
func sourceOf(spec *yaml.Node, index int) *yaml.Node {
	switch sources := yaml.Items(spec, "sources"); {
	case index < len(sources):
		return sources[index]
	case len(sources) > 0 || index > 0:
		return nil
	}
	return cmp.Or(yaml.Get(spec, "sourceHydrator", "drySource"), yaml.Get(spec, "source"))
}

func addParameter(spec *yaml.Node, p Parameter) error {
	source := sourceOf(spec, p.Source)
	if !yaml.IsMap(source) {
		return errors.New("its source is set elsewhere")
	}
	tool, listKey, valueKey := p.Form.keys()
	for _, given := range yaml.Items(source, tool, "parameters") {
		on, _ := strconv.ParseBool(yaml.Text(given, "value"))
		if p.Form == HelmFile && yaml.Text(given, "name") == p.Name && !on {
			return fmt.Errorf("it sets %s to false", p.Name)
		}
	}
	parameters, err := list(source, tool, listKey)
	if err != nil {
		return err
	}
	for _, given := range parameters.Content {
		if yaml.Text(given, "name") != p.Name {
			continue
		}
		if yaml.Text(given, valueKey) != p.Value {
			return fmt.Errorf("it sets %s to another value", p.Name)
		}
		return nil
	}
	appendLike(parameters, yaml.Map("name", p.Name, valueKey, p.Value))
	return nil
}

// appendLike writes an item in the style of the one before it.
func appendLike(list, item *yaml.Node) {
	if n := len(list.Content); n > 0 && list.Content[n-1].Kind == item.Kind && yaml.IsMap(item) {
		item.Style = list.Content[n-1].Style
	}
	yaml.Append(list, item)
}

// target returns the keys by which an entry of ignoreDifferences chooses its objects.
func target(entry argocd.IgnoreDifferences) *yaml.Node {
	keys := yaml.Map("group", entry.Group, "kind", entry.Kind, "name", entry.Name, "namespace", entry.Namespace)
	for _, key := range targetKeys {
		if yaml.Text(keys, key) == "" {
			yaml.Delete(keys, key)
		}
	}
	return keys
}

var targetKeys = []string{"group", "kind", "name", "namespace"}

func hasTarget(entry, target *yaml.Node) bool {
	differs := func(key string) bool { return yaml.Text(entry, key) != yaml.Text(target, key) }
	return yaml.IsMap(entry) && !slices.ContainsFunc(targetKeys, differs)
}

func addIgnored(spec *yaml.Node, entry argocd.IgnoreDifferences) error {
	entries, err := list(spec, "ignoreDifferences")
	if err != nil {
		return err
	}
	wanted := target(entry)
	if i := slices.IndexFunc(entries.Content, func(given *yaml.Node) bool { return hasTarget(given, wanted) }); i >= 0 {
		wanted = entries.Content[i]
	} else {
		appendLike(entries, wanted)
	}
	return addTexts(wanted, entry.JSONPointers, "jsonPointers")
}

// unignore also removes an entry that is left with nothing to ignore.
func unignore(spec *yaml.Node, entry argocd.IgnoreDifferences) {
	wanted := target(entry)
	removeItems(spec, []string{"ignoreDifferences"}, func(given *yaml.Node) bool {
		if !hasTarget(given, wanted) {
			return false
		}
		among := func(texts []string) func(*yaml.Node) bool {
			return func(n *yaml.Node) bool { return slices.Contains(texts, n.Value) }
		}
		removeItems(given, []string{"jsonPointers"}, among(entry.JSONPointers))
		removeItems(given, []string{"jqPathExpressions"}, among(entry.JSONPointers))
		return !slices.ContainsFunc([]string{"jsonPointers", "jqPathExpressions", "managedFieldsManagers"},
			func(key string) bool { return yaml.Get(given, key) != nil })
	})
}

// removeItems also removes a list that it empties.
func removeItems(parent *yaml.Node, path []string, goes func(*yaml.Node) bool) {
	if list := yaml.Get(parent, path...); len(yaml.Items(list)) > 0 {
		if list.Content = slices.DeleteFunc(list.Content, goes); len(list.Content) == 0 {
			prune(parent, path...)
		}
	}
}

// prune removes the key at path, and the maps that this leaves empty.
func prune(parent *yaml.Node, path ...string) {
	if len(path) > 1 {
		inner := yaml.Get(parent, path[0])
		if prune(inner, path[1:]...); len(inner.Content) > 0 {
			return
		}
	}
	for i := 0; i < len(parent.Content); i += 2 {
		if parent.Content[i].Value == path[0] {
			parent.Content = slices.Delete(parent.Content, i, i+2)
		}
	}
}

func addTexts(parent *yaml.Node, texts []string, path ...string) error {
	for _, text := range texts {
		given, err := list(parent, path...)
		if err != nil {
			return err
		}
		if !slices.Contains(yaml.Texts(given), text) {
			yaml.Append(given, yaml.String(text))
		}
	}
	return nil
}

func addSyncOption(spec *yaml.Node, option string) error {
	name, _, _ := strings.Cut(option, "=")
	for _, given := range yaml.Texts(spec, "syncPolicy", "syncOptions") {
		if given != option && strings.HasPrefix(given, name+"=") {
			return fmt.Errorf("it sets %s", given)
		}
	}
	return addTexts(spec, []string{option}, "syncPolicy", "syncOptions")
}

// addFinalizers keeps cascading deletion, which a template has by default only while it lists no finalizer.
func addFinalizers(template *yaml.Node, finalizers []string, preservesResources bool) error {
	if len(finalizers) > 0 && len(yaml.Items(template, "metadata", "finalizers")) == 0 && !preservesResources {
		finalizers = append([]string{appset.CascadeFinalizer}, finalizers...)
	}
	return addTexts(template, finalizers, "metadata", "finalizers")
}
