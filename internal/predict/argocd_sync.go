package predict

import (
	"cmp"
	"slices"

	"github.com/rehook/rehook/internal/engine/argocd"
	"github.com/rehook/rehook/internal/finding"
	"github.com/rehook/rehook/internal/release"
	"github.com/rehook/rehook/internal/yaml"
)

var syncPhases = []release.Events{release.Pre, release.Apply, release.Post}

var (
	skippedByAuthor = &cause{
		Rule: finding.RuleArgoHook, Grade: finding.Noted,
		Message: "Its author marked it Skip, so Argo CD never applies it.",
		Remedy:  say("If it should run, give it an `events` override."),
	}
	noPhase = &cause{
		Rule: finding.RuleArgoHook, Grade: finding.Harm,
		Message: "Argo CD finds no phase of a sync in its annotations, and never applies it.",
		Remedy:  say("Spell Helm's events in lower case, and Argo CD's phases as in PreSync."),
	}
	endlessJob = &cause{
		Rule: finding.RuleOrdinaryJobTTL, Grade: finding.Risk, Effects: extra, OnlyWith: finding.SelfHeal,
		Title: neverRests,
		Message: "Once its TTL has removed it, the application is out of sync, and self-heal runs it again " +
			"without end.",
	}
	vanishingHook = &cause{
		Rule: finding.RuleTTL, Grade: finding.Harm, Effects: stuck, Symptom: waitingForHook,
		Message: "Its TTL of %s seconds can remove it before Argo CD sees it finish. The sync then waits for ever.",
	}
	leftoverOfPhase = &cause{
		Rule: finding.RuleDeletePolicy, Grade: finding.Harm,
		Message: "No policy removes it between its two phases, so the second run counts as done.",
	}
	leftover = &cause{
		Rule: finding.RuleDeletePolicy, Grade: finding.Harm, Effects: stuck, Symptom: immutable,
		Message: "No policy removes it before its next run. If it has changed, the sync fails%s. " +
			"If not, it counts as done.",
	}
	leftoverOfFailure = &cause{
		Rule: finding.RuleDeletePolicy, Grade: finding.Noted, Effects: stuck, Symptom: immutable,
		Message: "If it ever fails it stays, and then fails each later sync.",
	}
	earlyDeletion = &cause{
		Rule: finding.RuleDeletePolicy, Grade: finding.Risk, Effects: stuck, Symptom: "waiting for deletion of hook",
		Message: "Argo CD %s may delete it while its hook finalizer is still on. " +
			"After that race, the next sync waits for it for ever.",
		Remedy: say("Upgrade to Argo CD 3.4, or give it the override `deletePolicy: [before-hook-creation]`."),
		Chart:  "Make `before-hook-creation` its only delete policy.",
	}
	claimInUse = &cause{
		Rule: finding.RuleState, Grade: finding.Harm, Effects: stuck, Symptom: pendingDeletion,
		Message: "Argo CD deletes it before each sync, and waits for ever while a pod uses it. " +
			"When the pod stops, the data is gone.",
	}
)

// wave is what Argo CD applies at once.
type wave struct {
	phase, number int
	objects       []*object
}

func (a *argoCD) sync() {
	for i, w := range a.waves {
		var started []*object
		others := 0
		for _, o := range w.objects {
			if a.syncObject(o) && o.IsRunnable() {
				if !holdOf(o).skips(a.operation) {
					started = append(started, o)
				}
			} else {
				others++
			}
		}
		a.record(a.sideOf(w), argocd.PhaseNames(syncPhases[w.phase]), started, others)
		if i > a.lastWorkloads {
			a.noteWaitingJobs(started)
		}
		if i < a.lastOrdinary && a.sideOf(w) != Before {
			a.checkAheadOfOrdinary(started)
		}
		last := i == len(a.waves)-1
		if last && len(started) == 0 {
			a.noteFinalizerRace(w)
		}
		a.await(w, last && !a.awaitsLast(w))
	}
	a.removeAll(func(o *object) bool { return a.readings[o].Hook && a.readings[o].Policies.Has(release.Succeeded) })
}

// checkAheadOfOrdinary finds the post hooks that rehook has put before some of the ordinary objects.
func (a *argoCD) checkAheadOfOrdinary(started []*object) {
	for _, o := range started {
		if o = a.original(o); o.Hook.Events.Has(release.Post) && !o.Hook.Events.Has(release.Pre) &&
			!a.hasAuthorsPhase(o) {
			a.reportTiming(Run{Object: o, Side: After})
		}
	}
}

