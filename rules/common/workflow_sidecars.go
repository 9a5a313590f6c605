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
			}
		}
		return nil
	},
}
