package common

import (
	"slices"

	"github.com/rehook/rehook/internal/engine"
	"github.com/rehook/rehook/internal/engine/argocd"
	"github.com/rehook/rehook/internal/finding"
	"github.com/rehook/rehook/internal/pass"
	"github.com/rehook/rehook/internal/release"
)

// otherWritersRule leaves a field to the controller that writes it. A field that is left out needs no ignoring,
// and comes back as soon as the user gives it a value.
var otherWritersRule = &pass.Rule{
	ID:         finding.RuleOtherWriters,
	Phase:      pass.Classify,
	Standalone: true,
	Requires:   []string{finding.RuleOverride},
	Run: func(p *pass.Pass) error {
		for _, o := range p.Editable(isApplied) {
			if fields := slices.Concat(o.InjectedBundles(), o.AggregatedRules()); len(fields) > 0 {
				o.Store(fields)
				p.Note(o, "Left out "+release.NameFields(fields)+", which a controller or a Job fills in.")
			}
		}
		isArgoCD := p.Settings.Engine == engine.ArgoCD
		for _, scaled := range p.Autoscaled() {
			switch o := scaled.Workload; {
			case !p.MayEdit(o):
			case scaled.IsDefault():
				o.Store([]release.Field{scaled.Replicas})
				p.Note(o, "Left out spec.replicas, which an autoscaler sets.", scaled.Autoscaler)
			case isArgoCD && p.Settings.ArgoCD.Has(argocd.IgnoreDifferencesAnnotation):
				// To leave out a higher number would start it with one pod, and take a running one down to that.
				argocd.IgnoreFields(o, argocd.Pointer(scaled.Replicas.Path...))
				p.Note(o, "An autoscaler sets spec.replicas, so Argo CD ignores that field.", scaled.Autoscaler)
			}
		}
		return nil
	},
}
