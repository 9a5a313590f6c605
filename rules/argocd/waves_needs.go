package argocd

import (
	"slices"

	"github.com/rehook/rehook/internal/engine/argocd"
	"github.com/rehook/rehook/internal/release"
)

// pullNeeds moves what an object needs up to that object's slot. The earliest user goes first, so each need moves once.
func (w *scheduler) pullNeeds() {
	placed := w.places.InOrder(w.Release, func(*object) bool { return true })
	// What the author placed draws only hooks forward: the order of ordinary objects is the author's affair.
	for _, free := range []bool{false, true} {
		walker := w.Walker(release.Sync)
		for _, user := range placed {
			if isFree(user) != free || user.IsClaim() {
				continue
			}
			at := w.places[user].First()
			walker.From(user, func(need release.Need) bool {
				o := need.Object
				if o.IsOrdinary() && (!free || need.Optional || w.pre.Immovable[o]) {
					return !free
				}
				// A claim's own needs follow it, once it has its place.
				return !o.IsClaim() && w.pull(o, at)
			})
			for _, o := range slices.Concat(w.pre.Unreferenced[user], w.pre.Unreferenced[user.CopyOf]) {
				w.pull(o, at)
			}
		}
		placed = w.places.InOrder(w.Release, func(*object) bool { return true })
	}
}

// pull makes o be there at the slot, and reports whether it is.
func (w *scheduler) pull(o *object, at argocd.Slot) bool {
	pl := w.places[o]
	switch {
	case pl == nil:
		return false
	case pl.First().Compare(at) <= 0:
		return true
	case o.KeepsPhase || o.Overrides.LeaveAlone || o.Tracked && at.Phase == release.Pre:
		return false
	}
	// A hook lasts until the sync ends, so one early run serves all its users.
	pl.Phases, pl.Wave = at.Phase, at.Wave
	return true
}

func (w *scheduler) pullWithNamespace(o *object, at argocd.Slot) bool {
	namespace := w.Resolve(release.Key{Kind: "Namespace", Name: o.Namespace}, release.Sync)
	return (namespace == nil || w.pull(namespace, at)) && w.pull(o, at)
}

// If one object of a wave fails to apply, Argo CD 3 still creates the wave's Jobs, and reports the failure only when
// they have ended. A Job that cannot start without that object would hang the sync, so it must come a wave later.

func isFreeJob(o *object) bool { return isFree(o) && o.IsRunnable() }

// holdsPodsBack reports whether a pod waits, and does not fail, for want of the object.
func holdsPodsBack(need release.Need) bool {
	return !need.Optional && (need.Object.IsConfig() || need.Object.IsAccount())
}

// findStride leaves an empty wave before each Job, if any has such a need.
func (w *scheduler) findStride() int {
	stride, walker := 1, w.Walker(release.Sync)
	for _, job := range w.Select(isFreeJob) {
		walker.From(job, func(need release.Need) bool {
			if holdsPodsBack(need) {
				stride = 2
			}
			return false
		})
	}
	return stride
}

// applyNeedsFirst moves those needs into the wave before their first Job.
func (w *scheduler) applyNeedsFirst() {
	walker, tied := w.Walker(release.Sync), w.findTied()
	for _, job := range w.places.InOrder(w.Release, isFreeJob) {
		at := w.places[job].First()
		at.Wave--
		walker.From(job, func(need release.Need) bool {
			return holdsPodsBack(need) && !tied[need.Object] && w.pullWithNamespace(need.Object, at)
		})
	}
}

// placeClaims puts each claim in the slot of its first user that is certain to
// run. Anywhere earlier it could stay pending, and Argo CD would wait for it.
func (w *scheduler) placeClaims() {
	firstUser := map[*object]*object{}
	users := w.places.InOrder(w.Release, (*object).StartsPods)
	for _, certain := range []bool{true, false} {
		for _, user := range users {
			if w.maySkipAtInstall(user) == certain {
				continue
			}
			for _, ref := range user.Refs() {
				if claim := w.Resolve(ref.Target, release.Sync); ref.Target.IsClaim() && claim != nil &&
					firstUser[claim] == nil {
					firstUser[claim] = user
					w.unskippable[user] = !certain
				}
			}
		}
	}
	for _, claim := range w.places.InOrder(w.Release, func(o *object) bool {
		return o.IsClaim() && !o.KeepsPhase && !o.Overrides.LeaveAlone
	}) {
		if user := firstUser[claim]; user != nil && (isFree(claim) || isFree(user)) {
			w.placeClaim(claim, w.places[user].First())
		} else if user == nil && claim.IsPromoted() {
			w.placeClaim(claim, argocd.Slot{Phase: release.Apply, Wave: w.high})
		}
	}
}

func (w *scheduler) maySkipAtInstall(o *object) bool {
	return w.Settings.Exact && w.Settings.Lifecycle == release.BothSides && o.IsHook() && o.IsJob() &&
		o.Sides().Has(release.Upgrade)
}

func (w *scheduler) placeClaim(claim *object, at argocd.Slot) {
	if claim.Tracked && at.Phase != release.Apply {
		return
	}
	*w.places[claim] = argocd.Place{Phases: at.Phase, Wave: at.Wave}
	w.Walker(release.Sync).From(claim, func(need release.Need) bool {
		return !w.pre.Immovable[need.Object] && w.pull(need.Object, at)
	})
}
