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
	ID:    finding.RuleExact,
	Phase: pass.Write,
	Requires: []string{finding.RuleLifecycle, finding.RuleBlockingDeleteHook, finding.RuleWaves,
		finding.RuleDeletePolicy, finding.RuleKeepData, finding.RuleLateKind},
	Run: func(p *pass.Pass) error {
		// Output that has its helpers no longer shows Helm's events.
		if !p.Settings.Exact || slices.ContainsFunc(p.Objects(), (*object).IsHelper) {
			return nil
		}
		name, _ := p.Name(p.Settings.ReleaseName)
		e := exact{Pass: p, owner: argocd.HelperOwner{Release: name}, schedule: placementOf.Get(p)}
		var found bool
		if e.home, e.owner.Namespace, found = homeOf(p); !found {
			return nil
		}
		digest := e.addDigest()
		e.serveSync(digest)
		for event := range release.Delete.Each() {
			e.serveDeletion(event)
		}
		e.addCleanUp()
		noteUnsureName(p, name)
		return nil
	},
}

// homeOf returns the namespace for what rehook adds, and how to spell it. It is one that the release has objects in,
// since its own need not exist otherwise. A release of only cluster-scoped objects has none.
func homeOf(p *pass.Pass) (home, written string, found bool) {
	// The hooks of the other side count, so that switching sides moves nothing.
	namespaced := slices.DeleteFunc(slices.Concat(p.Objects(), common.LeftOutHooks.Get(p)), func(o *object) bool {
		return o.NeverApplied || p.IsClusterScoped(o)
	})
	if len(namespaced) == 0 {
		return "", "", false
	}
	if slices.ContainsFunc(namespaced, func(o *object) bool { return o.Namespace == p.Namespace }) {
		return p.Namespace, p.WrittenNamespace(), true
	}
	home = slices.MinFunc(namespaced, func(a, b *object) int { return cmp.Compare(a.Namespace, b.Namespace) }).Namespace
	return home, home, true
}

// noteUnsureName speaks up where another release in the namespace may get the same name.
func noteUnsureName(p *pass.Pass, name string) {
	if !slices.ContainsFunc(p.Objects(), (*object).IsHelper) {
		return
	}
	why := ""
	if given := p.Settings.ReleaseName; given != "" && given != name {
		why = "since a dot does not fit"
	} else if _, fromLabel := p.Name(given); given == "" && fromLabel && p.NameDoubt() != "" {
		why = "which is a guess: " + p.NameDoubt()
	}
	if why != "" {
		p.Note(nil, "What rehook adds is named after "+name+", "+why+
			". Two releases in a namespace cannot share a name.").
			Advise("If another has this one, use %s.", finding.ReleaseName)
	}
}

// exact adds the helpers of one release.
type exact struct {
	*pass.Pass
	owner    argocd.HelperOwner
	home     string // the helpers' namespace
	schedule placement
}

// addDigest gives Argo CD a tracked object that changes with the hooks. Being new, it also starts the sync that
// adopts a running release, whose former hooks Argo CD does not compare until then.
func (e exact) addDigest() *object {
	hooks := e.Select(func(o *object) bool { return o.RunsAt(release.Sync) })
	if len(hooks)+len(common.LeftOutHooks.Get(e.Pass)) == 0 && !slices.ContainsFunc(e.Objects(), (*object).IsPromoted) {
		return nil
	}
	digest := e.Add(e.owner.Digest(release.Digest(hooks)))
	// It must come no later than a witness, and a wave of its own at the end would make Argo CD wait for health.
	for o, pl := range e.schedule.Places {
		if o.Tracked && pl.Wave < argocd.Wave(digest) {
			argocd.SetWave(digest, pl.Wave)
		}
	}
	return digest
}

func (e exact) serveDeletion(event release.Events) {
	jobs := e.schedule.Places.RunnablesOfHelm(e.Release, event)
	if len(jobs) > 1 && !e.Settings.ArgoCD.Has(argocd.AnyKindAsDeleteHook) {
		e.Warn(jobs[0], "No helper can order these: its account would be a delete hook that blocks Argo CD "+
			"before 2.12.", jobs[1:]...).
			Advise("Upgrade to Argo CD 2.12.")
		return
	}
	group := e.newHelperGroup(event.String())
	if chain := e.chainOf(jobs, false); chain != nil {
		group.serve(chain, argocd.Place{Phases: event}, nil)
	}
	group.addRights()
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
