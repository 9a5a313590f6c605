package argocd

import (
	"cmp"
	"slices"

	"github.com/rehook/rehook/internal/release"
)

// Place is where in a sync Argo CD applies an object. All its phases share the wave.
type Place struct {
	Phases release.Events
	Wave   int
}

// Slot is one step of a sync.
type Slot struct {
	Phase release.Events
	Wave  int
}

// syncPhases lists PreSync, Sync, PostSync and SyncFail, in their order.
var syncPhases = []release.Events{release.Pre, release.Apply, release.Post, release.Failure}

// First returns the earliest slot.
func (pl Place) First() Slot {
	for _, phase := range syncPhases {
		if pl.Phases.Has(phase) {
			return Slot{phase, pl.Wave}
		}
	}
	return Slot{release.Failure, pl.Wave}
}

// At returns the slot that serves a Helm event.
func (pl Place) At(event release.Events) Slot {
	if release.Post.Has(event) && pl.Phases.Has(release.Post) {
		return Slot{release.Post, pl.Wave}
	}
	return pl.First()
}

// Compare orders slots as a sync reaches them.
func (s Slot) Compare(other Slot) int {
	return cmp.Or(cmp.Compare(slices.Index(syncPhases, s.Phase), slices.Index(syncPhases, other.Phase)),
		cmp.Compare(s.Wave, other.Wave))
}

// MayStartBefore reports whether a Job may start before another object of its phase has been applied. Within a wave,
// Argo CD orders kinds as Helm does, but takes webhooks and custom resources by their names.
func MayStartBefore(job, o *release.Object) bool {
	isLaterKind := release.CompareKinds(job.Kind, o.Kind) < 0 || o.IsWebhook() || o.IsCustom()
	return Wave(job) < Wave(o) || Wave(job) == Wave(o) && isLaterKind
}

// Places holds the place of each object of a sync.
type Places map[*release.Object]*Place

// InOrder returns the matching objects that have a place, earliest first.
func (places Places) InOrder(r *release.Release, match func(*release.Object) bool) []*release.Object {
	objects := r.Select(func(o *release.Object) bool { return places[o] != nil && match(o) })
	slices.SortStableFunc(objects, func(a, b *release.Object) int {
		return places[a].First().Compare(places[b].First())
	})
	return objects
}

// RunnablesOfHelm returns those that Helm runs at the event and the engine runs too.
func (places Places) RunnablesOfHelm(r *release.Release, event release.Events) []*release.Object {
	if release.Delete.Has(event) {
		return slices.DeleteFunc(r.RunnablesAt(event), func(o *release.Object) bool { return !o.Hook.Declared })
	}
	return slices.DeleteFunc(r.Timeline(event), func(o *release.Object) bool {
		return !o.IsRunnable() || places[o] == nil
	})
}
