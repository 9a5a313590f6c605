package staged

import (
	"github.com/rehook/rehook/internal/engine/argocd"
	"github.com/rehook/rehook/internal/finding"
	"github.com/rehook/rehook/internal/pass"
	"github.com/rehook/rehook/internal/release"
)

// argoPhasesRule reads the hooks that were written for Argo CD alone.
var argoPhasesRule = &pass.Rule{
	ID:       finding.RuleArgoPhases,
	Phase:    pass.Classify,
	Requires: []string{finding.RuleOverride},
	Action: "Reads a hook that has only Argo CD's annotations as a Helm hook: its phase is the event, its wave the weight. " +
		"Where an object has both kinds, Helm's count.",
	Reason:   "To an engine with no hooks, a `PostDelete` or `SyncFail` Job is an object to create at once.",
	Remedy:   "For another place, give it an `events` override.",
	Required: true,
	Run: func(p *pass.Pass) error {
		for _, o := range p.Select(func(o *object) bool { return !o.Hook.Declared && argocd.HookOf(o).Phases != 0 }) {
			argo := argocd.HookOf(o)
			o.Tracked, o.Events, o.Policies, o.Hook.Weight = false, argo.Phases, argo.Policies, argocd.Wave(o)
			if o.IsRunnable() && o.Events.Has(release.Sync&^release.Failure) && p.MayEdit(o) {
				p.Note(o, "A hook for Argo CD alone: it keeps its phase, and runs when the release changes. Helm would create it once.", finding.Extra, finding.Timing)
			}
		}
		return nil
	},
}
