package rules

// PlainData writes down for kpt and Config Sync what they must neither delete nor overwrite.
var PlainData = &Rule{
	ID: "plain-data",
	Action: "Marks what is kept with `cli-utils.sigs.k8s.io/on-remove: keep` and `client.lifecycle.config.k8s.io/deletion: detach`: " +
		"CRDs, objects with Helm's keep policy, and hooks that hold data and that Helm leaves behind. " +
		"An install-only Secret gets `client.lifecycle.config.k8s.io/mutation: ignore` and a warning, or an error where rehook renders the chart itself and sees a value change.",
	Reason: "kpt and Config Sync know nothing of Helm's policies. kubectl reads none of these marks, and writes each render's random password over the real one.",
	Remedy: "Set the values yourself. Or apply the Secret once, and then `drop` it with an override.",
	Run: func(p *Pass) error {
		kept := p.editable(isKept)
		for _, o := range kept {
			setDefault(o, "cli-utils.sigs.k8s.io/on-remove", "keep")
			setDefault(o, "client.lifecycle.config.k8s.io/deletion", "detach")
		}
		if len(kept) > 0 {
			p.report(Finding{
				Object: kept[0], Related: kept[1:], Effects: []Effect{Lost},
				Message: "Marked to be kept, which kpt and Config Sync honour. `kubectl delete -f` and `kubectl apply --prune` do not.",
				Remedy:  "With kubectl, leave out what has cli-utils.sigs.k8s.io/on-remove when you delete.",
			})
		}
		secrets := p.editable(func(o *object) bool { return o.IsSecret() && isInstallData(o) && o.IsLeftInPlace() })
		if len(secrets) == 0 {
			return nil
		}
		changing, err := p.changeBetweenRenders(secrets)
		if err != nil {
			return err
		}
		for _, o := range secrets {
			setDefault(o, "client.lifecycle.config.k8s.io/mutation", "ignore")
			finding := Finding{
				Severity: Warning, Object: o, Effects: []Effect{Lost},
				Message: "Helm writes it only at install. If the chart generates its values, applying a new render with kubectl or kpt overwrites the real ones.",
			}
			if changing[o] {
				finding.Severity = Error
				finding.Message = "Its values differ between two renders, so kubectl or kpt would overwrite the real ones."
			}
			p.report(finding)
		}
		return nil
	},
}
