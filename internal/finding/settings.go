package finding

import (
	"slices"
	"strings"

	goyaml "go.yaml.in/yaml/v3"

	"github.com/rehook/rehook/internal/yaml"
)

// Settings is a part of an Argo CD Application's spec.
type Settings struct {
	IgnoreDifferences []IgnoredFields `json:"ignoreDifferences,omitempty"`
	SyncOptions       []string        `json:"syncOptions,omitempty"`
	Finalizers        []string        `json:"finalizers,omitempty"`
	// CompareOptions go into the Application's annotation of that name.
	CompareOptions []string `json:"compareOptions,omitempty"`
	// Unignore is what to take out of ignoreDifferences. Its pointers may be jq expressions.
	Unignore []IgnoredFields `json:"unignore,omitempty"`
	// OptIn stands for the file parameter that turns the stand-in on.
	OptIn bool `json:"optIn,omitempty"`
}

// IsZero reports whether it sets nothing.
func (s Settings) IsZero() bool {
	return !s.OptIn &&
		len(s.IgnoreDifferences)+len(s.SyncOptions)+len(s.Finalizers)+len(s.CompareOptions)+len(s.Unignore) == 0
}

// MergeSettings joins what the findings ask for, but for the accepted ones, with one entry for each object.
func MergeSettings(findings []Finding) Settings {
	var merged Settings
	entries := map[[4]string]int{}
	for _, f := range findings {
		if f.Accepted {
			continue
		}
		merged.SyncOptions = union(merged.SyncOptions, f.Settings.SyncOptions)
		merged.CompareOptions = union(merged.CompareOptions, f.Settings.CompareOptions)
		merged.Unignore, merged.OptIn = append(merged.Unignore, f.Settings.Unignore...), merged.OptIn ||
			f.Settings.OptIn
		merged.Finalizers = union(merged.Finalizers, f.Settings.Finalizers)
		for _, entry := range f.Settings.IgnoreDifferences {
			key := [4]string{entry.Group, entry.Kind, entry.Namespace, entry.Name}
			if i, known := entries[key]; known {
				merged.IgnoreDifferences[i].JSONPointers = union(merged.IgnoreDifferences[i].JSONPointers,
					entry.JSONPointers)
			} else {
				entries[key], merged.IgnoreDifferences = len(entries), append(merged.IgnoreDifferences, entry)
			}
		}
	}
	for i := range merged.IgnoreDifferences {
		entry := &merged.IgnoreDifferences[i]
		entry.JSONPointers = withoutCovered(entry.JSONPointers)
	}
	return merged
}

// withoutCovered leaves out the JSON pointers whose parent is there too.
func withoutCovered(pointers []string) []string {
	given := map[string]bool{}
	for _, pointer := range pointers {
		given[pointer] = true
	}
	return slices.DeleteFunc(slices.Clone(pointers), func(pointer string) bool {
		for i := range len(pointer) {
			if pointer[i] == '/' && given[pointer[:i]] {
				return true
			}
		}
		return false
	})
}

func union(list, more []string) []string {
	for _, value := range more {
		if !slices.Contains(list, value) {
			list = append(slices.Clip(list), value)
		}
	}
	return list
}

// IgnoredFields is one entry of ignoreDifferences. It names the object as the output does.
type IgnoredFields struct {
	Group        string   `json:"group"`
	Kind         string   `json:"kind"`
	Namespace    string   `json:"namespace,omitempty"`
	Name         string   `json:"name"`
	JSONPointers []string `json:"jsonPointers"`
}

// CompareOptionsAnnotation holds the compare options of an Application, or of one object.
const CompareOptionsAnnotation = "argocd.argoproj.io/compare-options"

// Snippet writes the settings as the lines to add to an Application.
func (s Settings) Snippet() string {
	if s.Unignore, s.OptIn = nil, false; s.IsZero() {
		return ""
	}
	application, entries := yaml.Map(), yaml.List()
	if len(s.CompareOptions) > 0 {
		yaml.Set(yaml.Ensure(application, "metadata"), "annotations",
			yaml.Map(CompareOptionsAnnotation, strings.Join(s.CompareOptions, ",")))
	}
	if len(s.Finalizers) > 0 {
		yaml.Set(yaml.Ensure(application, "metadata"), "finalizers", yaml.Strings(s.Finalizers...))
	}
	for _, ignored := range s.IgnoreDifferences {
		entry := yaml.Map("group", ignored.Group, "kind", ignored.Kind, "name", ignored.Name)
		if ignored.Namespace != "" {
			yaml.Set(entry, "namespace", yaml.String(ignored.Namespace))
		}
		yaml.Set(entry, "jsonPointers", yaml.Strings(ignored.JSONPointers...))
		entry.Style = goyaml.FlowStyle
		yaml.Append(entries, entry)
		yaml.Set(yaml.Ensure(application, "spec"), "ignoreDifferences", entries)
	}
	if len(s.SyncOptions) > 0 {
		yaml.Set(yaml.Ensure(application, "spec", "syncPolicy"), "syncOptions", yaml.Strings(s.SyncOptions...))
	}
	text, _ := yaml.Marshal(application) // a tree of texts always encodes
	return string(text)
}
