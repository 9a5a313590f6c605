package rehook

import (
	"slices"

	"github.com/rehook/rehook/e2e/manifest"
	"github.com/rehook/rehook/e2e/trace"
)

// Finding is one entry of rehook's JSON report.
type Finding struct {
	Rule     string       `json:"rule"`
	Severity string       `json:"severity"`
	Accepted bool         `json:"accepted,omitempty"`
	Object   Reference    `json:"object"`
	Related  []Reference  `json:"related,omitempty"`
	Message  string       `json:"message"`
	Remedy   string       `json:"remedy,omitempty"`
	Effects  []trace.Kind `json:"effects,omitempty"`
	Snippet  string       `json:"snippet,omitempty"`
}

// Reference names an object as rehook's input did.
type Reference struct {
	APIVersion string `json:"apiVersion"`
	Kind       string `json:"kind"`
	Namespace  string `json:"namespace,omitempty"`
	Name       string `json:"name"`
}

// Predicts reports whether the finding announced a difference in the release for namespace:
// it has that effect, and names an object concerned. A stuck step concerns every object.
func (f Finding) Predicts(difference trace.Difference, namespace string) bool {
	if !slices.Contains(f.Effects, difference.Kind) {
		return false
	}
	return difference.Kind == trace.Stuck || slices.ContainsFunc(append([]Reference{f.Object}, f.Related...), func(r Reference) bool {
		return slices.Contains(difference.Objects, manifest.NewID(r.APIVersion, r.Kind, r.Namespace, r.Name, namespace))
	})
}
