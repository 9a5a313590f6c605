package edit

import (
	"reflect"
	"slices"
	"strings"

	"github.com/rehook/rehook/internal/engine/argocd"
)

// Settings is what to change in one Application.
type Settings struct {
	Parameters        []Parameter
	IgnoreDifferences []argocd.IgnoreDifferences
	SyncOptions       []string
	CompareOptions    []string
	// Finalizers are for an ApplicationSet's template.
	Finalizers []string
	// Unignore holds what to take out of ignoreDifferences. Its JSONPointers may be jq expressions too.
	Unignore []argocd.IgnoreDifferences
}

// Parameter is one of a source's parameters.
type Parameter struct {
	// Source is the source's index in sources.
	Source      int
	Form        Form
	Name, Value string
}

// Form is the list of a source that a parameter belongs in.
type Form int

// The forms.
const (
	HelmValue Form = iota
	HelmFile
	PluginString
)

func (f Form) keys() (tool, list, value string) {
	switch f {
	case HelmFile:
		return "helm", "fileParameters", "path"
	case PluginString:
		return "plugin", "parameters", "string"
	}
	return "helm", "parameters", "value"
}

// IsZero says that there is nothing to change.
func (s Settings) IsZero() bool { return len(s.Unignore) == 0 && len(s.added()) == 0 }

// With returns the settings together with others.
func (s Settings) With(more Settings) Settings {
	return Settings{
		Parameters:        union(s.Parameters, more.Parameters),
		IgnoreDifferences: union(s.IgnoreDifferences, more.IgnoreDifferences),
		SyncOptions:       union(s.SyncOptions, more.SyncOptions),
		CompareOptions:    union(s.CompareOptions, more.CompareOptions),
		Finalizers:        union(s.Finalizers, more.Finalizers),
		Unignore:          union(s.Unignore, more.Unignore),
	}
}

// Holds says that other settings would change nothing more.
func (s Settings) Holds(other Settings) bool { return reflect.DeepEqual(s.With(other), s.With(s)) }

// Summary lists the changes for a report.
func (s Settings) Summary() string {
	var parts []string
	if added := s.added(); len(added) > 0 {
		parts = append(parts, "added "+strings.Join(added, ", "))
	}
	if len(s.Unignore) > 0 {
		parts = append(parts, "removed from ignoreDifferences")
	}
	return strings.Join(parts, "; ")
}

func (s Settings) added() (names []string) {
	for _, parameter := range s.Parameters {
		names = union(names, []string{parameter.Name})
	}
	if len(s.IgnoreDifferences) > 0 {
		names = append(names, "ignoreDifferences")
	}
	if names = slices.Concat(names, s.SyncOptions, s.CompareOptions); len(s.Finalizers) > 0 {
		names = append(names, "finalizers")
	}
	return names
}

// renamed returns a copy with other names and namespaces.
func (s Settings) renamed(name, namespace func(string) string) Settings {
	s = s.With(s)
	for _, entries := range [][]argocd.IgnoreDifferences{s.IgnoreDifferences, s.Unignore} {
		for i, entry := range entries {
			entries[i].Name, entries[i].Namespace = name(entry.Name), namespace(entry.Namespace)
		}
	}
	for i, p := range s.Parameters {
		if value := namespace(p.Value); value != p.Value {
			s.Parameters[i].Value = value
		} else if p.Form != HelmFile {
			s.Parameters[i].Value = name(p.Value)
		}
	}
	return s
}

func union[T any](list, more []T) []T {
	list = slices.Clone(list)
	for _, item := range more {
		if !slices.ContainsFunc(list, func(has T) bool { return reflect.DeepEqual(has, item) }) {
			list = append(list, item)
		}
	}
	return list
}
