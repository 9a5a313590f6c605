package argocd

import (
	"github.com/rehook/rehook/internal/engine/argocd"
	"github.com/rehook/rehook/internal/finding"
	"github.com/rehook/rehook/internal/pass"
	"github.com/rehook/rehook/internal/release"
	"github.com/rehook/rehook/internal/yaml"
	"github.com/rehook/rehook/rules/common"
)

// ordinaryJobTTLRule stops a Job that is no hook from running for ever.
var ordinaryJobTTLRule = &pass.Rule{
	ID:       finding.RuleOrdinaryJobTTL,
	Phase:    pass.Restructure,
	Requires: []string{finding.RuleState},
	Run: func(p *pass.Pass) error {
		for _, o := range p.Editable(func(o *object) bool { return o.Tracked && o.HasTTL() && !yaml.True(o.Get("spec", "suspend")) }) {
			if o.RemoveTTL(); o.HasAnnotation(release.AnnotationOverridden) {
				continue
			}
			// As a hook it would start no automated sync, and could make the sync wait for every object's health.
			common.RemoveServerFields(o)
			argocd.AddSyncOption(o, argocd.Replace)
			argocd.AddSyncOption(o, argocd.Force)
			p.Note(o, "Its TTL is removed, or Argo CD would create it again without end. It now runs when it changes, and at each full sync.")
		}
		return nil
	},
}
