package predict

import (
	"slices"

	"github.com/rehook/rehook/internal/engine/argocd"
	"github.com/rehook/rehook/internal/finding"
	"github.com/rehook/rehook/internal/release"
	"github.com/rehook/rehook/internal/yaml"
)

var (
	keptFinalizer = &cause{
		Rule: finding.RuleDeletePolicy, Grade: finding.Risk, Effects: stuck,
		Message: "Argo CD may leave its finalizer on it after its second phase. Then deletion never ends.",
	}
	vanishingDeleteHook = &cause{
		Rule: finding.RuleTTL, Grade: finding.Harm, Effects: []string{finding.Stuck, finding.Extra},
		Message: "Its TTL of %s seconds can remove it before Argo CD sees it finish. " +
			"Argo CD then creates it again and again, and deletion may never end.",
	}
	awaitedDeleteHook = &cause{
		Rule: finding.RuleBlockingDeleteHook, Grade: finding.Differs, Effects: timing,
		Message: "Argo CD waits for this delete hook to be healthy, which Helm does not. " +
			"One pod that never gets ready blocks the deletion.",
		Remedy: say("If that may happen, give it the override `drop`, and apply the output of `rehook --event` " +
			"by hand."),
	}
	goneNeed = &cause{
		Rule: finding.RuleDeleteNeeds, Grade: finding.Harm, Effects: stuck,
		Message: "What it needs is gone when it runs, so its pod never starts and deletion never ends.",
	}
	goneNeedWithDeadline = &cause{
		Rule: finding.RuleDeleteNeeds, Grade: finding.Harm, Effects: skipped,
		Message: "What it needs is gone when it runs, so it fails at its deadline, and deletion ends without it.",
	}
	noPreDelete = &cause{
		Rule: finding.RuleNoPreDelete, Grade: finding.Harm, Effects: skipped,
		Message: "Argo CD %s has no pre-delete hooks, so it never runs, and nothing says so.",
	}
	maybeNoPreDelete = &cause{
		Rule: finding.RuleNoPreDelete, Grade: finding.Noted,
		Message: "There are no pre-delete hooks, so it never runs, and nothing says so.",
	}
	misspeltEvent = &cause{
		Rule: finding.RuleDeleteNeeds, Grade: finding.Harm, Effects: skipped,
		Message: "Argo CD does not know this spelling of its event, and never runs it.",
		Remedy:  say("Spell the event in lower case."), Chart: "Spell the event in lower case.",
	}
	eventInList = &cause{
		Rule: finding.RuleDeleteNeeds, Grade: finding.Harm, Effects: skipped,
		Message: "Argo CD %s runs a delete hook only if that is its one event.",
	}
	namelessDeleteHook = &cause{
		Rule: finding.RuleStableName, Grade: finding.Harm, Effects: stuck,
		Message: "Argo CD finds a delete hook by its name. With generateName it cannot, and deletion never ends.",
	}
	clusterScopedDeleteHook = &cause{
		Rule: finding.RuleBlockingDeleteHook, Grade: finding.Harm, Effects: stuck, Symptom: alreadyExists,
		Message: "A cluster-scoped delete hook blocks deletion, whatever its name or policy.",
	}
	deleteHookWithoutHealth = &cause{
		Rule: finding.RuleBlockingDeleteHook, Grade: finding.Harm, Effects: stuck,
		Message: "A delete hook with no health check crashes the controller, and deletion never ends.",
		Remedy:  say("Upgrade to Argo CD 2.12."),
	}
	takenName = &cause{
		Rule: finding.RuleDeleteNeeds, Grade: finding.Harm, Effects: stuck, Symptom: alreadyExists,
		Message: "An object of its name is still there, so Argo CD %s.",
	}
)

func (a *argoCD) delete() {
	for _, o := range a.mayKeepFinalizer {
		a.report(o, keptFinalizer.Of())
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
		if d, short := a.shortTTL(o, vanishingDeleteHook); short {
			a.report(o, d)
		}
		if !o.IsRunnable() {
			a.report(o, awaitedDeleteHook.Of())
		}
	}
	return hooks
}

func (a *argoCD) checkDeleteNeeds(o *object) {
	missing := a.missingNeed(o, map[*object]bool{})
	if missing == nil {
		return
	}
	d := a.unmetNeed(goneNeed)
	// Later versions try a failed delete hook again.
	if !a.Version.Has(argocd.RetriesDeleteHooks) && o.IsJob() && !yaml.IsNull(o.Get("spec", release.DeadlineField)) {
		d = a.unmetNeed(goneNeedWithDeadline)
		a.deleteHookFailed, a.blocked[during{a.operation, a.original(o)}] = true, true
	}
	a.report(o, d, missing)
}

// hooksOf returns the hooks that this version finds for an event, and notes why it misses the others.
func (a *argoCD) hooksOf(event release.Events) []*object {
	if event == release.PreDelete && !a.Version.Has(argocd.PreDelete) {
		a.skipDeleteHooks(event, noPreDelete.Of(a.Version.String()))
		return nil
	}
	var hooks []*object
	for _, o := range a.objects {
		var why difference
		switch reading := a.readings[o]; {
		case !reading.Deletes.Has(event) && !o.Hook.Events.Has(event):
			continue
		case !reading.Deletes.Has(event):
			why = misspeltEvent.Of()
		case !reading.DeletesAlone.Has(event) && !a.Version.Has(argocd.DeleteEventLists):
			why = eventInList.Of(a.Version.String())
		default:
			if hooks = append(hooks, o); event == release.PreDelete && o.IsRunnable() {
				a.reportWithout(argocd.PreDelete, finding.Delete, o, maybeNoPreDelete.Of())
			}
			continue
		}
		if a.leaveOut(o, why); o.IsRunnable() && isEnginesOwn(a.original(o)) {
			a.report(o, why)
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
		a.report(o, namelessDeleteHook.Of())
	case a.applied.IsClusterScoped(o):
		a.reportWithout(argocd.ClusterScopedDeleteHooks, finding.Delete, o, clusterScopedDeleteHook.Of())
	case !argocd.HasHealthCheck(o) && event == release.PostDelete:
		a.reportWithout(argocd.AnyKindAsDeleteHook, finding.Delete, o, deleteHookWithoutHealth.Of())
	}
	a.checkPastedFields(o)
	live := a.live[keyOf(o)]
	if live == nil {
		a.create(o)
		return true
	}
	if a.leaveOut(o, takenName.Of("does not create it")); !a.readings[live.object].Deletes.Has(event) {
		a.reportWithout(argocd.ClusterScopedDeleteHooks, finding.Delete, o, takenName.Of("never ends the deletion"))
	}
	return false
}
