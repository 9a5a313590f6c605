package argocd

import (
	"github.com/rehook/rehook/internal/engine/argocd"
	"github.com/rehook/rehook/internal/finding"
	"github.com/rehook/rehook/internal/pass"
	"github.com/rehook/rehook/internal/release"
)

// argoHookRule reads the hooks that authors wrote for Argo CD.
var argoHookRule = &pass.Rule{
	ID:       finding.RuleArgoHook,
	Phase:    pass.Classify,
	Requires: []string{finding.RuleOverride},
	Action:   "An object with `argocd.argoproj.io/hook` keeps its author's phase and wave, and still gets the safety rules.",
	Reason:   "The author has already chosen. Argo CD still honours Helm's delete events beside that choice, and unites both delete policies.",
	Remedy:   "To let rehook place the object, give it an `events` override.",
	Required: true,
	Run: func(p *pass.Pass) error {
		own := map[*object]bool{}
		p.Results.ArgoOnlyHooks.Set(p, own)
		for _, o := range p.Objects() {
			argo := argocd.HookOf(o)
			switch {
			case argo.Skip:
				o.Tracked, o.NeverApplied, o.Events = false, true, 0
				if o.Hook.Events.Has(release.Sync | release.Delete) {
					p.Note(o, "Its author marked it Skip, so Argo CD never runs it.", finding.Skipped)
				}
			case argo.Phases != 0:
				pin(o, argo)
				own[o] = !o.Hook.Declared && !o.IsHelper()
			case argo.Declared && !o.Hook.Declared:
				o.Tracked, o.NeverApplied = false, true
				p.Report(o, finding.Finding{
					Severity: finding.Warning, Effects: []string{finding.Skipped},
					Message: "Its argocd.argoproj.io/hook names no phase, so Argo CD never applies it.",
					Remedy:  "Spell the phase as Argo CD does, for example PreSync.",
				})
			case o.Overrides.LeaveAlone && o.Hook.Declared:
				o.KeepsPhase, o.Events = true, o.Events&(release.Sync|release.Delete)
				o.NeverApplied = o.Events == 0
			case o.Hook.Declared:
				unitePolicies(o, argo)
			}
		}
		return nil
	},
}

func pin(o *object, argo argocd.Hook) {
	o.Tracked, o.KeepsPhase, o.Events = false, true, argo.Phases
	o.Keep = argocd.HasSyncOption(o, argocd.NoDelete)
	if !o.Events.Has(release.Delete) {
		o.Events |= o.Hook.Events & release.Delete
	}
	if unitePolicies(o, argo); o.Policies == 0 && !o.Hook.Declared {
		o.Policies = release.BeforeCreation
	}
}

// unitePolicies does as Argo CD: the author's policy takes the place of Helm's default, and adds to one that is written.
func unitePolicies(o *object, argo argocd.Hook) {
	if argo.Policies != 0 && !o.IsDisposable() && !o.HasAnnotation(release.HelmPolicyAnnotation) && o.Policies == o.Helm().Policies {
		o.Policies = 0
	}
	o.Policies |= argo.Policies
}
