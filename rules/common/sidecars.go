package common

import (
	"github.com/rehook/rehook/internal/finding"
	"github.com/rehook/rehook/internal/hints"
	"github.com/rehook/rehook/internal/pass"
	"github.com/rehook/rehook/internal/yaml"
)

// sidecarsRule keeps an injected proxy from holding a hook open.
var sidecarsRule = &pass.Rule{
	ID:         finding.RuleSidecars,
	Phase:      pass.Restructure,
	Standalone: true,
	Requires:   []string{finding.RuleOverride},
	After:      []string{finding.RuleState, finding.RuleOrdinaryJobTTL},
	Action: "Warns where the release shows that Istio, Linkerd, Consul or Vault will inject a sidecar into a hook Job or Pod. " +
		"`--sidecars native` asks for a native sidecar, and `--sidecars off` for none. Under both, Vault's agent fetches the secrets and exits.",
	Reason: "A Job ends only when all its containers have, and an ordinary sidecar never does.",
	Remedy: hints.SidecarRemedy,
	Run: func(p *pass.Pass) error {
		for _, o := range p.Editable(hints.IsHookPod) {
			for _, optOut := range hints.OptOuts(p.Release, o, p.Settings.Sidecars) {
				o.Edit()
				for _, setting := range optOut.Settings {
					setting.Write(yaml.Ensure(o.PodTemplate(), "metadata"))
				}
				p.Report(o, finding.Finding{Message: "As `--sidecars " + p.Settings.Sidecars + "` asks, no sidecar of " + optOut.Mesh + " will hold it open.", Remedy: "Nothing."})
			}
		}
		return nil
	},
}
