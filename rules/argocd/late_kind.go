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
	Action:   "Adds `SkipDryRunOnMissingResource=true` to a custom resource that is a hook, when its CRD is not in the release.",
	Reason:   "Helm looks up a hook's kind only when its turn comes, so an earlier Job or an operator may create the CRD. Argo CD checks all kinds before it starts.",
	Remedy:   "Nothing.",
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
