package helm

import (
	"github.com/rehook/rehook/internal/engine"
	"github.com/rehook/rehook/internal/finding"
	"github.com/rehook/rehook/internal/pass"
	"github.com/rehook/rehook/internal/release"
)

// beforeHookCreationRule writes the plan back as Helm's annotations.
var beforeHookCreationRule = &pass.Rule{
	ID:       finding.RuleBeforeHookCreation,
	Phase:    pass.Write,
	Requires: []string{finding.RuleOverride},
	After:    []string{finding.RulePostDeleteRBAC, finding.RuleHelmTwins, finding.RuleTTL, finding.RuleWorkflowTTL},
	Required: true,
	Run: func(p *pass.Pass) error {
		for _, o := range p.Editable(func(o *object) bool { return o.IsHook() && o.Events != 0 }) {
			if !o.HoldsData() || !o.IsLeftInPlace() {
				o.Policies |= release.BeforeCreation
			}
			engine.WriteHelmHook(o)
		}
		return nil
	},
}
