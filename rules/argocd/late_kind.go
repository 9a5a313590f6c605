package argocd

import (
	"github.com/rehook/rehook/internal/engine/argocd"
	"github.com/rehook/rehook/internal/finding"
	"github.com/rehook/rehook/internal/pass"
	"github.com/rehook/rehook/internal/release"
)

// lateKindRule lets a hook be of a kind that the release itself brings about.
var lateKindRule = &pass.Rule{
	ID:       finding.RuleLateKind,
	Phase:    pass.Write,
	Requires: []string{finding.RuleWaves},
	Run: func(p *pass.Pass) error {
		hasPreJob := len(p.RunnablesAt(release.Pre)) > 0
		for _, o := range p.Editable(func(o *object) bool { return isFree(o) && o.IsCustom() && !o.IsRunnable() }) {
			if (hasPreJob || !o.Events.Has(release.Pre)) && p.Definition(o) == nil {
				argocd.AddSyncOption(o, argocd.SkipDryRun)
			}
		}
		return nil
	},
}
