package argocd

import (
	"fmt"
	"slices"

	"github.com/rehook/rehook/internal/engine/argocd"
	"github.com/rehook/rehook/internal/finding"
	"github.com/rehook/rehook/internal/pass"
	"github.com/rehook/rehook/internal/release"
	"github.com/rehook/rehook/rules/common"
)

// placement says where in a sync each object is applied.
type placement struct {
	Places      argocd.Places
	Unskippable map[*object]bool // one-sided, but its claim would never bind without it
}

var placementOf = pass.Result[placement]{Of: finding.RuleWaves}

// wavesRule gives every hook its phase and wave. It runs once, after all rules that add or move objects.
var wavesRule = &pass.Rule{
	ID:       finding.RuleWaves,
	Phase:    pass.Schedule,
	Requires: []string{finding.RuleNeeds, finding.RulePostHooks},
	Required: true,
	Run: func(p *pass.Pass) error {
		w := newScheduler(p)
		w.splitDoubleRunners()
		w.placeInHelmOrder()
		w.pullNeeds()
		w.placeClaims()
		w.applyNeedsFirst()
		w.placeLastWave()
		w.joinGeneratedValues()
		w.applyKeptValuesFirst()
		w.write()
		placementOf.Set(p, placement{Places: w.places, Unskippable: w.unskippable})
		return nil
	},
}

// scheduler places the objects of a sync.
type scheduler struct {
	*pass.Pass
	pre         preHooks
	post        postHooks
	places      argocd.Places
	unskippable map[*object]bool
	postInSync  bool             // post hooks run in Sync waves above all others
	low, high   int              // the waves of what is not rehook's to place
	neededEarly map[*object]bool // must stay in PreSync
	last        []*object        // follow the post hooks
	raised      int              // by how many waves the post hooks have raised the workloads
	stride      int              // from the wave of one Job to that of the next
}

func newScheduler(p *pass.Pass) *scheduler {
	w := &scheduler{
		Pass: p, pre: preHooksOf.Get(p), post: postHooksOf.Get(p),
		places: argocd.Places{}, unskippable: map[*object]bool{}, neededEarly: common.NeededByAuthorsPreSync(p),
	}
	for _, o := range p.Objects() {
		if o.IsOrdinary() || o.KeepsPhase && o.RunsAt(release.Sync) {
			pl := &argocd.Place{Phases: release.Apply, Wave: argocd.Wave(o)}
			if o.KeepsPhase {
				pl.Phases = o.Events & release.Sync
			}
			w.places[o] = pl
			if pl.Phases.Has(release.Apply) {
				w.low, w.high = min(w.low, pl.Wave), max(w.high, pl.Wave)
			}
		}
	}
	w.stride = w.findStride()
	w.makeRoomForPostHooks()
	w.last = w.findLastWave()
	w.postInSync = len(w.last) > 0 || w.trackedObjectsAmongPostHooks()
	return w
}

// isFree reports whether o is a hook, or was one, whose place rehook chooses.
func isFree(o *object) bool { return !o.KeepsPhase && !o.NeverApplied && o.Events.Has(release.Sync) }

// trackedObjectsAmongPostHooks reports whether the post Jobs must share the
// Sync phase with a tracked object: one that Helm creates between them, or a
// claim that only they bind.
func (w *scheduler) trackedObjectsAmongPostHooks() bool {
	jobs := w.Select(func(o *object) bool { return isFree(o) && o.IsRunnable() && o.Events.Has(release.Post) })
	if len(jobs) == 0 {
		return false
	}
	bound := w.NeedsOf(release.Pre, w.Select(func(o *object) bool {
		return o.StartsPods() && !o.NeverApplied && !w.maySkipAtInstall(o) &&
			(o.IsOrdinary() || o.Events.Has(release.Pre|release.Apply))
	}))
	neededByJobs := w.NeedsOf(release.Post, jobs)
	return slices.ContainsFunc(w.Objects(), func(o *object) bool {
		return o.Tracked && (o.IsClaim() && neededByJobs[o] && !bound[o] ||
			!o.IsPassive() && (o.Events&release.Sync).Only(release.Post))
	})
}

// splitDoubleRunners copies a Job that runs both before and after the apply
// where one wave, or one helper's answer, cannot serve both runs. Argo CD 3 may also
// lose track of its finalizer when it replaces a hook within one sync.
func (w *scheduler) splitDoubleRunners() {
	for _, o := range w.Select(func(o *object) bool {
		return isFree(o) && o.IsRunnable() && o.IsHook() && o.RunsTwice()
	}) {
		if w.postInSync || w.post.Joined[o] || w.Settings.ArgoCD.Has(argocd.HookFinalizer) ||
			w.Settings.Exact && o.Sides() != 0 {
			w.Copy(o, "-pre", o.Events&release.Pre)
			o.Events &^= release.Pre
			o.Hook.Events &^= release.Pre
			w.Note(o, "It runs twice in one sync, so the run before the apply is a copy with the suffix -pre.")
		}
	}
}

func (w *scheduler) write() {
	for _, o := range w.Select(func(o *object) bool { return !o.NeverApplied && !o.Overrides.LeaveAlone }) {
		if o.Tracked && o.Helm().Events.Has(release.Sync) && o.Name == o.Origin().Name {
			argocd.TakeOverLiveHook(o)
		}
		pl := w.places[o]
		if pl == nil {
			argocd.SetPhases(o, o.Events)
			continue
		}
		if own, has := argocd.ExplicitWave(o); has && own != pl.Wave && isFree(o) {
			w.Note(o, fmt.Sprintf("Its sync-wave %d gives way to Helm's order.", own)).
				Advise("To keep a wave of your own, also give the object `argocd.argoproj.io/hook`.")
		}
		if o.IsHook() {
			argocd.SetPhases(o, pl.Phases|o.Events&release.Delete)
		}
		if pl.Wave != argocd.Wave(o) || o.IsHook() && !o.KeepsPhase {
			argocd.SetWave(o, pl.Wave)
		}
	}
}
