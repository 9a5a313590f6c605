package argocd

import (
	"github.com/rehook/rehook/internal/engine/argocd"
	"github.com/rehook/rehook/internal/finding"
	"github.com/rehook/rehook/internal/pass"
)

// applicationSetFinalizersRule lets generated applications run PostDelete on Argo CD 2.10.
var applicationSetFinalizersRule = &pass.Rule{
	ID:         finding.RuleApplicationSetFinalizers,
	Phase:      pass.Write,
	Standalone: true,
	Requires:   []string{finding.RuleOverride},
	Run: func(p *pass.Pass) error {
		if p.Settings.ArgoCD.Has(argocd.KeepsHookFinalizers) {
			return nil
		}
		for _, o := range p.Editable(argocd.LacksFinalizers) {
			if argocd.AddFinalizers(o) {
				p.Note(o, "Its template now lists the post-delete finalizers. Cascading deletion is as it was.").
					Advise("Change %s when you upgrade: later releases add these finalizers themselves.",
						finding.ArgoCDVersion)
			}
		}
		return nil
	},
}
