package common

import (
	"slices"

	"github.com/rehook/rehook/internal/finding"
	"github.com/rehook/rehook/internal/pass"
	"github.com/rehook/rehook/internal/release"
)

// removedAtDeletion holds what Helm removes through a delete hook of the same name.
var removedAtDeletion = pass.Result[map[*object]bool]{Of: finding.RuleRemovalHook}

// removalHookRule recognises delete hooks that only exist to remove their namesake.
var removalHookRule = &pass.Rule{
	ID:       finding.RuleRemovalHook,
	Phase:    pass.Restructure,
	Requires: []string{finding.RuleStableName},
	Run: func(p *pass.Pass) error {
		removed := map[*object]bool{}
		for event := range release.Delete.Each() {
			hooks := p.HooksAt(event)
			used := p.NeedsOf(event, slices.DeleteFunc(slices.Clone(hooks), func(o *object) bool {
				return !o.IsRunnable() && liveNamesake(p, o) != nil
			}))
			hasPods := slices.ContainsFunc(hooks, func(o *object) bool { return o.PodSpec() != nil })
			for _, o := range hooks {
				live := liveNamesake(p, o)
				if o.IsRunnable() || o.IsTask() && o.IsLeftInPlace() || live == nil || used[o] ||
					hasPods && o.IsNetworkPolicy() || !p.MayEdit(o) {
					continue
				}
				p.RemoveEvents(o, event)
				removes := !o.IsLeftInPlace()
				removed[live] = removed[live] || removes
				switch {
				case removes && live.Keep:
					p.Warn(o, "Helm removes the live object of this name at deletion. "+
						"It is marked to be kept, so it stays.").
						Advise("Delete it by hand.")
				case o != live || o.HoldsData():
					p.Note(o, "Not created again at deletion: no Job uses it then, and the live object of that name "+
						"is dealt with as Helm would.")
				}
			}
		}
		removedAtDeletion.Set(p, removed)
		return nil
	},
}

// liveNamesake returns the object that a sync creates under o's name, which may be o.
func liveNamesake(p *pass.Pass, o *object) *object {
	if o.Events.Has(release.Sync) {
		return o
	}
	if live := p.Resolve(o.Key, release.Sync); live != nil && (live.Tracked || live.Events.Has(release.Sync)) {
		return live
	}
	return nil
}
