package rules

import (
	"fmt"
	"slices"

	"github.com/rehook/rehook/internal/release"
)

// Waves gives every hook its phase and wave. It runs once, after all rules that add or move objects.
var Waves = &Rule{
	ID: "waves",
	Action: "Sets each hook's phase and wave. Each Job or Pod gets a wave of its own, in Helm's order; supporting objects share the wave of the next Job; " +
		"a claim shares the wave of its first user that is certain to run. Hook waves fit around those that ordinary objects have.",
	Reason:   "Helm runs hooks one at a time, by weight and then name. Argo CD runs a whole wave at once, each wave costs seconds, and a claim may bind only once a pod uses it.",
	Remedy:   "To keep a wave of your own, also give the object argocd.argoproj.io/hook.",
	Required: true,
	Run: func(p *Pass) error {
		w := newWaver(p)
		w.splitDoubleRunners()
		w.placeInHelmOrder()
		w.pullNeeds()
		w.placeClaims()
		w.write()
		return nil
	},
}

// waver places the objects of a sync.
type waver struct {
	*Pass
	low, high   int              // the waves of what is not rehook's to place
	neededEarly map[*object]bool // must stay in PreSync
}

func newWaver(p *Pass) *waver {
	w := &waver{Pass: p, neededEarly: p.neededByPinnedPreSync()}
	for _, o := range p.Objects() {
		if o.IsOrdinary() || o.Pinned && o.RunsAt(release.Sync) {
			pl := &place{phases: release.Apply, wave: o.Wave()}
			if o.Pinned {
				pl.phases = o.Events & release.Sync
			}
			p.plan.places[o] = pl
			if pl.phases.Has(release.Apply) {
				w.low, w.high = min(w.low, pl.wave), max(w.high, pl.wave)
			}
		}
	}
	p.plan.postInSync = w.trackedObjectsAmongPostHooks()
	return w
}

// isFree reports whether o is a hook, or was one, whose place rehook chooses.
func isFree(o *object) bool { return !o.Pinned && !o.Inert && o.Events.Has(release.Sync) }

// trackedObjectsAmongPostHooks reports whether the post Jobs must share the
// Sync phase with a tracked object: one that Helm creates between them, or a
// claim that only they bind.
func (w *waver) trackedObjectsAmongPostHooks() bool {
	jobs := w.Select(func(o *object) bool { return isFree(o) && o.IsRunnable() && o.Events.Has(release.Post) })
	if len(jobs) == 0 {
		return false
	}
	bound := w.NeedsOf(release.Pre, w.Select(func(o *object) bool {
		return o.StartsPods() && !o.Inert && (o.IsOrdinary() || o.Events.Has(release.Pre|release.Apply))
	}))
	neededByJobs := w.NeedsOf(release.Post, jobs)
	return slices.ContainsFunc(w.Objects(), func(o *object) bool {
		return o.Tracked && (o.IsClaim() && neededByJobs[o] && !bound[o] || !o.IsPassive() && (o.Events&release.Sync).Only(release.Post))
	})
}

// splitDoubleRunners copies a Job that runs both before and after the apply
// where one wave, or one helper's answer, cannot serve both runs.
func (w *waver) splitDoubleRunners() {
	for _, o := range w.Select(func(o *object) bool {
		return isFree(o) && o.IsRunnable() && o.IsHook() && runsTwice(o)
	}) {
		if w.plan.postInSync || w.plan.joined[o] || w.Settings.Exact && sidesOf(o) != 0 {
			clone := w.Copy(o, "-pre", o.Events&release.Pre)
			w.plan.unreferenced[clone] = w.plan.unreferenced[o]
			o.Events &^= release.Pre
			o.Helm.Events &^= release.Pre
			w.report(Finding{Object: o, Message: "It runs twice in one sync, so the run before the apply is a copy with the suffix -pre.", Remedy: "Nothing."})
		}
	}
}

func (w *waver) write() {
	for _, o := range w.Select(func(o *object) bool { return !o.Inert && !o.Steering.LeaveAlone }) {
		pl := w.plan.places[o]
		if pl == nil {
			o.SetArgoPhases(o.Events)
			continue
		}
		if own, has := o.ExplicitWave(); has && own != pl.wave && isFree(o) {
			w.note(o, fmt.Sprintf("Its sync-wave %d gives way to Helm's order.", own))
		}
		if o.IsHook() {
			o.SetArgoPhases(pl.phases | o.Events&release.Delete)
		}
		if pl.wave != o.Wave() || o.IsHook() && !o.Pinned {
			o.SetWave(pl.wave)
		}
	}
}
