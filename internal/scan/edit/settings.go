package edit

import (
	"reflect"
	"slices"

	"github.com/rehook/rehook/internal/scan/application"
)

// Settings is what to add to one Application.
type Settings struct {
	Parameters        []Parameter
	IgnoreDifferences []application.IgnoreDifferences
	SyncOptions       []string
	CompareOptions    []string
	// Finalizers are for an ApplicationSet's template.
	Finalizers []string
}

// Parameter is one of a source's Helm parameters, or of its plugin's.
type Parameter struct {
	// Source is the source's index in sources.
	Source      int
	OfPlugin    bool
	Name, Value string
}

// IsZero says that there is nothing to add.
func (s Settings) IsZero() bool {
	return len(s.Parameters)+len(s.IgnoreDifferences)+len(s.SyncOptions)+len(s.CompareOptions)+len(s.Finalizers) == 0
}

// Add merges other settings in.
func (s *Settings) Add(more Settings) {
	s.Parameters, s.SyncOptions, s.Finalizers = union(s.Parameters, more.Parameters), union(s.SyncOptions, more.SyncOptions), union(s.Finalizers, more.Finalizers)
	s.CompareOptions = union(s.CompareOptions, more.CompareOptions)
	s.IgnoreDifferences = append(s.IgnoreDifferences, more.IgnoreDifferences...)
}

// Holds says that other settings would add nothing.
func (s Settings) Holds(other Settings) bool {
	return holds(s.Parameters, other.Parameters) && holds(s.SyncOptions, other.SyncOptions) && holds(s.Finalizers, other.Finalizers) &&
		holds(s.CompareOptions, other.CompareOptions) &&
		!slices.ContainsFunc(other.IgnoreDifferences, func(wanted application.IgnoreDifferences) bool {
			return !slices.ContainsFunc(s.IgnoreDifferences, func(has application.IgnoreDifferences) bool { return reflect.DeepEqual(has, wanted) })
		})
}

// Names lists the settings for a report.
func (s Settings) Names() (names []string) {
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

func holds[T comparable](list, more []T) bool {
	return !slices.ContainsFunc(more, func(item T) bool { return !slices.Contains(list, item) })
}

func union[T comparable](list, more []T) []T {
	for _, item := range more {
		if !slices.Contains(list, item) {
			list = append(list, item)
		}
	}
	return list
}
