package common

import (
	"github.com/rehook/rehook/internal/engine/argocd"
	"github.com/rehook/rehook/internal/finding"
	"github.com/rehook/rehook/internal/pass"
	"github.com/rehook/rehook/internal/release"
)

// generatedSecretRule guards promoted Secrets against the next render's random values.
var generatedSecretRule = &pass.Rule{
	ID:       finding.RuleGeneratedSecret,
	Phase:    pass.Write,
	Requires: []string{finding.RuleState},
	After:    []string{finding.RuleOnChange, finding.RuleKeepValues},
	Action: "Converts a hook Secret that is now tracked from `stringData` to `data`, and prints the Application settings that protect it. " +
		"An install-only Secret that is seen to change is an error.",
	Reason: "A chart's random password is new at each render, and Argo CD would write it over the real one. `ignoreDifferences` only works on `data`.",
	Remedy: "Set the values yourself, or add this to the Application and then accept the rule:",
	Run: func(p *pass.Pass) error {
		known := p.Settings.Changes
		freezes := needsRespect(p)
		for _, o := range p.Editable(isPromotedSecret) {
			if err := ConvertStringData(o); err != nil {
				return err
			}
			switch {
			case changes(o) && !known.Carried:
				f := underArgoCD(p, o)
				if o.IsInstallOnly() && o.IsMadeOnce() {
					f.Severity, f.Remedy = finding.Error, ""
				}
				reportTracked(p, o, f, freezes)
			case known == nil || known.Sampled:
				p.Report(o, finding.Finding{
					Severity: finding.Warning, Effects: []string{finding.Lost},
					Message: "If the chart generates its values, each render makes new ones and Argo CD overwrites the real ones.",
					Settings: finding.Settings{
						IgnoreDifferences: []finding.IgnoredFields{argocd.IgnoredFieldsOf(o, "/data")},
						SyncOptions:       []string{argocd.RespectIgnoreDifferences},
					},
				})
			}
		}
		return nil
	},
}

func isPromotedSecret(o *object) bool {
	return o.IsSecret() && o.Tracked && o.Hook.Declared && !o.Events.Only(release.Delete)
}
