package predict

import (
	"slices"

	"github.com/rehook/rehook/internal/engine/argocd"
	"github.com/rehook/rehook/internal/finding"
	"github.com/rehook/rehook/internal/hints"
	"github.com/rehook/rehook/internal/release"
)

var (
	deadlock = &cause{
		Rule: finding.RulePostHooks, Grade: finding.Harm, Effects: stuck, Symptom: waitingForState,
		Message: "A workload %s, and the Job starts only once that workload is healthy.",
		Remedy: say("Let the post hooks start at once, with %s. A Job with an Argo CD phase also needs an `events` "+
			"override.", finding.NoWait),
	}
	unknownWait = &cause{
		Rule: finding.RulePostHooks, Grade: finding.Noted, Effects: stuck,
		Message: "It starts once the workloads are healthy, which Helm does not wait for. " +
			"The manifests do not show whether they need it first.",
		Remedy: say("If the install hangs with pods that are not ready, let the post hooks start at once, with %s.",
			finding.NoWait),
	}
	lateDefinitions = &cause{
		Rule: finding.RuleNeeds, Grade: finding.Harm, Effects: stuck, Symptom: waitingForHook,
		Message: "It may use CRDs that Helm installs before any hook. Argo CD applies them after it.",
		Remedy:  say("Install the CRDs first."),
	}
)

// wait is a sign, other than a reference, that one object cannot get on before another is there or has run.
type wait struct {
	User, For *object
	How       string
	// Guess is set where nothing names the other object.
	Guess bool
	// ByPurpose is set where the only sign is what the Job seems to do.
	ByPurpose bool
}

// waitsOf changes the plan of Argo CD's own hooks.
func waitsOf(r *release.Release) []wait {
	for _, o := range r.Select(func(o *object) bool { return !o.Hook.Declared && argocd.HookOf(o).Phases != 0 }) {
		// Nothing says that it is meant for the install, so only a name counts as a sign.
		o.Tracked, o.Events = false, argocd.HookOf(o).Phases&^release.Install
	}
	var waits []wait
	if len(r.RunnablesAt(release.Post)) > 0 {
		found := hints.FindWaits(r)
		if len(found) == 0 {
			waits = waitsByPurpose(r)
		}
		for _, w := range found {
			if w.Hook.IsRunnable() {
				waits = append(waits, wait{User: w.Workload, For: w.Hook, How: w.How, Guess: !w.Certain})
			}
		}
	}
	definitions := hints.ChartDefinitions(r)
	for _, job := range r.RunnablesAt(release.PreInstall) {
		if used := definitions.UsedBy(job); len(used) > 0 && used[0].IsInCRDFolder() {
			waits = append(waits, wait{User: job, For: used[0], Guess: true})
		}
	}
	return waits
}

// waitsByPurpose finds a post-install Job that seems to prepare what a workload needs in order to get ready.
func waitsByPurpose(r *release.Release) []wait {
	hooks := r.Select(func(o *object) bool { return o.Events.Has(release.Post) && !argocd.HookOf(o).Declared })
	cause := hints.FindEarlyStart(r, hooks, nil, false).Cause
	if cause.Workload == nil {
		return nil
	}
	return []wait{{User: cause.Workload, For: cause.Hook, How: cause.How, Guess: true, ByPurpose: true}}
}

// checkWaits looks at an object whose health the engine awaits before it goes on.
func (c *cluster) checkWaits(o *object) {
	helmWaits := c.HelmWaits != nil && *c.HelmWaits
	for _, wait := range c.chart.waits[c.original(o)] {
		switch {
		case c.operation != Install || c.seen[wait.For] || wait.ByPurpose && helmWaits:
		case wait.For.IsRunnable():
			c.report(wait.For, c.orInStages(finding.RuleStages, deadlock.Of(wait.How).GuessedIf(wait.Guess)), wait.User)
		case c.Simulator == ArgoCD:
			c.report(wait.User, c.unmetNeed(lateDefinitions).GuessedIf(wait.Guess), wait.For)
		}
	}
}

// noteWaitingJobs takes what starts only once every workload is healthy, and names the way out should one of those need
// it.
func (c *cluster) noteWaitingJobs(started []*object) {
	jobs := slices.DeleteFunc(slices.Clone(started), func(o *object) bool {
		o = c.original(o)
		return !o.Hook.Events.Has(release.PostInstall) || c.hasAuthorsPhase(o) || c.chart.awaited[o]
	})
	if len(jobs) > 0 && c.operation == Install && c.HelmWaits == nil && c.chart.hasWorkloads {
		c.report(jobs[0], c.orInStages(finding.RuleStages, unknownWait.Of().GuessedIf(true)), jobs[1:]...)
	}
}