func (a *argoCD) sortIntoWaves() []*wave {
	var waves []*wave
	byPlace := map[[2]int]*wave{}
	for _, o := range a.objects {
		phases, number := a.phasesOf(o), argocd.Wave(o)
		for i, phase := range syncPhases {
			if place := [2]int{i, number}; phases.Has(phase) {
				if byPlace[place] == nil {
					byPlace[place] = &wave{phase: i, number: number}
					waves = append(waves, byPlace[place])
				}
				byPlace[place].objects = append(byPlace[place].objects, o)
			}
		}
	}
	slices.SortFunc(waves, func(a, b *wave) int {
		return cmp.Or(cmp.Compare(a.phase, b.phase), cmp.Compare(a.number, b.number))
	})
	return waves
}

func (a *argoCD) phasesOf(o *object) release.Events {
	var why difference
	switch reading := a.readings[o]; {
	case a.isShadowed(o):
		why = a.shadowed(o)
	case reading.Skip:
		why = skippedByAuthor.Of()
	case !reading.Hook:
		return release.Apply
	case reading.Phases == 0 && reading.Deletes == 0:
		// Helm would not run a hook that was written for Argo CD, so no comparison shows it.
		if why = noPhase.Of(); isEnginesOwn(a.original(o)) {
			why.Effects = skipped
			a.reportAt(finding.Syncs, o, why.As(finding.Risk))
		}
	default:
		return reading.Phases
	}
	for _, a.operation = range Operations[:Delete] {
		a.leaveOut(o, why)
	}
	return 0
}

func (a *argoCD) sideOf(w *wave) Side {
	switch phase := syncPhases[w.phase]; {
	case phase == release.Pre, phase == release.Apply && w.number < a.mainWave:
		return Before
	case phase == release.Apply && w.number == a.mainWave:
		return With
	}
	return After
}

// syncObject applies an object, and reports whether it is new.
func (a *argoCD) syncObject(o *object) bool {
	if a.operation == Install {
		a.checkSize(o)
	}
	reading := a.readings[o]
	if !reading.Hook {
		if o.HasTTL() && !yaml.True(o.Get("spec", "suspend")) {
			a.report(o, endlessJob.Of())
		}
		// A Job that is named after its content is a new one when it has changed, and a forced one at each sync.
		return a.apply(o) || o.HasAnnotation(release.AnnotationDigest) ||
			argocd.HasSyncOption(o, argocd.Replace) && argocd.HasSyncOption(o, argocd.Force)
	}
	a.checkPastedFields(o)
	if d, short := a.shortTTL(o, vanishingHook); short {
		a.reportWithout(argocd.HookFinalizer, a.operation.Step(), o, d)
	}
	a.checkEarlyDeletion(o)
	if reading.Policies.Has(release.BeforeCreation) || o.Name == "" {
		a.checkClaimInUse(o)
		a.create(o)
		return true
	}
	if o.IsRunnable() && a.checkLeftover(o) {
		a.create(o)
		return true
	}
	return a.apply(o)
}

// checkLeftover reports whether a hook that is still there runs again all the same.
func (a *argoCD) checkLeftover(o *object) bool {
	switch {
	case a.exists(o) && a.live[keyOf(o)].born == a.operation:
		a.leaveOut(o, leftoverOfPhase.Of())
	case a.exists(o) && a.readings[o].Policies.Has(release.Failed):
		a.report(o, leftover.Of(" and removes it, so that a retry works").As(finding.Risk))
		return true
	case a.exists(o):
		a.report(o, leftover.Of(""))
	case a.readings[o].Policies == release.Succeeded:
		a.report(o, leftoverOfFailure.Of())
	}
	return false
}

// checkEarlyDeletion finds a Job that Argo CD deletes while the sync still watches it.
func (a *argoCD) checkEarlyDeletion(o *object) {
	if o.IsJob() && a.readings[o].Policies.Has(release.Succeeded) && a.Version.RacesWithHookSucceeded() {
		a.report(o, earlyDeletion.Of(a.Version.String()))
	}
}

// noteFinalizerRace takes a last wave that is done at once. Its apply puts the hook finalizer back on a Job
// of an earlier phase, and the sync can end on a cached copy that shows none to remove.
func (a *argoCD) noteFinalizerRace(w *wave) {
	if !a.Version.Has(argocd.HookFinalizer) {
		return
	}
	for _, o := range w.objects {
		reading := a.readings[o]
		isRecreated := reading.Policies.Has(release.BeforeCreation) || o.Name == ""
		if o.IsRunnable() && reading.Hook && reading.Phases != syncPhases[w.phase] && !isRecreated {
			a.mayKeepFinalizer = append(a.mayKeepFinalizer, o)
		}
	}
}

func (a *argoCD) checkClaimInUse(claim *object) {
	if !claim.IsClaim() || !a.exists(claim) {
		return
	}
	delete(a.bound, claim.Key)
	for _, user := range a.applied.Users(claim.Key) {
		if user.IsWorkload() && user.StartsPods() && a.exists(user) {
			a.report(claim, a.keptAsHook(claim, claimInUse.Of()), user)
			return
		}
	}
}
