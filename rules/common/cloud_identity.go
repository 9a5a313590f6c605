package common

import (
	"github.com/rehook/rehook/internal/finding"
	"github.com/rehook/rehook/internal/hints"
	"github.com/rehook/rehook/internal/pass"
)

// cloudIdentityRule warns that rights outside the cluster do not follow a new name.
var cloudIdentityRule = &pass.Rule{
	ID:     finding.RuleCloudIdentity,
	Phase:  pass.Inspect,
	After:  []string{finding.RuleSharedIdentity, finding.RuleDeleteNeeds, finding.RuleOnlyEvent},
	Action: "Warns where a renamed ServiceAccount has a cloud or Vault identity.",
	Reason: "AWS, Google Cloud, Azure and Vault trust an account by its name.",
	Remedy: "Add the new name to the identity's trust policy.",
	Run: func(p *pass.Pass) error {
		for _, account := range p.Select(func(o *object) bool { return o.IsAccount() && o.Name != o.Origin().Name }) {
			for _, user := range p.Users(account.Key) {
				if identity := hints.CloudIdentity(account, user); identity != "" && user.PodSpec() != nil {
					p.Report(account, finding.Finding{
						Severity: finding.Warning, Effects: []string{finding.Rights},
						Message: "The hook runs as " + account.Name + ", which its identity (" + identity + ") does not trust yet.",
					}, user)
					break
				}
			}
		}
		return nil
	},
}
