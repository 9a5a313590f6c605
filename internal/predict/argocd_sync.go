package predict

import (
	"cmp"
	"slices"

	"github.com/rehook/rehook/internal/engine/argocd"
	"github.com/rehook/rehook/internal/engine/plain"
	"github.com/rehook/rehook/internal/finding"
	"github.com/rehook/rehook/internal/release"
	"github.com/rehook/rehook/internal/yaml"
)

var syncPhases = []release.Events{release.Pre, release.Apply, release.Post}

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
		last := i == len(a.waves)-1
		if last && len(started) == 0 {
			a.noteFinalizerRace(w)
		}
		a.await(w, last && !a.awaitsLast(w))
	}
	a.removeAll(func(o *object) bool { return a.readings[o].Hook && a.readings[o].Policies.Has(release.Succeeded) })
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
	slices.SortFunc(waves, func(a, b *wave) int { return cmp.Or(cmp.Compare(a.phase, b.phase), cmp.Compare(a.number, b.number)) })
	return waves
}

func (a *argoCD) phasesOf(o *object) release.Events {
	var cause finding.Finding
	switch reading := a.readings[o]; {
	case a.isShadowed(o):
		cause = a.shadowed(o)
	case reading.Skip:
		cause = difference(finding.RuleArgoHook, "", "Its author marked it Skip, so Argo CD never applies it.", "Nothing, if that is meant.")
	case !reading.Hook:
		return release.Apply
	case reading.Phases == 0 && reading.Deletes == 0:
		cause = harm(finding.RuleArgoHook, "", "Argo CD finds no phase of a sync in its annotations, and never applies it.",
			"Spell Helm's events in lower case, and Argo CD's phases as in PreSync.")
	default:
		return reading.Phases
	}
	for _, a.operation = range syncs {
		a.leaveOut(o, cause)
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
			a.report(o, onlyWith(finding.SelfHeal, difference(finding.RuleOrdinaryJobTTL, finding.Extra,
				"Once its TTL has removed it, the application is out of sync, and self-heal runs it again without end.", "Remove the TTL, or make the Job a hook.")))
		}
		// A Job that is named after its content is a new one when it has changed, and a forced one at each sync.
		return a.apply(o) || o.HasAnnotation(release.AnnotationDigest) || argocd.HasSyncOption(o, argocd.Replace) && argocd.HasSyncOption(o, argocd.Force)
	}
	a.checkPastedFields(o)
	if f, short := a.shortTTL(o, "the sync waits for ever"); short {
		a.reportWithout(argocd.HookFinalizer, o, showsAs(waitingForHook, f))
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

func (a *argoCD) checkSize(o *object) {
	if argocd.HasSyncOption(o, argocd.ServerSide) || argocd.HasSyncOption(o, argocd.Replace) || !o.LargerThan(plain.MaxClientSideBytes) {
		return
	}
	f := harm(finding.RuleLargeObject, finding.Stuck, "It is too large for a client-side apply, which is Argo CD's default, so the sync fails.", "Add `ServerSideApply=true` to the Application's sync options.")
	f.Settings.SyncOptions = []string{argocd.ServerSide}
	a.reportAt(syncs, o, showsAs(tooLong, f))
}

// checkLeftover reports whether a hook that is still there runs again all the same.
func (a *argoCD) checkLeftover(o *object) bool {
	const remedy = "Add `before-hook-creation` to its delete policy."
	switch {
	case a.exists(o) && a.live[keyOf(o)].born == a.operation:
		a.leaveOut(o, harm(finding.RuleDeletePolicy, "", "No policy removes it between its two phases, so the second run counts as done.", remedy))
	case a.exists(o) && a.readings[o].Policies.Has(release.Failed):
		a.report(o, showsAs(immutable, difference(finding.RuleDeletePolicy, finding.Stuck,
			"No policy removes it before its next run. Changed, it fails the sync, which removes it, so that a retry works; unchanged, it counts as done.", remedy)))
		return true
	case a.exists(o):
		a.report(o, showsAs(immutable, harm(finding.RuleDeletePolicy, finding.Stuck, "No policy removes it before its next run. Changed, it fails the sync; unchanged, it counts as done.", remedy)))
	case a.readings[o].Policies == release.Succeeded:
		a.report(o, showsAs(immutable, note(finding.RuleDeletePolicy, finding.Stuck, "If it ever fails it stays, and then fails each later sync.", remedy)))
	}
	return false
}

// checkEarlyDeletion notes a Job that Argo CD deletes while the sync still watches it.
func (a *argoCD) checkEarlyDeletion(o *object) {
	if !o.IsJob() || !a.readings[o].Policies.Has(release.Succeeded) || !a.Version.Has(argocd.HookFinalizer) || a.Version.Has(argocd.ReleasesHookFinalizer) {
		return
	}
	f := note(finding.RuleDeletePolicy, finding.Stuck,
		"Argo CD "+a.Version.String()+" may delete it with its hook-finalizer still on, a race after which the next sync waits for it for ever.",
		"Make `before-hook-creation` its only delete policy, so that the finished Job stays until the next sync. With rehook, that is the override `deletePolicy: [before-hook-creation]`.")
	f.TemplateChange = "Make `before-hook-creation` its only delete policy."
	a.report(o, f)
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
			a.report(claim, showsAs(pendingDeletion, harm(finding.RuleState, finding.Stuck,
				"Argo CD deletes it before each sync, and waits for ever while a pod uses it. When the pod stops, the data is gone.", "Make it an ordinary object.")), user)
			return
		}
	}
}
