package hints

import (
	"slices"

	"github.com/rehook/rehook/internal/finding"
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

// MissingDeadlines reports the Workflows that can hold a sync for ever.
func MissingDeadlines(r *release.Release, report Report) {
	for _, o := range r.Select(func(o *object) bool { return LacksDeadline(r, o) && !HasUnknownTemplate(r, o) }) {
		report(o, finding.Finding{
			Rule: finding.RuleWorkflowDeadline, Severity: finding.Warning, Effects: []string{finding.Stuck},
			Message: "It has no deadline, so a node that stays pending holds the sync for ever.", Remedy: "Set `activeDeadlineSeconds`.",
		})
	}
}

func hooksUseAgent(r *release.Release, o *object, calls release.WorkflowCalls) bool {
	return slices.ContainsFunc(calls.Hooks, release.RunsInAgent) || slices.ContainsFunc(calls.HookRefs, func(ref *yaml.Node) bool {
		template := r.WorkflowTemplate(o, ref)
		return template != nil && slices.ContainsFunc(release.CalledBy(template.WorkflowSpec(), ref), release.RunsInAgent)
	})
}

// IsHookWorkflow reports whether it is a Workflow that some engine runs as a hook.
func IsHookWorkflow(o *object) bool {
	return o.IsWorkflow() && !o.NeverApplied && IsHookOfAnyEngine(o) && yaml.IsMap(o.WorkflowSpec())
}

// HTTPHookRemedy is what to do about it.
const HTTPHookRemedy = "Use Argo Workflows 3.5.11, 3.6.0 or later, or make the hook a container template, which needs no agent."

// httpHooks reports the workflows whose lifecycle hooks run in the agent pod.
func httpHooks(r *release.Release, report Report) {
	for _, o := range r.Select(func(o *object) bool { return !o.NeverApplied && o.WorkflowSpec() != nil }) {
		if hooksUseAgent(r, o, release.ReadWorkflowCalls(o.WorkflowSpec())) {
			report(o, finding.Finding{
				Severity: finding.Warning, Effects: []string{finding.Stuck}, Remedy: HTTPHookRemedy,
				Message: "It has an HTTP or plugin lifecycle hook. Stopping it panics the controller of Argo Workflows before 3.4.1, " +
					"and before 3.5.11 it cannot be stopped while the hook is pending.",
			})
		}
	}
}
