package rehook

import (
	"slices"

	"github.com/rehook/rehook/e2e/argocd"
	"github.com/rehook/rehook/e2e/manifest"
	"github.com/rehook/rehook/e2e/trace"
)

// Finding is one entry of rehook's JSON report.
type Finding struct {
	Rule     string           `json:"rule"`
	Severity string           `json:"severity"`
	Accepted bool             `json:"accepted,omitempty"`
	Object   Reference        `json:"object"`
	Related  []Reference      `json:"related,omitempty"`
	Message  string           `json:"message"`
	Remedy   string           `json:"remedy,omitempty"`
	Effects  []trace.Kind     `json:"effects,omitempty"`
	Steps    []trace.StepName `json:"steps,omitempty"`
	Breaks   bool             `json:"breaks,omitempty"`
	OnlyWith string           `json:"onlyWith,omitempty"`
	Snippet  string           `json:"snippet,omitempty"`
	Settings Settings         `json:"settings,omitzero"`
}

// Settings are those that a finding asks for on the Application.
type Settings struct {
	IgnoreDifferences []argocd.IgnoredFields `json:"ignoreDifferences,omitempty"`
	SyncOptions       []string               `json:"syncOptions,omitempty"`
}

// Reference names an object as rehook's input did.
type Reference struct {
	APIVersion string `json:"apiVersion"`
	Kind       string `json:"kind"`
	Namespace  string `json:"namespace,omitempty"`
	Name       string `json:"name"`
}

// ID returns the object's identity in the release for namespace.
func (r Reference) ID(namespace string) manifest.ID {
	return manifest.NewID(r.APIVersion, r.Kind, r.Namespace, r.Name, namespace)
}

// IsCertain reports whether the finding says that harm will come.
// Behind rehook that may be a warning, so as not to stop the run.
func (f Finding) IsCertain() bool { return (f.Severity == "error" || f.Breaks) && len(f.Effects) > 0 }

// Predicts reports whether the finding announced a difference in the release for namespace: it is about that
// object, has that effect and, if it names steps, names that one.
func (f Finding) Predicts(difference trace.Difference, namespace string) bool {
	if difference.Step == trace.Adopt {
		difference.Step = trace.Upgrade // to a finding, each sync of a running release is one
	}
	effects := []trace.Kind{difference.Kind}
	if difference.Kind == trace.Restless {
		effects = []trace.Kind{trace.Stuck, trace.Extra}
	} else if len(f.Steps) > 0 && !slices.Contains(f.Steps, difference.Step) {
		return false
	}
	return slices.ContainsFunc(effects, func(kind trace.Kind) bool { return slices.Contains(f.Effects, kind) }) &&
		slices.ContainsFunc(f.subjects(), func(r Reference) bool {
			return slices.Contains(difference.Objects, r.ID(namespace))
		})
}

// subjects returns what the finding is about. Equal findings are merged into one, with the rest of their objects as
// related.
func (f Finding) subjects() []Reference {
	subjects := []Reference{f.Object}
	for _, related := range f.Related {
		if related.Kind == f.Object.Kind {
			subjects = append(subjects, related)
		}
	}
	return subjects
}
