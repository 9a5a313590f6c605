package argocd

import (
	"github.com/rehook/rehook/internal/finding"
	"github.com/rehook/rehook/internal/pass"
	"github.com/rehook/rehook/internal/release"
	"github.com/rehook/rehook/internal/yaml"
)

const allowHelpers = `apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata:
  name: rehook-helpers
spec:
  podSelector:
    matchLabels: {` + release.ManagedByLabel + ": " + release.ManagedByRehook + `}
  policyTypes: [Egress]
  egress:
  - ports: [{port: 443}, {port: 6443}]
`

// helperNetworkRule only warns: opening a hole in the release's policy is for the user to decide.
var helperNetworkRule = &pass.Rule{
	ID:     finding.RuleHelperNetwork,
	Phase:  pass.Inspect,
	After:  []string{finding.RuleExact, finding.RuleHelperOptions},
	Action: "Warns where the release's own network policy keeps the helpers of `--exact` from the API server.",
	Reason: "A helper that cannot reach the API server never starts its Jobs, and the sync fails.",
	Remedy: "Let the helpers reach the API server with a policy like this one in their namespace, then `--accept helper-network`:",
	Run: func(p *pass.Pass) error {
		policies := map[string][]*object{}
		for _, policy := range p.Select(func(o *object) bool { return o.IsNetworkPolicy() && !o.NeverApplied }) {
			policies[policy.Namespace] = append(policies[policy.Namespace], policy)
		}
		// Policies tell pods apart by these alone, and helpers mostly share them.
		type pods struct{ namespace, labels string }
		seen := map[pods]bool{}
		for _, helper := range p.Select(func(o *object) bool { return o.IsHelper() && o.IsJob() }) {
			these := pods{helper.Namespace, string(yaml.Canonical(nil, yaml.Get(helper.PodTemplate(), "metadata", "labels")))}
			if seen[these] {
				continue
			}
			seen[these] = true
			if barring := release.BarredFromAPIServer(helper, policies[helper.Namespace]); len(barring) > 0 {
				p.Report(barring[0], finding.Finding{
					Severity: finding.Warning, Effects: []string{finding.Stuck}, Snippet: allowHelpers,
					Message: "It keeps the helper Jobs from the API server. Once it is in force they fail, and the hooks that they hold never start.",
				}, barring[1:]...)
				break
			}
		}
		return nil
	},
}
