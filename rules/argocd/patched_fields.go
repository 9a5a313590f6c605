package argocd

import (
	"github.com/rehook/rehook/internal/engine/argocd"
	"github.com/rehook/rehook/internal/finding"
	"github.com/rehook/rehook/internal/hints"
	"github.com/rehook/rehook/internal/pass"
	"github.com/rehook/rehook/internal/release"
)

// patchedFieldsRule keeps self-heal, which runs no hooks, from undoing what a post hook has changed.
var patchedFieldsRule = &pass.Rule{
	ID:       finding.RulePatchedFields,
	Phase:    pass.Restructure,
	Requires: []string{finding.RuleArgoHook},
	Run: func(p *pass.Pass) error {
		if !p.Settings.ArgoCD.Has(argocd.IgnoreDifferencesAnnotation) {
			return nil
		}
		for _, patched := range hints.FindPatched(p.Release) {
			if o := patched.Object; len(patched.Fields) > 0 && p.MayEdit(o) {
				argocd.IgnoreFields(o, argocd.Pointers(patched.Fields)...)
				fields := release.NameFields(patched.Fields)
				p.Note(o, "A post hook changes "+fields+", so Argo CD leaves that out of the diff.", patched.Hook)
			}
		}
		return nil
	},
}
