package staged

import (
	"github.com/rehook/rehook/internal/engine/argocd"
	"github.com/rehook/rehook/internal/finding"
	"github.com/rehook/rehook/internal/pass"
)

// argoPhasesRule reads the hooks that were written for Argo CD alone.
var argoPhasesRule = &pass.Rule{
	ID:       finding.RuleArgoPhases,
	Phase:    pass.Classify,
	Requires: []string{finding.RuleOverride},
	Required: true,
	Run: func(p *pass.Pass) error {
		for _, o := range p.Select(func(o *object) bool { return !o.Hook.Declared && argocd.HookOf(o).Phases != 0 }) {
			argo := argocd.HookOf(o)
			o.Tracked, o.Events, o.Policies, o.Hook.Weight = false, argo.Phases, argo.Policies, argocd.Wave(o)
		}
		return nil
	},
}
