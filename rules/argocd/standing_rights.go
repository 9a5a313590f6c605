package argocd

import (
	"github.com/rehook/rehook/internal/finding"
	"github.com/rehook/rehook/internal/pass"
	"github.com/rehook/rehook/rules/common"
)

// standingRightsRule stops blocking-delete-hook from making broad rights permanent unasked.
var standingRightsRule = &pass.Rule{
	ID:       finding.RuleStandingRights,
	Phase:    pass.Inspect,
	Requires: []string{finding.RuleBlockingDeleteHook},
	Action:   "Refuses to make delete-time rights permanent if they are `cluster-admin`, hold wildcards or go to the `default` account.",
	Reason:   "Under Helm they exist for seconds. For an old Argo CD they must stand for the application's life, and anyone who can run a pod in the namespace can use them.",
	Remedy:   "Upgrade to Argo CD 3.4, or `drop` the delete hooks and use `rehook --event`. If the risk is fine: `--accept standing-rights`.",
	Run: func(p *pass.Pass) error {
		for _, grant := range common.NewGrants(p) {
			if grant.Risk != "" && common.IsForDeletion(grant) {
				common.RefuseGrant(p, grant)
			}
		}
		return nil
	},
}
