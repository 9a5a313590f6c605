package predict

import (
	"slices"
	"strconv"

	"github.com/rehook/rehook/internal/engine/argocd"
	"github.com/rehook/rehook/internal/finding"
	"github.com/rehook/rehook/internal/release"
)

// A hook that vanishes sooner than these seconds surely, or possibly, goes before Argo CD has seen it finish.
const (
	fatalTTL = 10
	riskyTTL = 60
)

// What Argo CD shows. docs/troubleshooting.md has a section on each.
const (
	waitingForHook  = "waiting for completion of hook"
	waitingForState = "waiting for healthy state"
	alreadyExists   = "already exists"
	immutable       = "field is immutable"
	pendingDeletion = "Pending deletion"
	tooLong         = "annotations: Too long"
)

type argoCDSimulator struct{}

func (argoCDSimulator) Title(version argocd.Version) string {
	if version.IsSet() {
		return "Argo CD " + version.String()
	}
	return "Argo CD"
}

func (argoCDSimulator) HasHooks() bool { return true }

func (argoCDSimulator) keeps(o *object) (whenDropped, atDeletion bool) {
	return argocd.HasSyncOption(o, argocd.NoPrune) || argocd.Read(o).Hook, argocd.HasSyncOption(o, argocd.NoDelete)
}

type argoCD struct {
	*cluster
	readings map[*object]argocd.Reading
	objects  []*object
	waves    []*wave
	// last holds the object that Argo CD keeps of several with one identity.
	last  map[release.Key]*object
	bound map[release.Key]bool
	// mainWave is where the release's workloads are applied.
	mainWave int
	// These are the positions of the last wave with a workload, and with any ordinary object that is sure to get
	// healthy.
	lastWorkloads, lastOrdinary int
	// deleteHookFailed makes an old version clean up as after a failure.
	deleteHookFailed bool
	// mayKeepFinalizer holds the hooks from which Argo CD may fail to take its finalizer.
	mayKeepFinalizer []*object
}

func (argoCDSimulator) play(c *cluster) error {
	a := &argoCD{
		cluster: c, readings: map[*object]argocd.Reading{}, last: map[release.Key]*object{},
		bound:   map[release.Key]bool{},
		objects: c.applied.Select(func(o *object) bool { return !o.IsHelper() }),
	}
	var waves []int
	for _, o := range a.objects {
		a.readings[o], a.last[keyOf(o)] = argocd.Read(o), o
		if o.IsWorkload() && !a.readings[o].Hook && !c.original(o).Hook.Declared {
			waves = append(waves, argocd.Wave(o))
		}
	}
	if len(waves) > 0 {
		a.mainWave = slices.Min(waves)
	}
	a.waves = a.sortIntoWaves()
	for i, w := range a.waves {
		for _, o := range w.objects {
			if isRunningWorkload(a.original(o)) {
				a.lastWorkloads = i
			}
			if !a.readings[o].Hook && !a.original(o).Hook.Declared && !o.IsClaim() && !o.IsIngress() {
				a.lastOrdinary = i
			}
		}
	}
	a.checkNullMetadata()
	c.play(Install, a.sync)
	c.play(Upgrade, a.sync)
	c.play(Delete, a.delete)
	a.checkAutomation()
	a.checkAuthorsWaves()
	a.checkCRDDiffs()
	a.checkOperators()
	a.checkEarlyPatches()
	a.checkInstanceLabel()
	a.checkEarlyPruning()
	a.checkHelperNetwork()
	a.checkSyncOptions()
	return nil
}

func (a *argoCD) isShadowed(o *object) bool { return o.Name != "" && a.last[o.Key] != o }

var shadowed = &cause{
	Rule: finding.RuleSharedIdentity, Grade: finding.Harm,
	Message: "Another object has its kind and name, and Argo CD keeps only the later one.",
	Remedy:  say("Give each a name of its own."),
}

func (a *argoCD) shadowed(o *object) difference {
	d := shadowed.Of()
	d.Related = []finding.Object{a.original(a.last[o.Key]).Describe()}
	return d
}

// reportWithout reports a problem of the versions that lack a capability, unless this one is known to have it.
func (c *cluster) reportWithout(fixed argocd.Capability, steps finding.Steps, o *object, d difference) {
	if !c.Version.IsSet() {
		d.FixedIn, d.Settings = fixed.Since.String(), finding.Settings{}
	} else if c.Version.Has(fixed) {
		return
	}
	c.reportAt(steps, o, d)
}

// shortTTL returns the difference of an object that may vanish before Argo CD has seen it finish.
func (a *argoCD) shortTTL(o *object, why *cause) (difference, bool) {
	ttl, set := a.applied.TTL(o)
	d := why.Of(strconv.Itoa(ttl))
	if o.IsWorkflow() && d.Rule == finding.RuleTTL {
		d.Rule = finding.RuleWorkflowTTL
	}
	if ttl >= fatalTTL {
		d.Grade = finding.Risk
	}
	return d, set && ttl < riskyTTL
}
