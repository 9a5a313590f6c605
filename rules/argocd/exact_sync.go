package argocd

import (
	"cmp"
	"slices"

	"github.com/rehook/rehook/internal/engine/argocd"
	"github.com/rehook/rehook/internal/finding"
	"github.com/rehook/rehook/internal/release"
)

// wave is a chain with its place in the sync.
type wave struct {
	at    argocd.Place
	chain []link
}

// serveSync gives a helper to each wave that has a one-sided Job or several Jobs. One helper runs before all else,
// so that a cluster that admits none stops the sync before it has changed anything.
func (e exact) serveSync(digest *object) {
	waves := e.wavesToServe()
	if len(waves) == 0 {
		return
	}
	group := e.newHelperGroup("sync")
	decision := e.decide(waves)
	first, asks := decision, decision != nil
	if !e.opensSync(waves[0]) {
		own := group.freeJob("prepare")
		if !asks {
			first = []argocd.HelperStep{argocd.Reach(own)}
		}
		group.addJob(argocd.HelperJob{Name: own.Name, Steps: first}, waves[0].chain[0].job, e.beforeAll())
		first = nil
	}
	for _, w := range waves {
		group.serve(w.chain, w.at, first)
		first = nil
	}
	if asks {
		e.addHook(e.owner.Record(digest), *group.first, release.Succeeded)
	}
	group.addRights()
}

func (e exact) wavesToServe() []wave {
	var places []argocd.Place
	jobs := map[argocd.Place][]*object{}
	for _, job := range e.RunnablesAt(release.Sync) {
		if pl := *e.schedule.Places[job]; job.Hook.Events.Has(release.Sync) {
			if jobs[pl] == nil {
				places = append(places, pl)
			}
			jobs[pl] = append(jobs[pl], job)
		}
	}
	slices.SortStableFunc(places, func(a, b argocd.Place) int { return a.First().Compare(b.First()) })
	var waves []wave
	for _, pl := range places {
		// An author's wave may hold hooks from both sides of the apply.
		slices.SortStableFunc(jobs[pl], func(a, b *object) int {
			return cmp.Compare(min(b.Hook.Events&release.Pre, 1), min(a.Hook.Events&release.Pre, 1))
		})
		if chain := e.chainOf(jobs[pl], true); chain != nil {
			waves = append(waves, wave{pl, chain})
		}
	}
	return waves
}

// decide returns the steps that tell an install from an upgrade, or nil if no Job depends on that.
func (e exact) decide(waves []wave) []argocd.HelperStep {
	var oneSided release.Events
	for _, w := range waves {
		for _, l := range w.chain {
			oneSided |= l.side & l.job.Hook.Events
		}
	}
	if oneSided == 0 {
		return nil
	}
	witnesses := argocd.Witnesses(e.Select(func(o *object) bool { return e.target(o).Namespace == "" }))
	if len(witnesses) == 0 {
		e.Note(waves[0].chain[0].job, "No workload, Service or ConfigMap in the release's namespace shows whether it "+
			"is installed, so the first sync behind rehook counts as an install.").
			Advise("If it is running already, use %s for that one sync.", finding.UpgradeLifecycle)
	}
	return e.owner.Decide(witnesses, oneSided.Has(release.PostInstall))
}

// opensSync reports whether nothing but the rights of hooks is applied before the wave's helper has started a Job.
func (e exact) opensSync(w wave) bool {
	held := map[*object]bool{}
	for _, l := range w.chain {
		held[l.job] = l.held
	}
	for o, pl := range e.schedule.Places {
		order := pl.First().Compare(w.at.First())
		if order <= 0 && !held[o] && (o.Tracked || !o.IsRBAC()) {
			return false
		}
	}
	// Argo CD prunes in the Sync phase.
	return w.at.Phases.Has(release.Pre)
}

// beforeAll returns a place of its own at the start of the sync.
func (e exact) beforeAll() argocd.Place {
	at := argocd.Place{Phases: release.Pre, Wave: -1}
	for _, pl := range e.schedule.Places {
		if pl.Phases.Has(release.Pre) {
			at.Wave = min(at.Wave, pl.Wave-1)
		}
	}
	return at
}
