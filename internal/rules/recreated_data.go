package rules

import "github.com/rehook/rehook/internal/release"

// RecreatedData reports the data that State could not protect.
var RecreatedData = &Rule{
	ID:     "recreated-data",
	Action: "Reports a hook that holds data but must stay a hook, because it or a hook that needs it has an Argo CD phase from its author. It is an error where Helm would keep the data.",
	Reason: "Argo CD deletes such a hook, whatever its kind, before every sync.",
	Remedy: "Give the hook that has argocd.argoproj.io/hook an `events` override, so that rehook may place both.",
	Run: func(p *Pass) error {
		for _, o := range p.plan.unpromotable {
			helmKeeps := o.Helm.Declared && (isInstallOnly(o) || o.IsCRD())
			recreated := o.Policies.Has(release.BeforeCreation) || !o.Pinned
			if !o.HoldsData() || !recreated || !helmKeeps && !o.IsContainer() {
				continue
			}
			finding := Finding{Severity: Warning, Object: o, Effects: []Effect{Lost}, Message: "Every sync deletes it, with its data, and creates it again."}
			if helmKeeps {
				finding.Severity = Error
				finding.Message += " Helm would keep it."
			}
			p.report(finding)
		}
		return nil
	},
}
