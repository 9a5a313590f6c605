package common

import (
	"github.com/rehook/rehook/internal/engine"
	"github.com/rehook/rehook/internal/engine/argocd"
	"github.com/rehook/rehook/internal/finding"
	"github.com/rehook/rehook/internal/pass"
	"github.com/rehook/rehook/internal/release"
)

// emptyFieldsRule writes empty fields as the API server stores them. It runs before any digest is taken.
var emptyFieldsRule = &pass.Rule{
	ID:         finding.RuleEmptyFields,
	Phase:      pass.Classify,
	Standalone: true,
	Requires:   []string{finding.RuleOverride},
	Run: func(p *pass.Pass) error {
		isArgoCD := p.Settings.Engine == engine.ArgoCD
		for _, o := range p.Editable(isApplied) {
			fields := p.RefusedOrReset(o)
			if isArgoCD && len(fields) > 0 && o.Tracked && !o.IsCustom() {
				// A client-side apply would take the key's removal for a wish to clear what the cluster has filled in.
				argocd.AddSyncOption(o, argocd.ServerSide)
			}
			if isArgoCD {
				unmatched := p.Settings.ArgoCD.UnmatchedClaimTemplates(o, p.Settings.KubeVersion)
				fields = append(p.Unstored(o), unmatched...)
			}
			if o.Store(fields); len(fields) > 0 {
				p.Note(o, "Wrote "+release.NameFields(fields)+" as the API server stores it.")
			}
		}
		return nil
	},
}

func isApplied(o *object) bool { return !o.NeverApplied }
