package pipeline

import (
	"slices"

	"github.com/rehook/rehook/internal/release"
	"github.com/rehook/rehook/internal/yaml"
)

// Manifests returns the output's objects, in order.
func (r Result) Manifests() []*yaml.Manifest {
	if r.ordered != nil {
		return slices.Clone(r.ordered)
	}
	return r.stream.Manifests()
}

// Pieces returns the output's text, as slices to write one after the other.
func (r Result) Pieces() ([][]byte, error) {
	if r.ordered != nil {
		return yaml.PiecesOf(r.ordered)
	}
	return r.stream.Pieces()
}

// Output models the output from its manifests alone, with nothing of what rules decided. The namespace may be empty.
func (r Result) Output(namespace string) (*release.Release, error) {
	return release.Of(r.stream, r.Manifests(), namespace)
}

// Chart models the input as it was read.
func (r Result) Chart() (*release.Release, error) {
	return release.Of(r.stream, r.stream.Originals(), r.Namespace)
}

// Edited returns what has become of each object of the Chart, or nil for one that was dropped.
func (r Result) Edited() []*yaml.Manifest { return r.stream.Edited() }
