package common

import (
	"github.com/rehook/rehook/internal/finding"
	"github.com/rehook/rehook/internal/pass"
)

// lastingRightsRule stops rights from becoming permanent unasked.
var lastingRightsRule = &pass.Rule{
	ID:       finding.RuleLastingRights,
	Phase:    pass.Inspect,
	Requires: []string{finding.RuleOnChange},
	After:    []string{finding.RuleTwoPhases},
	Action:   "Reports rights that Helm removes after the hooks and that now stay. It is an error if they are `cluster-admin`, hold wildcards, allow escalation, or go to the `default` account, a group or an aggregated role.",
	Reason:   "Under Helm they exist for seconds. Now anyone who can run a pod in the namespace can use them.",
	Remedy:   "Narrow the role, or `drop` the hooks and run them by hand. If the risk is fine: `--accept lasting-rights`.",
	Run: func(p *pass.Pass) error {
		for _, grant := range NewGrants(p) {
			switch {
			case IsForDeletion(grant):
			case grant.Risk != "":
				RefuseGrant(p, grant)
			case !p.Settings.Engine.IsStaged() || grant.Cause.IsAccount():
				// In stages all hooks stay, and lasting-hooks lists their bindings.
				p.Report(grant.Object, finding.Finding{
					Severity: finding.Warning, Effects: []string{finding.Left},
					Message: "Under Helm these rights end with the hooks. Here they stay as long as the release.",
				}, CauseOf(grant)...)
			}
		}
		return nil
	},
}
