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
	Action: "For Argo CD 2.10, adds the two post-delete finalizers to an ApplicationSet's template, and the resources finalizer where it was the default. " +
		"With no version given, it warns.",
	Reason: "On 2.10 the ApplicationSet controller removes finalizers that the template does not list. Listing any turns off the default one, and with it cascading deletion.",
	Remedy: "Set `--argocd-version`.",
	Run: func(p *pass.Pass) error {
		if p.Settings.ArgoCD.Has(argocd.KeepsHookFinalizers) {
			return nil
		}
		for _, o := range p.Editable(argocd.LacksFinalizers) {
			if argocd.AddFinalizers(o) {
				p.Report(o, finding.Finding{
					Message: "Its template now lists the post-delete finalizers. Cascading deletion is as it was.",
					Remedy:  "Change `--argocd-version` when you upgrade: later releases add these finalizers themselves.",
				})
			}
		}
		return nil
	},
}
