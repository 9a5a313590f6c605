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
	After:      []string{finding.RuleState},
	Run: func(p *pass.Pass) error {
		for _, o := range p.Editable(hints.IsHookPod) {
			for _, optOut := range hints.OptOuts(p.Release, o, p.Settings.Sidecars) {
				o.Edit()
				for _, setting := range optOut.Settings {
					setting.Write(yaml.Ensure(o.PodTemplate(), "metadata"))
				}
				p.Note(o, "As the option sidecars asks, no sidecar of "+optOut.Mesh+" will hold it open.")
			}
		}
		return nil
	},
}
