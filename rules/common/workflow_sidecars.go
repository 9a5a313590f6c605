package common

import (
	"github.com/rehook/rehook/internal/finding"
	"github.com/rehook/rehook/internal/hints"
	"github.com/rehook/rehook/internal/pass"
	"github.com/rehook/rehook/internal/yaml"
)

// workflowSidecarsRule carries the steps' choice over to the pods of lifecycle hooks.
var workflowSidecarsRule = &pass.Rule{
	ID:         finding.RuleWorkflowSidecars,
	Phase:      pass.Restructure,
	Standalone: true,
	Requires:   []string{finding.RuleOverride},
	Action: "In a Workflow, WorkflowTemplate or CronWorkflow with lifecycle hooks, copies a sidecar opt-out from the steps to the hooks' templates. " +
		"If every step has it, it also goes to `podMetadata`, which alone reaches the agent pod.",
	Reason: "A template's metadata reaches only its own pod, so hook pods and the agent pod get the sidecar that the steps turned off.",
	Remedy: "Nothing. `podMetadata` reaches the agent pod from Argo Workflows 3.4.5.",
	Run: func(p *pass.Pass) error {
		for _, o := range p.Editable(func(o *object) bool { return !o.NeverApplied && o.WorkflowSpec() != nil }) {
			for _, gap := range hints.OptOutGaps(p.Release, o) {
				o.Edit()
				for _, template := range gap.Templates {
					gap.Write(yaml.Ensure(template, "metadata"))
				}
				if gap.EveryStep {
					gap.Write(yaml.Ensure(o.WorkflowSpec(), "podMetadata"))
					p.Note(o, "The steps' "+gap.Key()+" now reaches every pod.")
				} else if len(gap.Templates) > 0 {
					p.Note(o, "The steps' "+gap.Key()+" now reaches the pods of its lifecycle hooks.")
				}
				if gap.BeyondTemplates && !gap.EveryStep {
					p.Report(o, finding.Finding{
						Severity: finding.Warning, Effects: []string{finding.Stuck},
						Message: "Only some steps set " + gap.Key() + ", so it cannot reach the agent pod, or a hook's templateRef, without changing the other steps.",
						Remedy:  "Put it in `podMetadata`, and turn the sidecar on in the steps that need it.",
					})
				}
			}
		}
		return nil
	},
}
