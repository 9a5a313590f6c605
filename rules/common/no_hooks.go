package common

import (
	"github.com/rehook/rehook/internal/engine/argocd"
	"github.com/rehook/rehook/internal/finding"
	"github.com/rehook/rehook/internal/hints"
	"github.com/rehook/rehook/internal/pass"
	"github.com/rehook/rehook/internal/release"
)

// noHooksRule is Helm's --no-hooks.
var noHooksRule = &pass.Rule{
	ID:         finding.RuleNoHooks,
	Phase:      pass.Classify,
	Standalone: true,
	Requires:   []string{finding.RuleOverride},
	Required:   true,
	Run: func(p *pass.Pass) error {
		if !p.Settings.NoHooks {
			return nil
		}
		for _, hook := range p.Editable(func(o *object) bool {
			return hints.IsHookOfAnyEngine(o) && !standsForOrdinary(o)
		}) {
			p.Note(hook, "Dropped, as --no-hooks asks.")
			p.Remove(hook)
		}
		return nil
	},
}

// standsForOrdinary is true of a Helm 2 CRD, and of what the rule ordinary-job-ttl has made of a Job in an earlier run.
func standsForOrdinary(o *object) bool {
	return o.Hook.IsCRDInstall() && o.IsCRD() ||
		!o.Hook.Declared && argocd.HookOf(o).Phases == release.Apply && o.HasTTL()
}
