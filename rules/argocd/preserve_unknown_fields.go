package argocd

import (
	"github.com/rehook/rehook/internal/engine/argocd"
	"github.com/rehook/rehook/internal/finding"
	"github.com/rehook/rehook/internal/pass"
)

// preserveUnknownFieldsRule lets a CRD come in sync. The field stays: on a CRD that began as v1beta1, it turns the old default off.
var preserveUnknownFieldsRule = &pass.Rule{
	ID:       finding.RulePreserveUnknownFields,
	Phase:    pass.Write,
	Requires: []string{finding.RuleState},
	Action:   "Leaves a CRD's `preserveUnknownFields: false` out of the diff, with an annotation that Argo CD reads from 3.6. For 3.0 to 3.5, it gives the Application's lines.",
	Reason:   "The API server does not store the field, so under Argo CD 3 the CRD is never in sync.",
	Remedy:   "Remove the field from the template.",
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
