package common

import (
	"fmt"

	"github.com/rehook/rehook/internal/finding"
	"github.com/rehook/rehook/internal/hints"
	"github.com/rehook/rehook/internal/pass"
	"github.com/rehook/rehook/internal/release"
	"github.com/rehook/rehook/internal/yaml"
)

const workflowDeadlineSeconds = 3600

// workflowDeadlineRule bounds the wait for a Workflow.
var workflowDeadlineRule = &pass.Rule{
	ID:         finding.RuleWorkflowDeadline,
	Phase:      pass.Restructure,
	Standalone: true,
	Requires:   []string{finding.RuleOverride},
	After:      []string{finding.RuleArgoHook},
	Run: func(p *pass.Pass) error {
		for _, o := range p.Editable(func(o *object) bool { return hints.LacksDeadline(p.Release, o) }) {
			if hints.HasUnknownTemplate(p.Release, o) {
				p.Note(o, "It has no deadline of its own, and its template is not in the release.").
					Advise("Make sure that the template sets `activeDeadlineSeconds`.")
				continue
			}
			yaml.Set(yaml.Get(o.Edit(), "spec"), release.DeadlineField, yaml.Int(workflowDeadlineSeconds))
			p.Warn(o, fmt.Sprintf("It had no deadline. It now fails after %d seconds, so that it cannot hold a sync "+
				"for ever.", workflowDeadlineSeconds))
		}
		return nil
	},
}
