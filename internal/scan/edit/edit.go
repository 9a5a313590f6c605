// Package edit adds settings to Applications and ApplicationSets in their files. It only adds, and
// rewrites no line but those of the lists that it adds to.
package edit

import (
	"bytes"
	"errors"
	"fmt"
	"slices"
	"strings"

	kyaml "sigs.k8s.io/kustomize/kyaml/yaml"

	"github.com/rehook/rehook/internal/engine/argocd"
	"github.com/rehook/rehook/internal/scan/application"
	"github.com/rehook/rehook/internal/scan/appset"
	"github.com/rehook/rehook/internal/yaml"
)

// File returns a file's content with the settings added to its objects, by their index. An object
// that cannot be edited stays as it is, and has the reason in refused.
func File(data []byte, settings map[int]Settings) (edited []byte, refused map[int]error) {
	refused = map[int]error{}
	text, hasMark := bytes.CutPrefix(data, []byte(byteOrderMark))
	s, err := yaml.Read(yaml.ParseAll, yaml.Input{Name: "the file", Data: text})
	if err == nil {
		if unedited, _ := s.Pieces(); !bytes.Equal(bytes.Join(unedited, nil), text) {
			err = errors.New("the file is not YAML in UTF-8 with LF or CRLF line ends")
		}
	}
	var pieces [][]byte
	if err == nil {
		manifests := s.Manifests()
		for index, own := range settings {
			if index >= len(manifests) {
				refused[index] = errors.New("the file has changed")
			} else if err := object(manifests[index], own); err != nil {
				refused[index] = err
			}
		}
		pieces, err = s.Pieces()
	}
	if err != nil {
		for index := range settings {
			refused[index] = err
		}
		return data, refused
	}
	if hasMark {
		pieces = slices.Insert(pieces, 0, []byte(byteOrderMark))
	}
	return bytes.Join(pieces, nil), refused
}

const byteOrderMark = "\uFEFF"

// object makes all of the edits or none.
func object(m *yaml.Manifest, settings Settings) error {
	root := m.Edit()
	before := yaml.Clone(root)
	err := apply(root, settings)
	if err == nil && m.Changed() && !m.KeepsLayout() {
		err = errors.New("it is written as JSON, in a List or with an anchor that the edit would reach")
	}
	if err != nil {
		*root = *before
	}
	return err
}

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
	_ = apply(root, settings)
	if len(spec.Content) == 0 {
		yaml.Delete(root, "spec")
	}
	text, _ := kyaml.Marshal(root) // it holds only texts
	return string(text)
}

func apply(root *yaml.Node, settings Settings) error {
	app := root
	if yaml.Text(root, "kind") == "ApplicationSet" {
		app = yaml.Get(root, "spec", "template")
	}
	spec := yaml.Get(app, "spec")
	if !yaml.IsMap(spec) {
		return errors.New("it has no spec")
	}
	var failures []error
	for _, parameter := range settings.Parameters {
		failures = append(failures, addParameter(spec, parameter))
	}
	for _, entry := range settings.IgnoreDifferences {
		failures = append(failures, addIgnored(spec, entry))
	}
	for _, option := range settings.SyncOptions {
		failures = append(failures, addSyncOption(spec, option))
	}
	preserves := yaml.True(root, "spec", "syncPolicy", "preserveResourcesOnDeletion")
	return errors.Join(append(failures, argocd.AddCompareOptions(app, settings.CompareOptions), addFinalizers(app, settings.Finalizers, preserves))...)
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

func addParameter(spec *yaml.Node, p Parameter) error {
	source := yaml.Get(spec, "source")
	if sources := yaml.Items(spec, "sources"); p.Source < len(sources) {
		source = sources[p.Source]
	} else if len(sources) > 0 || p.Source > 0 {
		source = nil
	} else if dry := yaml.Get(spec, "sourceHydrator", "drySource"); dry != nil {
		source = dry
	}
	if !yaml.IsMap(source) {
		return errors.New("its source is set elsewhere")
	}
	tool, valueKey := "helm", "value"
	if p.OfPlugin {
		tool, valueKey = "plugin", "string"
	}
	parameters, err := list(source, tool, "parameters")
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

func addIgnored(spec *yaml.Node, entry application.IgnoreDifferences) error {
	entries, err := list(spec, "ignoreDifferences")
	if err != nil {
		return err
	}
	wanted := yaml.Map()
	for _, field := range [][2]string{{"group", entry.Group}, {"kind", entry.Kind}, {"name", entry.Name}, {"namespace", entry.Namespace}} {
		if field[1] != "" {
			yaml.Set(wanted, field[0], yaml.String(field[1]))
		}
	}
	i := slices.IndexFunc(entries.Content, func(given *yaml.Node) bool {
		return yaml.IsMap(given) && !slices.ContainsFunc([]string{"group", "kind", "name", "namespace"}, func(key string) bool { return yaml.Text(given, key) != yaml.Text(wanted, key) })
	})
	if i >= 0 {
		wanted = entries.Content[i]
	} else {
		appendLike(entries, wanted)
	}
	return errors.Join(addTexts(wanted, entry.JSONPointers, "jsonPointers"), addTexts(wanted, entry.JQPathExpressions, "jqPathExpressions"))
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
