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
	Required: true,
	Run: func(p *pass.Pass) error {
		for _, o := range p.Objects() {
			argo := argocd.HookOf(o)
			switch {
			case argo.Skip:
				o.Tracked, o.NeverApplied, o.Events = false, true, 0
			case argo.Phases != 0:
				pin(o, argo)
			case argo.Declared && !o.Hook.Declared:
				o.Tracked, o.NeverApplied = false, true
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

// unitePolicies does as Argo CD: the author's policy takes the place of Helm's default, and adds to one that is
// written.
func unitePolicies(o *object, argo argocd.Hook) {
	if argo.Policies != 0 && !o.IsDisposable() && !o.HasAnnotation(release.HelmPolicyAnnotation) &&
		o.Policies == o.Helm().Policies {
		o.Policies = 0
	}
	o.Policies |= argo.Policies
}
