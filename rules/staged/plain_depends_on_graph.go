package staged

import (
	"cmp"
	"slices"

	"github.com/rehook/rehook/internal/engine"
	"github.com/rehook/rehook/internal/pass"
	"github.com/rehook/rehook/internal/release"
	"github.com/rehook/rehook/rules/common"
)

// graph collects what each object is to depend on.
type graph struct {
	*pass.Pass
	stages map[*object]engine.Stage
	needs  map[*object][]*object
	// The last Jobs of the pre stages, and of the post stages that do not wait.
	lastPre, lastEarly *object
}

// orderHooks names only what comes earlier, so there is no cycle.
func (g *graph) orderHooks() {
	walker, earlier := g.Walker(release.Sync), map[*object]bool{}
	var previous, backends, workloads []*object
	for _, o := range g.InOutputOrder() {
		if engine.IsAwaited(o) {
			backends = append(backends, o)
		} else if o.IsOrdinary() && o.IsWorkload() && o.StartsPods() {
			workloads = append(workloads, o)
		}
		if stage := g.stages[o]; common.IsSyncHook(o) && !o.IsPassive() && g.MayEdit(o) {
			needs := slices.Concat(newNeeds(walker, o), previous)
			if stage.Phase == engine.PostPhase {
				if needs, backends = append(needs, backends...), nil; !stage.NoWait {
					needs, workloads = append(needs, workloads...), nil
				}
			}
			g.needs[o] = slices.DeleteFunc(needs, func(need *object) bool { return !earlier[need] || need.IsClaim() })
			if o.IsRunnable() {
				if previous = []*object{o}; stage.Phase == engine.PrePhase {
					g.lastPre = o
				} else if stage.NoWait && o.Events.Has(release.PostInstall) {
					g.lastEarly = o
				}
			}
		}
		earlier[o] = true
	}
}

// orderOrdinary holds the release back until the pre hooks have started. A workload that
// may need the post hooks joins the last one's set, since no later set starts before it is ready.
func (g *graph) orderOrdinary() {
	// cli-utils puts namespaces and CRDs before what is in them, so these can depend on nothing.
	ordinary := g.Select(func(o *object) bool {
		return o.IsOrdinary() && g.stages[o].Phase == engine.ReleasePhase && !o.IsCRD() && !o.Is("", "Namespace")
	})
	beforePre := g.depths(g.lastPre)
	for _, o := range ordinary {
		if g.lastPre != nil && beforePre[o] == 0 {
			g.needs[o] = append(g.needs[o], g.lastPre)
		}
	}
	beforeEarly := g.depths(g.lastEarly)
	if len(g.needs[g.lastEarly]) == 0 {
		return
	}
	needs := slices.Clone(g.needs[g.lastEarly])
	slices.Reverse(needs) // of equals, a Job or a backend says more than an account
	deepest := slices.MaxFunc(needs, func(a, b *object) int { return cmp.Compare(beforeEarly[a], beforeEarly[b]) })
	for _, o := range ordinary {
		if o.StartsPods() && beforeEarly[o] == 0 && beforePre[o] == 0 {
			g.needs[o] = append(g.needs[o], deepest)
		}
	}
}

// depths numbers the sets, from 1, of o and of all that it depends on, by its author's annotations too.
func (g *graph) depths(o *object) map[*object]int {
	depths := map[*object]int{}
	var depthOf func(o *object) int
	depthOf = func(o *object) int {
		if o == nil || depths[o] > 0 {
			return depths[o]
		}
		depths[o] = 1
		needs := slices.Clone(g.needs[o])
		for _, key := range o.Dependencies() {
			needs = append(needs, g.Resolve(key, release.Sync))
		}
		for _, need := range needs {
			depths[o] = max(depths[o], depthOf(need)+1)
		}
		return depths[o]
	}
	depthOf(o)
	return depths
}

// orderClaims puts a claim into the set of its first user. In an earlier one it may stay pending, and block that user.
func (g *graph) orderClaims() {
	placed := map[*object]bool{nil: true}
	// Backends are the first among the ordinary users.
	users := slices.Clone(g.InOutputOrder())
	rank := func(o *object) int {
		if engine.IsAwaited(o) {
			return 2*int(engine.ReleasePhase) - 1
		}
		return 2 * int(g.stages[o].Phase)
	}
	slices.SortStableFunc(users, func(a, b *object) int { return cmp.Compare(rank(a), rank(b)) })
	for _, user := range users {
		for _, ref := range user.Refs() {
			if claim := g.Resolve(ref.Target, release.Sync); ref.Target.IsClaim() && user.StartsPods() &&
				!placed[claim] {
				if placed[claim] = true; !slices.Contains(user.Dependencies(), claim.Key) {
					g.needs[claim] = g.needs[user]
				}
			}
		}
	}
}

// newNeeds returns what o names itself, and what it needs beyond that and no hook before it did.
func newNeeds(walker *release.Walker, o *object) []*object {
	var needs []*object
	walker.From(o, func(need release.Need) bool {
		needs = append(needs, need.Object)
		return true
	})
	return needs
}
