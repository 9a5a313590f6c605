package rules

import "github.com/rehook/rehook/internal/release"

// ArgoPhases reads the hooks that were written for Argo CD alone.
var ArgoPhases = &Rule{
	ID: "argo-phases",
	Action: "Reads a hook that has only Argo CD's annotations as a Helm hook: its phase is the event, its wave the weight. " +
		"Where an object has both kinds, Helm's count.",
	Reason:   "To an engine with no hooks, a `PostDelete` or `SyncFail` Job is an object to create at once.",
	Remedy:   "For another place, give it an `events` override.",
	Required: true,
	Run: func(p *Pass) error {
		for _, o := range p.Select(func(o *object) bool { return !o.Helm.Declared && o.Argo().Phases != 0 }) {
			argo := o.Argo()
			o.Tracked, o.Events, o.Policies, o.Helm.Weight = false, argo.Phases, argo.Policies, o.Wave()
			if o.IsRunnable() && o.Events.Has(release.Sync&^release.Failure) && p.mayEdit(o) {
				p.note(o, "A hook for Argo CD alone: it keeps its phase, and runs when the release changes. Helm would create it once.", Extra, Timing)
			}
		}
		return nil
	},
}
