package argocd

import (
	"cmp"
	"slices"

	"github.com/rehook/rehook/internal/engine/argocd"
	"github.com/rehook/rehook/internal/finding"
	"github.com/rehook/rehook/internal/pass"
	"github.com/rehook/rehook/internal/release"
	"github.com/rehook/rehook/internal/yaml"
	"github.com/rehook/rehook/rules/common"
)

// exactRule adds helper Jobs where annotations cannot express Helm's behaviour.
var exactRule = &pass.Rule{
	ID:       finding.RuleExact,
	Phase:    pass.Write,
	Requires: []string{finding.RuleLifecycle, finding.RuleBlockingDeleteHook, finding.RuleWaves, finding.RuleDeletePolicy, finding.RuleKeepData, finding.RuleLateKind},
	Run: func(p *pass.Pass) error {
		// Output that has its helpers no longer shows Helm's events.
		if !p.Settings.Exact || slices.ContainsFunc(p.Objects(), (*object).IsHelper) {
			return nil
		}
		name, _ := p.Name(p.Settings.ReleaseName)
		e := exact{
			Pass: p, owner: argocd.HelperOwner{Release: name, Namespace: p.WrittenNamespace()}, schedule: placementOf.Get(p),
		}
		hooks := p.Select(func(o *object) bool { return o.RunsAt(release.Sync) })
		fromHelm := common.LeftOutHooks.Get(p) || slices.ContainsFunc(hooks, func(o *object) bool { return o.Hook.Declared })
		if len(hooks) > 0 || fromHelm {
			e.Add(e.owner.Digest(release.Digest(hooks)))
		}
		e.serveSync()
		for event := range release.Delete.Each() {
			e.serveDeletion(event)
		}
		if fromHelm {
			e.addMarkers()
		}
		e.addCleanUp()
		warnOfUnsureName(p, name)
		return nil
	},
}

func warnOfUnsureName(p *pass.Pass, name string) {
	if !slices.ContainsFunc(p.Objects(), (*object).IsHelper) {
		return
	}
	given := p.Settings.ReleaseName
	if doubt := p.NameDoubt(); given == "" && doubt != "" {
		p.Warn(nil, "The helpers are named after "+name+", which is a guess: "+doubt+". If it changes, the next sync counts as an install.").
			Advise("Set %s. A running application keeps its markers with %s.", finding.ReleaseName, finding.Option{Key: finding.ReleaseName.Key, Value: name})
	} else if given != "" && given != name {
		p.Note(nil, "The helpers are named after "+name+". A release of that name in this namespace would share their markers.").
			Advise("If there is one, give one of the two another name with %s, and apply its `rehook marker`.", finding.ReleaseName)
	}
}

// exact adds the helpers of one release.
type exact struct {
	*pass.Pass
	owner    argocd.HelperOwner
	schedule placement
}

// serveSync gives a helper to each wave that has a one-sided Job or several Jobs.
func (e exact) serveSync() {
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
	group := e.newHelperGroup("sync")
	for _, pl := range places {
		// An author's wave may hold hooks from both sides of the apply.
		slices.SortStableFunc(jobs[pl], func(a, b *object) int {
			return cmp.Compare(min(b.Hook.Events&release.Pre, 1), min(a.Hook.Events&release.Pre, 1))
		})
		group.serve(e.chainOf(jobs[pl], true), pl, true)
	}
	group.addRights()
}

func (e exact) serveDeletion(event release.Events) {
	jobs := e.schedule.Places.RunnablesOfHelm(e.Release, event)
	if len(jobs) > 1 && !e.Settings.ArgoCD.Has(argocd.AnyKindAsDeleteHook) {
		e.Warn(jobs[0], "No helper can order these: its account would be a delete hook that blocks Argo CD before 2.12.", jobs[1:]...).
			Advise("Upgrade to Argo CD 2.12.")
		return
	}
	group := e.newHelperGroup(event.String())
	// From 3.3 Argo CD reports a failed delete hook at once and retries it, so the rest should go on waiting.
	group.serve(e.chainOf(jobs, false), argocd.Place{Phases: event}, !e.Settings.ArgoCD.Has(argocd.RetriesDeleteHooks))
	group.addRights()
}

// addMarkers follows the last hook. They are written even if no hook is install-only or upgrade-only yet, since the next chart's may be.
func (e exact) addMarkers() {
	at := e.schedule.Markers
	for number := 1; number <= argocd.Markers; number++ {
		at.Wave = e.schedule.Markers.Wave + number - 1
		e.addHook(e.owner.Marker(number), at, release.BeforeCreation)
	}
	// If Argo CD's cache still shows the last sync's marker, the sync ends with the hook finalizer on the
	// new one, which blocks deletion. Waiting for a new object of that kind makes the cache catch up.
	if e.Settings.ArgoCD.Has(argocd.ReleasesHookFinalizer) {
		e.addHook(e.owner.MarkersSeen(), at, release.BeforeCreation|release.Succeeded|release.Failed)
	}
}

func (e exact) addHook(root *yaml.Node, at argocd.Place, policies release.Policies) {
	o := e.Add(root)
	o.Tracked, o.KeepsPhase, o.Events, o.Policies = false, true, at.Phases, policies
	argocd.SetPhases(o, at.Phases)
	if at.Phases.Has(release.Sync) {
		argocd.SetWave(o, at.Wave)
	}
	argocd.SetPolicies(o, policies)
}

// target says how a helper, which runs in the release's namespace, finds a Job.
func (e exact) target(job *object) argocd.HelperTarget {
	target := argocd.HelperTarget{Resource: "jobs.batch", Name: job.Name}
	// A guessed namespace is trusted only where the helpers spell it out too.
	if ns := job.Origin().Namespace; ns != e.owner.Namespace && (ns != e.Namespace || !e.NamespaceGiven) {
		target.Namespace = ns
	}
	return target
}
