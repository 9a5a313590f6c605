package common

import (
	"github.com/rehook/rehook/internal/finding"
	"github.com/rehook/rehook/internal/pass"
)

// lastingRightsRule stops rights from becoming permanent unasked.
var lastingRightsRule = &pass.Rule{
	ID:       finding.RuleLastingRights,
	Phase:    pass.Restructure,
	Requires: []string{finding.RuleOnChange},
	After:    []string{finding.RuleTwoPhases},
	Run: func(p *pass.Pass) error {
		for _, grant := range NewGrants(p) {
			switch {
			case IsForDeletion(grant):
			case grant.Risk != "":
				RefuseGrant(p, grant)
			case !p.Settings.Engine.IsStaged() || grant.Cause.IsAccount():
				// In stages all hooks stay, and lasting-hooks lists their bindings.
				p.Warn(grant.Object, "Under Helm these rights end with the hooks. "+
					"Here they stay as long as the release.", causeOf(grant)...)
			}
		}
		return nil
	},
}
