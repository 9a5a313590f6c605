package argocd

import (
	"github.com/rehook/rehook/internal/finding"
	"github.com/rehook/rehook/internal/pass"
	"github.com/rehook/rehook/rules/common"
)

// standingRightsRule stops blocking-delete-hook from making broad rights permanent unasked.
var standingRightsRule = &pass.Rule{
	ID:       finding.RuleStandingRights,
	Phase:    pass.Restructure,
	Requires: []string{finding.RuleBlockingDeleteHook},
	Run: func(p *pass.Pass) error {
		for _, grant := range common.NewGrants(p) {
			if grant.Risk != "" && common.IsForDeletion(grant) {
				common.RefuseGrant(p, grant)
			}
		}
		return nil
	},
}
