package hints

import (
	"slices"

	"github.com/rehook/rehook/internal/release"
	"github.com/rehook/rehook/internal/yaml"
)

// LacksDeadline reports whether nothing bounds a Workflow that is a hook.
func LacksDeadline(r *release.Release, o *object) bool {
	if !IsHookWorkflow(o) || !yaml.IsNull(o.Get("spec", release.DeadlineField)) {
		return false
	}
	_, inherited := r.WorkflowNumber(o, release.DeadlineField)
	return !inherited
}

// HasUnknownTemplate reports whether a Workflow is made from a template outside the release.
func HasUnknownTemplate(r *release.Release, o *object) bool {
	ref := o.Get("spec", "workflowTemplateRef")
	return yaml.IsMap(ref) && r.WorkflowTemplate(o, ref) == nil
}

// HooksUseAgent reports whether a workflow's lifecycle hooks run in the agent pod.
func HooksUseAgent(r *release.Release, o *object) bool {
	calls := release.ReadWorkflowCalls(o.WorkflowSpec())
	return slices.ContainsFunc(calls.Hooks, release.RunsInAgent) ||
		slices.ContainsFunc(calls.HookRefs, func(ref *yaml.Node) bool {
			template := r.WorkflowTemplate(o, ref)
			return template != nil &&
				slices.ContainsFunc(release.CalledBy(template.WorkflowSpec(), ref), release.RunsInAgent)
		})
}

// IsHookWorkflow reports whether it is a Workflow that some engine runs as a hook.
func IsHookWorkflow(o *object) bool {
	return o.IsWorkflow() && !o.NeverApplied && IsHookOfAnyEngine(o) && yaml.IsMap(o.WorkflowSpec())
}
