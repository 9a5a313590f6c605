package common

import (
	"fmt"

	"github.com/rehook/rehook/internal/engine/argocd"
	"github.com/rehook/rehook/internal/finding"
	"github.com/rehook/rehook/internal/hints"
	"github.com/rehook/rehook/internal/pass"
	"github.com/rehook/rehook/internal/release"
	"github.com/rehook/rehook/internal/yaml"
)

// workflowTTLRule is TTL for Argo Workflows.
var workflowTTLRule = &pass.Rule{
	ID:         finding.RuleWorkflowTTL,
	Phase:      pass.Restructure,
	Standalone: true,
	Requires:   []string{finding.RuleOverride},
	After:      []string{finding.RuleDeleteNeeds},
	Run: func(p *pass.Pass) error {
		for _, o := range p.Editable(hints.IsHookWorkflow) {
			isDeleteHook := o.Events.Has(release.Delete) || argocd.HookOf(o).Phases.Has(release.Delete)
			if isDeleteHook && yaml.IsMap(o.Get("spec", "ttlStrategy")) && !inheritsTTL(p, o) {
				yaml.Delete(yaml.Get(o.Edit(), "spec"), "ttlStrategy")
				o.Policies |= release.Succeeded
				p.Note(o, "TTL removed: a delete hook that vanishes is created again.")
			}
			raised := false
			for _, field := range release.WorkflowTTLFields {
				if ttl, set := p.WorkflowNumber(o, "ttlStrategy", field); set && ttl < p.Settings.MinTTL {
					yaml.Set(yaml.Ensure(o.Edit(), "spec", "ttlStrategy"), field, yaml.Int(p.Settings.MinTTL))
					raised = true
				}
			}
			if raised {
				p.Note(o, fmt.Sprintf("TTL raised to %d seconds, so that Argo CD sees the Workflow finish.",
					p.Settings.MinTTL))
			}
		}
		return nil
	},
}

// inheritsTTL reports whether a template gives the Workflow a TTL, which it can override but not remove.
func inheritsTTL(p *pass.Pass, o *object) bool {
	template := p.WorkflowTemplate(o, o.Get("spec", "workflowTemplateRef"))
	return template != nil && yaml.IsMap(template.Get("spec", "ttlStrategy"))
}
