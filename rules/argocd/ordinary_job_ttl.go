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
	Action:   "Removes the TTL of an ordinary Job that is not suspended, and adds `Replace=true,Force=true`, so that it runs when it changes and at each full sync.",
	Reason:   "Once the TTL has removed the Job, Argo CD finds it missing and creates it again, without end. Helm creates it again at each upgrade.",
	Remedy:   "To run it only when it changes, give it the override `run: on-change`.",
	Run: func(p *pass.Pass) error {
		for _, o := range p.Editable(func(o *object) bool { return o.Tracked && o.HasTTL() && !yaml.True(o.Get("spec", "suspend")) }) {
			if o.RemoveTTL(); o.HasAnnotation(release.AnnotationOverridden) {
				continue
			}
			// As a hook it would start no automated sync, and could make the sync wait for every object's health.
			common.RemoveServerFields(o)
			argocd.AddSyncOption(o, argocd.Replace)
			argocd.AddSyncOption(o, argocd.Force)
			p.Warn(o, "Its TTL is removed, or Argo CD would create it again without end. It now runs when it changes, and at each full sync.", finding.Extra)
		}
		return nil
	},
}
