package argocd

import (
	"github.com/rehook/rehook/internal/engine/argocd"
	"github.com/rehook/rehook/internal/finding"
	"github.com/rehook/rehook/internal/pass"
)

// preserveUnknownFieldsRule lets a CRD come in sync.
// The field stays: on a CRD that began as v1beta1, it turns the old default off.
var preserveUnknownFieldsRule = &pass.Rule{
	ID:       finding.RulePreserveUnknownFields,
	Phase:    pass.Write,
	Requires: []string{finding.RuleState},
	Run: func(p *pass.Pass) error {
		version := p.Settings.ArgoCD
		if !version.Has(argocd.IgnoreDifferencesAnnotation) {
			return nil
		}
		for _, o := range p.Editable(func(o *object) bool { return o.Tracked && version.NeverMatchesLiveCRD(o) }) {
			argocd.IgnoreFields(o, argocd.PreserveUnknownFields)
		}
		return nil
	},
}
