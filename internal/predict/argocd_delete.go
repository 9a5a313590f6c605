package predict

import (
	"slices"

	"github.com/rehook/rehook/internal/engine/argocd"
	"github.com/rehook/rehook/internal/finding"
	"github.com/rehook/rehook/internal/release"
	"github.com/rehook/rehook/internal/yaml"
)

func (a *argoCD) delete() {
	for _, o := range a.mayKeepFinalizer {
		a.report(o, difference(finding.RuleDeletePolicy, finding.Stuck, "Argo CD may leave its finalizer on it after its second phase. Then deletion never ends.",
			"Add `before-hook-creation` to its delete policy."))
	}
	hooks := a.deleteHooks(Before, release.PreDelete)
	a.record(With, "delete", nil, a.removeAll(argocd.DeletesWithApplication))
	hooks = append(hooks, a.deleteHooks(After, release.PostDelete)...)
	outcome := release.Succeeded
	if a.deleteHookFailed {
		outcome = release.Failed
	}
	for _, o := range hooks {
		if a.readings[o].Policies.Has(outcome) {
			a.remove(o)
		}
	}
	a.removeAll(func(o *object) bool { return holdOf(o).cleanUp })
}

// deleteHooks plays one event, whose hooks are all created at once, and returns them.
func (a *argoCD) deleteHooks(side Side, event release.Events) []*object {
	hooks := a.hooksOf(event)
	var started, withPods []*object
	for _, o := range hooks {
		if !a.createDeleteHook(o, event) {
			continue
		}
		if o.IsRunnable() {
			started = append(started, o)
		}
		if o.IsRunnable() || o.StartsPods() {
			withPods = append(withPods, o)
		}
	}
	a.record(side, argocd.PhaseNames(event), started, len(hooks)-len(started))
	for _, o := range withPods {
		a.checkDeleteNeeds(o)
		if f, short := a.shortTTL(o, "it is created again and again, and deletion may never end"); short {
			f.Effects = append(f.Effects, finding.Extra)
			a.report(o, f)
		}
		if !o.IsRunnable() {
			a.report(o, difference(finding.RuleBlockingDeleteHook, finding.Timing, "Argo CD waits for this delete hook to be healthy, which Helm does not. One pod that never gets ready blocks the deletion.",
				"If that may happen, give it the override `drop`, and apply the output of `rehook --event` by hand."))
		}
	}
	return hooks
}

func (a *argoCD) checkDeleteNeeds(o *object) {
	missing := a.missingNeed(o, map[*object]bool{})
	if missing == nil {
		return
	}
	f := a.unmetNeed(finding.RuleDeleteNeeds, "What it needs is gone when it runs, so its pod never starts and deletion never ends.", "Give it objects of its own, as hooks of this event alone.")
	// Later versions try a failed delete hook again.
	if !a.Version.Has(argocd.RetriesDeleteHooks) && o.IsJob() && !yaml.IsNull(o.Get("spec", release.DeadlineField)) {
		f.Effects, f.Message = []string{finding.Skipped}, "What it needs is gone when it runs, so it fails at its deadline, and deletion ends without it."
		a.deleteHookFailed, a.blocked[during{a.operation, a.original(o)}] = true, true
	}
	a.report(o, f, missing)
}

// hooksOf returns the hooks that this version finds for an event, and notes why it misses the others.
func (a *argoCD) hooksOf(event release.Events) []*object {
	var hooks []*object
	for _, o := range a.objects {
		var cause finding.Finding
		switch reading := a.readings[o]; {
		case !reading.Deletes.Has(event) && !o.Hook.Events.Has(event):
			continue
		case event == release.PreDelete && !a.Version.Has(argocd.PreDelete):
			cause = harm(finding.RuleNoPreDelete, finding.Skipped, "Argo CD "+a.Version.String()+" has no PreDelete, and silently never runs it.",
				"Before you delete the application, apply the output of `rehook --event pre-delete`.")
		case !reading.Deletes.Has(event):
			cause = harm(finding.RuleDeleteNeeds, finding.Skipped, "Argo CD does not know this spelling of its event, and never runs it.", "Spell the event in lower case.")
		case !reading.DeletesAlone.Has(event) && !a.Version.Has(argocd.DeleteEventLists):
			cause = harm(finding.RuleDeleteNeeds, finding.Skipped, "Argo CD "+a.Version.String()+" runs a delete hook only if that is its one event.", "Write a second object for the deletion.")
		default:
			if hooks = append(hooks, o); event == release.PreDelete && o.IsRunnable() {
				a.reportWithout(argocd.PreDelete, o, note(finding.RuleNoPreDelete, "", "There is no PreDelete, and it silently never runs.", ""))
			}
			continue
		}
		if a.leaveOut(o, cause); o.IsRunnable() && isEnginesOwn(a.original(o)) {
			a.report(o, cause)
		}
	}
	// The finalizer that starts an event is set only for a hook that no namesake hides.
	if !slices.ContainsFunc(hooks, func(o *object) bool { return !a.isShadowed(o) }) {
		for _, o := range hooks {
			a.leaveOut(o, a.shadowed(o))
		}
		return nil
	}
	return hooks
}

// createDeleteHook reports whether the hook is new.
func (a *argoCD) createDeleteHook(o *object, event release.Events) bool {
	switch {
	case o.Name == "":
		a.report(o, harm(finding.RuleStableName, finding.Stuck, "Argo CD finds a delete hook by its name. With generateName it cannot, and deletion never ends.", "Give it a name."))
	case a.applied.IsClusterScoped(o):
		a.reportWithout(argocd.ClusterScopedDeleteHooks, o, showsAs(alreadyExists,
			harm(finding.RuleBlockingDeleteHook, finding.Stuck, "A cluster-scoped delete hook blocks deletion, whatever its name or policy.", "Upgrade to Argo CD 3.4.")))
	case !argocd.HasHealthCheck(o) && event == release.PostDelete:
		a.reportWithout(argocd.AnyKindAsDeleteHook, o,
			harm(finding.RuleBlockingDeleteHook, finding.Stuck, "A delete hook with no health check panics the controller, and deletion never ends.", "Upgrade to Argo CD 2.12."))
	}
	a.checkPastedFields(o)
	live := a.live[keyOf(o)]
	if live == nil {
		a.create(o)
		return true
	}
	f := showsAs(alreadyExists, harm(finding.RuleDeleteNeeds, finding.Stuck, "An object of its name is still there, so Argo CD does not create it.", "Give the delete hook a name of its own."))
	if a.leaveOut(o, f); !a.readings[live.object].Deletes.Has(event) {
		f.Message = "An object of its name is still there, which blocks deletion."
		a.reportWithout(argocd.ClusterScopedDeleteHooks, o, f)
	}
	return false
}
