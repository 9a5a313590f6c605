package rules

import (
	"slices"

	"github.com/rehook/rehook/internal/release"
)

// The hooks before the apply and those after it are numbered on a track each.
const (
	preTrack = iota
	postTrack
)

// tracks holds the next free wave of each track.
type tracks [2]int

// step is one object in Helm's order.
type step struct {
	*object
	on []int // its tracks
}

func (s step) joinsTracks() bool { return len(s.on) > 1 }

// placeInHelmOrder numbers the hooks. Helm's order is one total order, so an
// object on both tracks can have one wave that suits both.
func (w *waver) placeInHelmOrder() {
	var steps []step
	afterJoinedJob := false
	for _, o := range release.InHelmOrder(w.Select(func(o *object) bool { return isFree(o) || o.Pinned && o.IsRunnable() && o.Helm.Declared })) {
		on := w.tracksOf(o)
		if len(on) > 0 {
			steps = append(steps, step{o, on})
		}
		if o.Pinned {
			continue
		}
		pl := &place{phases: w.phasesOf(o)}
		w.plan.places[o] = pl
		switch {
		case len(on) > 0:
		case o.Tracked && (o.Events.Has(release.Pre) || o.IsPassive()):
			pl.wave = w.low
		case o.Tracked && (afterJoinedJob && !o.IsRunnable() || !w.plan.joined[o]):
			pl.wave = w.high + 1
		default:
			pl.wave = w.plan.joinWave
			afterJoinedJob = afterJoinedJob || o.IsRunnable()
		}
	}
	if w.plan.preInSync && slices.ContainsFunc(steps, step.joinsTracks) {
		// Fitting around an author's PostSync wave would lift the pre hooks above the ordinary objects.
		steps = slices.DeleteFunc(steps, func(s step) bool { return s.Pinned })
	}
	w.number(steps, w.firstWaves(steps))
}

func (w *waver) phasesOf(o *object) release.Events {
	if o.Tracked {
		return release.Apply
	}
	var phases release.Events
	if o.Events.Has(release.Pre) {
		if phases = release.Pre; w.plan.preInSync && !w.neededEarly[o] {
			phases = release.Apply
		}
	}
	switch postInSync := w.plan.postInSync || w.plan.joined[o]; {
	case !o.Events.Has(release.Post):
	case !postInSync:
		phases |= release.Post
	case phases == 0:
		// One that is also a pre hook needs no second run: it lasts until the sync ends.
		phases = release.Apply
	}
	return phases
}

func (w *waver) tracksOf(o *object) []int {
	var on []int
	if o.Pinned {
		// The others fit around it, where they share its phase.
		if o.Events.Has(release.Pre) && !w.plan.preInSync {
			on = append(on, preTrack)
		}
		if o.Events.Has(release.Post) && !w.plan.postInSync {
			on = append(on, postTrack)
		}
		return on
	}
	isPre := o.Events.Has(release.Pre)
	if isPre && (w.plan.preInSync || !o.Tracked) {
		on = append(on, preTrack)
	}
	if w.phasesOf(o).Has(release.Post) ||
		w.plan.postInSync && !isPre && !w.plan.joined[o] && (!o.Tracked || !o.IsPassive()) {
		on = append(on, postTrack)
	}
	return on
}

// firstWaves makes a trial numbering from zero, and returns where each track must start instead.
func (w *waver) firstWaves(steps []step) tracks {
	var start, next tracks
	span := 0
	for _, s := range steps {
		wave := next.take(s)
		for _, track := range s.on {
			if s.Pinned {
				start[track] = min(start[track], s.Wave()-wave)
			}
			if track == preTrack && (!s.Tracked || s.IsRunnable()) {
				span = max(span, wave+1)
			}
		}
	}
	if w.plan.preInSync {
		start[preTrack] = w.low - span
	}
	switch {
	case w.plan.postInSync:
		start[postTrack] = w.high + 1
	case slices.ContainsFunc(steps, step.joinsTracks):
		lowest := slices.Min(start[:])
		start = tracks{lowest, lowest}
	}
	return start
}

func (w *waver) number(steps []step, next tracks) {
	for _, s := range steps {
		if !s.Pinned {
			w.plan.places[s.object].wave = next.take(s)
			continue
		}
		for _, track := range s.on {
			next[track] = max(next[track], s.Wave()+1)
		}
	}
}

// take returns the step's wave. Only what runs to an end uses its wave up.
func (next *tracks) take(s step) int {
	wave := next[s.on[0]]
	for _, track := range s.on {
		wave = max(wave, next[track])
	}
	for _, track := range s.on {
		if next[track] = wave; s.IsRunnable() {
			next[track]++
		}
	}
	return wave
}
