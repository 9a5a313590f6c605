package predict

import (
	"github.com/rehook/rehook/internal/engine/argocd"
	"github.com/rehook/rehook/internal/hints"
	"github.com/rehook/rehook/internal/release"
)

// wait is a sign, other than a reference, that one object cannot get on before another is there or has run.
type wait struct {
	User, For *object
	How       string
	// Guess is set where neither a name nor a waiting init container bears it out.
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
				waits = append(waits, wait{User: w.Workload, For: w.Hook, How: w.How, Guess: !w.Certain && !hints.HasWaitingInitContainer(w.Workload)})
			}
		}
	}
	definitions := hints.ChartDefinitions(r)
	for _, job := range r.RunnablesAt(release.PreInstall) {
		if used := definitions.UsedBy(job); len(used) > 0 && used[0].IsInCRDFolder() {
			waits = append(waits, wait{User: job, For: used[0], How: "may use CRDs that Helm installs before any hook", Guess: true})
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
