package rules

import (
	"github.com/rehook/rehook/internal/release"
)

// pullNeeds moves what an object needs up to that object's slot. The earliest user goes first, so each need moves once.
func (w *waver) pullNeeds() {
	placed := w.inSyncOrder(func(*object) bool { return true })
	// What the author placed draws only hooks forward: the order of ordinary objects is the author's affair.
	for _, free := range []bool{false, true} {
		walker := w.Walker(release.Sync)
		for _, user := range placed {
			if isFree(user) != free || user.IsClaim() {
				continue
			}
			at := w.plan.places[user].first()
			walker.From(user, func(need release.Need) bool {
				o := need.Object
				if o.IsOrdinary() && (!free || need.Optional || w.plan.immovable[o]) {
					return !free
				}
				// A claim's own needs follow it, once it has its place.
				return !o.IsClaim() && w.pull(o, at)
			})
			for _, o := range w.plan.unreferenced[user] {
				w.pull(o, at)
			}
		}
		placed = w.inSyncOrder(func(*object) bool { return true })
	}
}

// pull makes o be there at the slot, and reports whether it is.
func (w *waver) pull(o *object, at slot) bool {
	pl := w.plan.places[o]
	switch {
	case pl == nil:
		return false
	case pl.first().compare(at) <= 0:
		return true
	case o.Pinned || o.Steering.LeaveAlone || o.Tracked && at.phase == release.Pre:
		return false
	}
	// A hook lasts until the sync ends, so one early run serves all its users.
	pl.phases, pl.wave = at.phase, at.wave
	return true
}

// placeClaims puts each claim in the slot of its first user that is certain to
// run. Anywhere earlier it could stay pending, and Argo CD would wait for it.
func (w *waver) placeClaims() {
	firstUser := map[*object]*object{}
	users := w.inSyncOrder((*object).StartsPods)
	for _, certain := range []bool{true, false} {
		for _, user := range users {
			maySkip := w.Settings.Exact && w.Settings.Lifecycle == bothSides && user.IsHook() && user.IsJob() && sidesOf(user).Has(release.Upgrade)
			if maySkip == certain {
				continue
			}
			for _, ref := range user.Refs() {
				if claim := w.Resolve(ref.Target, release.Sync); ref.Target.IsClaim() && claim != nil && firstUser[claim] == nil {
					firstUser[claim] = user
					w.plan.unskippable[user] = !certain
				}
			}
		}
	}
	for _, claim := range w.inSyncOrder(func(o *object) bool { return o.IsClaim() && !o.Pinned && !o.Steering.LeaveAlone }) {
		if user := firstUser[claim]; user != nil && (isFree(claim) || isFree(user)) {
			w.placeClaim(claim, w.plan.places[user].first())
		} else if user == nil && claim.IsPromoted() {
			w.placeClaim(claim, slot{release.Apply, w.high})
			w.report(Finding{
				Severity: Warning, Object: claim, Effects: []Effect{Stuck},
				Message: "No pod of this sync is certain to use it. If its class binds only for a pod, it stays pending and Argo CD waits.",
				Remedy:  "Give it a storage class that binds at once, or `drop` it.",
			})
		}
	}
}

func (w *waver) placeClaim(claim *object, at slot) {
	if claim.Tracked && at.phase != release.Apply {
		return
	}
	*w.plan.places[claim] = place{at.phase, at.wave}
	w.Walker(release.Sync).From(claim, func(need release.Need) bool {
		return !w.plan.immovable[need.Object] && w.pull(need.Object, at)
	})
}
