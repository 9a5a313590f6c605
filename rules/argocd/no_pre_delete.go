package argocd

import (
	"github.com/rehook/rehook/internal/engine/argocd"
	"github.com/rehook/rehook/internal/finding"
	"github.com/rehook/rehook/internal/pass"
	"github.com/rehook/rehook/internal/release"
)

// noPreDeleteRule drops what an old Argo CD would silently ignore.
var noPreDeleteRule = &pass.Rule{
	ID:       finding.RuleNoPreDelete,
	Phase:    pass.Restructure,
	Requires: []string{finding.RuleDeleteNeeds},
	Action:   "For Argo CD before 3.3, drops pre-delete hooks and their RBAC.",
	Reason:   "PreDelete exists from 3.3. Earlier versions never run such a hook, and do not say so.",
	Remedy:   "Before you delete the application, apply the output of `rehook --event pre-delete`.",
	Required: true,
	Run: func(p *pass.Pass) error {
		hooks := p.Editable(func(o *object) bool { return o.Events.Has(release.PreDelete) })
		if p.Settings.ArgoCD.Has(argocd.PreDelete) {
			return nil
		}
		var runnables, supporting []*object
		for _, o := range hooks {
			p.RemoveEvents(o, release.PreDelete)
			if o.IsRunnable() {
				runnables = append(runnables, o)
			} else if o.Removed() {
				supporting = append(supporting, o)
			}
		}
		if len(runnables) == 0 {
			runnables, supporting = supporting, nil
		}
		for _, o := range runnables {
			p.Report(o, finding.Finding{
				Severity: finding.Warning, Effects: []string{finding.Skipped},
				Message: "Will not run at deletion: Argo CD " + p.Settings.ArgoCD.String() + " has no pre-delete hooks.",
			}, supporting...)
			supporting = nil
		}
		return nil
	},
}
