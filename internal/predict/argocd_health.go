package predict

import (
	"slices"

	"github.com/rehook/rehook/internal/engine/argocd"
	"github.com/rehook/rehook/internal/finding"
	"github.com/rehook/rehook/internal/release"
)

var (
	pendingClaim = &cause{
		Rule: finding.RuleWaves, Grade: finding.Harm, Effects: stuck, Symptom: waitingForState,
		Message: "No pod of this or an earlier wave is known to use it. If its storage class binds only for a pod, " +
			"as most do, it stays pending and the sync waits for ever.",
		Remedy: say("If its class binds at once, put that StorageClass among the files that rehook reads. " +
			"Otherwise apply the claim together with the first pod that uses it."),
	}
	awaitedIngress = &cause{
		Rule: finding.RuleWaves, Grade: finding.Noted, Effects: stuck, Symptom: waitingForState,
		Message: "The sync waits until it has an address, which Helm does not.",
		Remedy:  say("If your Ingresses get none, give them a health check in `argocd-cm`."),
		Chart: "Make the post hooks `Sync` hooks, and give the Ingress a later `argocd.argoproj.io/sync-wave` than " +
			"all else.",
	}
	lateNeed = &cause{
		Rule: finding.RuleNeeds, Grade: finding.Harm, Effects: stuck, Symptom: waitingForHook,
		Message: "It needs an object that is not there yet, so its pod never starts.",
	}
	lateNeedAtInstall = &cause{
		Rule: finding.RuleNeeds, Grade: finding.Harm, Effects: stuck, Symptom: waitingForHook,
		Message: "Argo CD also runs this upgrade hook at the first sync. What it needs is not there yet, so its pod " +
			"never starts.",
		Chart: "Give it its own account, rights, Secrets and ConfigMaps as hooks of a lower weight, and let it " +
			"exit with 0 on an empty cluster.",
	}
	needsPostHook = &cause{
		Rule: finding.RulePostHooks, Grade: finding.Harm, Effects: stuck, Symptom: waitingForState,
		Message: "It needs a post hook, and PostSync starts only once it is healthy.",
		Remedy:  say("Make what it needs an ordinary object."),
	}
	vanishingJob = &cause{
		Rule: finding.RuleOrdinaryJobTTL, Grade: finding.Risk, Effects: stuck,
		Symptom: "is missing, it might have been deleted",
		Message: "The sync waits for it before it goes on. If its TTL of %s seconds removes it before Argo CD sees " +
			"it finish, the sync fails.",
	}
)

// await looks for what never becomes healthy. In the last wave, Argo CD waits only for hooks.
func (a *argoCD) await(w *wave, last bool) {
	for _, o := range w.objects {
		for _, claim := range claimsOf(o) {
			a.bound[claim] = a.bound[claim] || !holdOf(o).skips(a.operation)
		}
	}
	for _, o := range w.objects {
		isHook := a.readings[o].Hook
		if last && !isHook {
			continue
		}
		switch {
		case o.IsClaim():
			if waits, isKnown := a.waitsForPod(o); waits && !a.bound[o.Key] {
				a.report(o, pendingClaim.Of().GuessedIf(!isKnown))
			}
		case o.IsIngress():
			a.report(o, a.orExact(awaitedIngress.Of().GuessedIf(true)))
		case startsPods(o) && !holdOf(o).skips(a.operation):
			a.checkNeeds(o)
			a.checkWaits(o)
			if d, short := a.shortTTL(o, vanishingJob); short && !isHook {
				a.report(o, d)
			}
		}
	}
}

// awaitsLast reports whether the sync waits for the health of its last wave after all: it is one of several, and holds
// a hook. The helper that opens a sync has a wave too.
func (a *argoCD) awaitsLast(w *wave) bool {
	isOpened := slices.ContainsFunc(a.applied.Objects(), func(o *object) bool {
		return o.IsHelper() && argocd.Read(o).Phases.Has(release.Pre)
	})
	holdsHook := slices.ContainsFunc(w.objects, func(o *object) bool { return a.readings[o].Hook })
	return holdsHook && (isOpened || len(a.waves) > 1 && a.Version.Has(argocd.ReleasesHookFinalizer))
}

func (a *argoCD) checkNeeds(o *object) {
	switch missing := a.missingNeed(o, map[*object]bool{}); {
	case missing == nil:
	case !o.IsRunnable() && a.readings[missing].Phases.Has(release.Post):
		a.report(o, needsPostHook.Of(), missing)
	case a.operation == Install && a.original(o).Hook.Events.Only(release.Upgrade|release.Delete|release.Rollback):
		a.report(o, a.unmetNeed(lateNeedAtInstall), missing)
	default:
		a.report(o, a.unmetNeed(lateNeed), missing)
	}
}
