package rules

// LastingRights stops broad rights from becoming permanent unasked.
var LastingRights = &Rule{
	ID:     "lasting-rights",
	Action: "Refuses to make a hook's short-lived rights permanent if they are `cluster-admin`, hold wildcards or go to the `default` account.",
	Reason: "Under Helm they exist for seconds. With no hooks they stand for the release's life, and anyone who can run a pod in the namespace can use them.",
	Remedy: "Narrow the role, or `drop` the hooks and run them by hand. If the risk is fine: `--accept lasting-rights`.",
	Run: func(p *Pass) error {
		for _, o := range p.Select(p.grantsForAWhile) {
			if o.CopyOf != nil && !isTemporary(o.CopyOf) {
				continue // the same rights stand under Helm too
			}
			if risk := p.riskOf(o); risk != "" {
				p.report(Finding{Severity: Error, Object: o, Effects: []Effect{Left}, Message: "These rights would become permanent, and they " + risk + "."})
			}
		}
		return nil
	},
}
