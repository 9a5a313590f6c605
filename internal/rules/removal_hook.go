package rules

import (
	"slices"

	"github.com/rehook/rehook/internal/release"
)

// RemovalHook recognises delete hooks that only exist to remove their namesake.
var RemovalHook = &Rule{
	ID:     "removal-hook",
	Action: "Drops the delete event of an object that no Job of that event uses and that has a live object's name.",
	Reason: "Charts use this to make Helm remove a hook that it would leave. Deleting the application does that already, and a second object of that name would block it.",
	Remedy: "Nothing.",
	Run: func(p *Pass) error {
		for event := range release.Delete.Each() {
			hooks := p.hooksAt(event)
			used := p.NeedsOf(event, slices.DeleteFunc(slices.Clone(hooks), func(o *object) bool {
				return !o.IsRunnable() && p.liveNamesake(o) != nil
			}))
			hasRunnable := slices.ContainsFunc(hooks, func(o *object) bool { return o.IsRunnable() })
			for _, o := range hooks {
				live := p.liveNamesake(o)
				if o.IsRunnable() || live == nil || used[o] || hasRunnable && isNetworkPolicy(o) || !p.mayEdit(o) {
					continue
				}
				p.removeEvents(o, event)
				removes := !o.IsLeftInPlace()
				p.plan.removedAtDelete[live] = p.plan.removedAtDelete[live] || removes
				switch {
				case removes && live.Keep:
					p.report(Finding{
						Severity: Warning, Object: o, Effects: []Effect{Left},
						Message: "Helm removes the live object of this name at deletion. It is marked to be kept, so it stays.",
						Remedy:  "Delete it by hand.",
					})
				case o != live || o.HoldsData():
					p.note(o, "Not created again at deletion: no Job uses it then, and the live object of that name is dealt with as Helm would.")
				}
			}
		}
		return nil
	},
}

// liveNamesake returns the object that a sync creates under o's name, which may be o.
func (p *Pass) liveNamesake(o *object) *object {
	if o.Events.Has(release.Sync) {
		return o
	}
	if live := p.Resolve(o.Key, release.Sync); live != nil && (live.Tracked || live.Events.Has(release.Sync)) {
		return live
	}
	return nil
}

// isNetworkPolicy finds what serves a Job by selecting it, with no reference to follow.
func isNetworkPolicy(o *object) bool {
	return o.Kind == "NetworkPolicy" || o.Kind == "CiliumNetworkPolicy"
}
