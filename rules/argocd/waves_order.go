package argocd

import (
	"slices"

	"github.com/rehook/rehook/internal/engine/argocd"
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
func (w *scheduler) placeInHelmOrder() {
	var steps []step
	afterJoinedJob, leading := false, w.post.Leading
	for _, o := range release.InHelmOrder(
		w.Select(func(o *object) bool { return isFree(o) || o.KeepsPhase && o.IsRunnable() && o.Hook.Declared })) {
		on := w.tracksOf(o)
		if len(on) > 0 {
			steps = append(steps, step{o, on})
		}
		if o.KeepsPhase {
			continue
		}
		pl := &argocd.Place{Phases: w.phasesOf(o)}
		w.places[o] = pl
		switch {
		case len(on) > 0:
		case o.Tracked && (o.Events.Has(release.Pre) || o.IsPassive()):
			if pl.Wave = w.low; o.IsWorkload() {
				w.raise(o)
			}
		case o.Tracked && (afterJoinedJob && !o.IsRunnable() || !w.post.Joined[o]):
			pl.Wave = w.high + 1
		default:
			if pl.Wave = w.post.Wave + w.raised; !o.Tracked || o.IsRunnable() {
				pl.Wave -= len(leading)
			}
			if len(leading) > 0 && leading[0] == o {
				leading = leading[1:]
			}
			afterJoinedJob = afterJoinedJob || o.IsRunnable()
		}
	}
	if w.pre.InSync && slices.ContainsFunc(steps, step.joinsTracks) {
		// Fitting around an author's PostSync wave would lift the pre hooks above the ordinary objects.
		steps = slices.DeleteFunc(steps, func(s step) bool { return s.KeepsPhase })
	}
	w.number(steps, w.firstWaves(steps))
}

func (w *scheduler) phasesOf(o *object) release.Events {
	if o.Tracked {
		return release.Apply
	}
	var phases release.Events
	if o.Events.Has(release.Pre) {
		if phases = release.Pre; w.pre.InSync && !w.neededEarly[o] {
			phases = release.Apply
		}
	}
	switch postInSync := w.postInSync || w.post.Joined[o]; {
	case !o.Events.Has(release.Post):
	case !postInSync:
		phases |= release.Post
	case phases == 0:
		// One that is also a pre hook needs no second run: it lasts until the sync ends.
		phases = release.Apply
	}
	return phases
}

func (w *scheduler) tracksOf(o *object) []int {
	var on []int
	if o.KeepsPhase {
		// The others fit around it, where they share its phase.
		if o.Events.Has(release.Pre) && !w.pre.InSync {
			on = append(on, preTrack)
		}
		if o.Events.Has(release.Post) && !w.postInSync {
			on = append(on, postTrack)
		}
		return on
	}
	isPre := o.Events.Has(release.Pre)
	if isPre && (w.pre.InSync || !o.Tracked) {
		on = append(on, preTrack)
	}
	if w.phasesOf(o).Has(release.Post) ||
		w.postInSync && !isPre && !w.post.Joined[o] && (!o.Tracked || !o.IsPassive()) {
		on = append(on, postTrack)
	}
	return on
}

// firstWaves makes a trial numbering from zero, and returns where each track must start instead.
func (w *scheduler) firstWaves(steps []step) tracks {
	var start, next tracks
	span := 0
	for _, s := range steps {
		wave := next.take(s, w.stride)
		for _, track := range s.on {
			if s.KeepsPhase {
				start[track] = min(start[track], argocd.Wave(s.object)-wave)
			}
			if track == preTrack && (!s.Tracked || s.IsRunnable()) {
				span = max(span, wave+1, next[track])
			}
		}
	}
	if w.pre.InSync {
		start[preTrack] = w.low - span
	}
	switch {
	case w.postInSync:
		start[postTrack] = w.high + w.stride
	case slices.ContainsFunc(steps, step.joinsTracks):
		lowest := slices.Min(start[:])
		start = tracks{lowest, lowest}
	}
	return start
}

func (w *scheduler) number(steps []step, next tracks) {
	for _, s := range steps {
		if !s.KeepsPhase {
			w.places[s.object].Wave = next.take(s, w.stride)
			continue
		}
		for _, track := range s.on {
			next[track] = max(next[track], argocd.Wave(s.object)+w.stride)
		}
	}
}

// take returns the step's wave. Only what runs to an end uses its wave up.
func (next *tracks) take(s step, stride int) int {
	wave := next[s.on[0]]
	for _, track := range s.on {
		wave = max(wave, next[track])
	}
	for _, track := range s.on {
		if next[track] = wave; s.IsRunnable() {
			next[track] += stride
		}
	}
	return wave
}
