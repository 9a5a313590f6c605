package rules

import (
	"cmp"
	"slices"

	"github.com/rehook/rehook/internal/release"
)

// plan is what rules decide for the rules after them.
type plan struct {
	authorsOwn      map[*object]bool      // a hook for Argo CD alone
	removedAtDelete map[*object]bool      // a delete hook of the same name makes Helm remove it
	unpromotable    []*object             // holds data, but an author's Argo CD phase keeps it a hook
	standing        []*object             // delete-time RBAC that an old Argo CD must hold as ordinary objects
	immovable       map[*object]bool      // needed by a pre hook, but its controller comes later
	unreferenced    map[*object][]*object // what a Job needs without naming it

	leftOutHooks bool             // --lifecycle has dropped some
	preInSync    bool             // pre hooks run in Sync waves below all others
	postInSync   bool             // post hooks run in Sync waves above all others
	joined       map[*object]bool // post hooks that run in the workloads' wave
	joinWave     int
	places       map[*object]*place
	unskippable  map[*object]bool // one-sided, but its claim would never bind without it
	ordered      map[*object]bool // a helper starts it in Helm's order
	gated        map[*object]bool // a helper skips it where Helm would not run it
}

func newPlan() plan {
	set := func() map[*object]bool { return map[*object]bool{} }
	return plan{
		authorsOwn: set(), removedAtDelete: set(), immovable: set(), joined: set(), unskippable: set(), ordered: set(), gated: set(),
		places: map[*object]*place{}, unreferenced: map[*object][]*object{},
	}
}

// place is where in a sync Argo CD applies an object. All its phases share the wave.
type place struct {
	phases release.Events
	wave   int
}

// slot is one step of a sync.
type slot struct {
	phase release.Events
	wave  int
}

// syncPhases lists PreSync, Sync, PostSync and SyncFail, in their order.
var syncPhases = []release.Events{release.Pre, release.Apply, release.Post, release.Failure}

func (pl place) first() slot {
	for _, phase := range syncPhases {
		if pl.phases.Has(phase) {
			return slot{phase, pl.wave}
		}
	}
	return slot{release.Failure, pl.wave}
}

// at returns the slot that serves a Helm event.
func (pl place) at(event release.Events) slot {
	if release.Post.Has(event) && pl.phases.Has(release.Post) {
		return slot{release.Post, pl.wave}
	}
	return pl.first()
}

func (s slot) compare(other slot) int {
	rank := func(phase release.Events) int {
		for i, candidate := range syncPhases {
			if phase == candidate {
				return i
			}
		}
		return len(syncPhases)
	}
	return cmp.Or(cmp.Compare(rank(s.phase), rank(other.phase)), cmp.Compare(s.wave, other.wave))
}

// inSyncOrder returns the matching objects that have a place, earliest first.
func (p *Pass) inSyncOrder(match func(*object) bool) []*object {
	objects := p.Select(func(o *object) bool { return p.plan.places[o] != nil && match(o) })
	slices.SortStableFunc(objects, func(a, b *object) int { return p.plan.places[a].first().compare(p.plan.places[b].first()) })
	return objects
}
