package argocd

import (
	"github.com/rehook/rehook/internal/engine/argocd"
	"github.com/rehook/rehook/internal/finding"
	"github.com/rehook/rehook/internal/pass"
	"github.com/rehook/rehook/internal/release"
	"github.com/rehook/rehook/rules/common"
)

// noPreDeleteRule drops what an old Argo CD would silently ignore.
var noPreDeleteRule = &pass.Rule{
	ID:       finding.RuleNoPreDelete,
	Phase:    pass.Restructure,
	Requires: []string{finding.RuleDeleteNeeds},
	Required: true,
	Run: func(p *pass.Pass) error {
		if p.Settings.ArgoCD.Has(argocd.PreDelete) {
			return nil
		}
		hooks := p.Editable(func(o *object) bool { return o.Events.Has(release.PreDelete) })
		for _, o := range hooks {
			p.RemoveEvents(o, release.PreDelete)
		}
		common.NoteDropped(p, hooks, "Argo CD "+p.Settings.ArgoCD.String()+" has no pre-delete hooks.")
		return nil
	},
}
