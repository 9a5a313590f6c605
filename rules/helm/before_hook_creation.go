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
	Action:   "Adds `before-hook-creation` to a hook's Helm delete policy, unless the hook holds data that Helm keeps.",
	Reason:   "Without it, a hook that a failed run left behind makes the next one fail, under Helm and Argo CD alike.",
	Remedy:   "Nothing.",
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
