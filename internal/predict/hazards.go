package predict

import (
	"github.com/rehook/rehook/internal/engine/argocd"
	"github.com/rehook/rehook/internal/finding"
	"github.com/rehook/rehook/internal/hints"
	"github.com/rehook/rehook/internal/release"
)

var (
	injectedSidecar = &cause{
		Rule: finding.RuleSidecars, Grade: finding.Harm, Effects: stuck,
		Message: "%s will inject a sidecar. Unless it is set up for native sidecars, the hook never ends.",
	}
	lastingSidecar = &cause{
		Rule: finding.RuleSidecars, Grade: finding.Harm, Effects: stuck,
		Message: "%s will inject a sidecar, so the hook never ends. rehook knows no native sidecar for it.",
		Remedy:  say("Have the Job shut the proxy down, or use %s.", finding.NoSidecars),
	}
	unseenSidecar = &cause{
		Rule: finding.RuleSidecars, Grade: finding.Noted, Title: "A sidecar may keep a hook from ending",
		Message: "If the namespace injects a mesh's sidecar, the hook never ends.",
		Remedy:  say("In that case use %s or %s.", finding.NativeSidecars, finding.NoSidecars),
	}
	unreachedOptOut = &cause{
		Rule: finding.RuleWorkflowSidecars, Grade: finding.Risk, Effects: stuck,
		Message: "The steps set %s, but the pods of its lifecycle hooks get the sidecar.",
	}
	httpHook = &cause{
		Rule: finding.RuleWorkflowHTTPHook, Grade: finding.Risk, Effects: stuck,
		Message: "It has an HTTP or plugin lifecycle hook. Stopping it crashes the controller of Argo Workflows " +
			"before 3.4.1, and before 3.5.11 it cannot be stopped while the hook is pending.",
	}
	noDeadline = &cause{
		Rule: finding.RuleWorkflowDeadline, Grade: finding.Risk, Effects: stuck,
		Message: "It has no deadline, so a node that stays pending holds the sync for ever.",
		Remedy:  say("Set `activeDeadlineSeconds`."),
	}
)

// checkHazards adds what lies outside the order of a sync.
func (c *cluster) checkHazards() {
	for _, o := range c.applied.Select(func(o *object) bool { return c.seen[c.original(o)] }) {
		steps := finding.Syncs
		if (o.Hook.Events | argocd.HookOf(o).Phases).Only(release.Delete) {
			steps = finding.Delete
		}
		switch {
		case hints.IsHookPod(o) || hints.IsHookPod(c.original(o)):
			c.checkSidecars(steps, o)
		case o.WorkflowSpec() != nil:
			c.checkWorkflow(steps, o)
		case argocd.IsApplicationSet(o):
			c.checkApplicationSet(o)
		}
	}
}

func (c *cluster) checkSidecars(steps finding.Steps, o *object) {
	for _, sidecar := range hints.InjectedSidecars(c.applied, o) {
		if sidecar.CanEnd {
			c.reportAt(steps, o, injectedSidecar.Of(sidecar.Mesh).GuessedIf(true))
		} else {
			c.reportAt(steps, o, lastingSidecar.Of(sidecar.Mesh))
		}
	}
	if c.original(o).Hook.Declared && hints.SaysNothingOfMeshes(c.applied, o) {
		c.reportAt(steps, o, unseenSidecar.Of().GuessedIf(true))
	}
}

func (c *cluster) checkWorkflow(steps finding.Steps, o *object) {
	for _, gap := range hints.OptOutGaps(c.applied, o) {
		c.reportAt(steps, o, unreachedOptOut.Of(gap.Key()).GuessedIf(true))
	}
	if hints.HooksUseAgent(c.applied, o) {
		c.reportAt(steps, o, httpHook.Of().GuessedIf(true))
	}
	if c.Simulator == ArgoCD && hints.LacksDeadline(c.applied, o) && !hints.HasUnknownTemplate(c.applied, o) {
		c.reportAt(steps, o, noDeadline.Of().GuessedIf(true))
	}
}
