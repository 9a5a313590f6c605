package common

import (
	"fmt"

	"github.com/rehook/rehook/internal/engine/argocd"
	"github.com/rehook/rehook/internal/finding"
	"github.com/rehook/rehook/internal/hints"
	"github.com/rehook/rehook/internal/pass"
	"github.com/rehook/rehook/internal/release"
	"github.com/rehook/rehook/internal/yaml"
)

// ttlRule keeps hook Jobs around until the engine has seen them finish.
var ttlRule = &pass.Rule{
	ID:         finding.RuleTTL,
	Phase:      pass.Restructure,
	Standalone: true,
	Requires:   []string{finding.RuleOverride},
	After: []string{
		finding.RuleOrdinaryJobTTL, finding.RuleDeleteNeeds, finding.RuleOnChange, finding.RulePostDeleteRBAC,
	},
	Run: func(p *pass.Pass) error {
		for _, o := range p.Editable(func(o *object) bool { return o.IsJob() && hints.IsHookOfAnyEngine(o) }) {
			ttl, set := yaml.Number(o.Get("spec", release.TTLField))
			switch {
			case !set:
			case o.Events.Has(release.Delete), o.Tracked && argocd.HookOf(o).Phases.Has(release.Delete):
				o.RemoveTTL()
				// The policy takes over the clean-up.
				o.Policies |= release.Succeeded
				p.Note(o, "TTL removed: a delete hook that vanishes is created again.")
			case ttl < p.Settings.MinTTL:
				yaml.Set(yaml.Get(o.Edit(), "spec"), release.TTLField, yaml.Int(p.Settings.MinTTL))
				p.Note(o, fmt.Sprintf("TTL raised to %d seconds, so that Argo CD sees the Job finish.",
					p.Settings.MinTTL))
			}
		}
		return nil
	},
}
