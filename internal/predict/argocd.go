package predict

import (
	"fmt"
	"slices"
	"strings"

	"github.com/rehook/rehook/internal/engine/argocd"
	"github.com/rehook/rehook/internal/finding"
	"github.com/rehook/rehook/internal/hints"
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
	// deleteHookFailed makes an old version clean up as after a failure.
	deleteHookFailed bool
	// mayKeepFinalizer holds the hooks from which Argo CD may fail to take its finalizer.
	mayKeepFinalizer []*object
}

func (argoCDSimulator) play(c *cluster) error {
	a := &argoCD{
		cluster: c, readings: map[*object]argocd.Reading{}, last: map[release.Key]*object{}, bound: map[release.Key]bool{},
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
	a.checkNullMetadata()
	c.play(Install, a.sync)
	c.play(Upgrade, a.sync)
	c.play(Delete, a.delete)
	a.checkAutomation()
	a.checkAuthorsWaves()
	a.checkCRDDiffs()
	return nil
}

func (a *argoCD) isShadowed(o *object) bool { return o.Name != "" && a.last[o.Key] != o }

func (a *argoCD) shadowed(o *object) finding.Finding {
	f := harm(finding.RuleSharedIdentity, "", "Another object has its kind and name, and Argo CD keeps only the later one.", "Give each a name of its own.")
	f.Related = []finding.Object{a.original(a.last[o.Key]).Describe()}
	return f
}

func (a *argoCD) reportWithout(fixed argocd.Capability, o *object, f finding.Finding) {
	if f, suffers := a.without(fixed, f); suffers {
		a.report(o, f)
	}
}

// without fits a problem of the versions that lack a capability to this one. It is at most a warning if no version was given.
func (a *argoCD) without(fixed argocd.Capability, f finding.Finding) (_ finding.Finding, suffers bool) {
	switch {
	case !a.Version.IsSet():
		if f.Severity == finding.Error {
			f.Severity = finding.Warning
		}
		f.FixedIn, f.Remedy = fixed.Since.String(), "Set `--argocd-version`."
		f.Message = "Before Argo CD " + f.FixedIn + ": " + strings.ToLower(f.Message[:1]) + f.Message[1:]
	case a.Version.Has(fixed):
		return f, false
	}
	return f, true
}

// shortTTL returns the finding of a hook that may vanish unseen.
func (a *argoCD) shortTTL(o *object, outcome string) (finding.Finding, bool) {
	ttl, set := a.applied.TTL(o)
	if !set || ttl >= riskyTTL {
		return finding.Finding{}, false
	}
	f := harm(finding.RuleTTL, finding.Stuck, fmt.Sprintf("Its TTL of %d seconds removes it before Argo CD sees it finish, so %s.", ttl, outcome),
		"Remove the TTL, and let a delete policy clean up.")
	if o.IsWorkflow() {
		f.Rule = finding.RuleWorkflowTTL
	}
	if ttl >= fatalTTL {
		f.Severity, f.Message = finding.Warning, fmt.Sprintf("Its TTL of %d seconds may remove it before Argo CD sees it finish. Then %s.", ttl, outcome)
	}
	return f, true
}

func (a *argoCD) checkPastedFields(o *object) {
	switch fields := hints.PastedFields(o); {
	case len(fields) == 0, a.operation == Delete && slices.Equal(fields, []string{"uid"}):
	case a.operation == Delete || slices.Contains(fields, "selector"):
		a.report(o, pastedFields(fields, ""))
	default:
		a.report(o, onlyWith(finding.ServerSideApply, pastedFields(fields, " under server-side apply")))
	}
}

// checkNullMetadata finds the objects to which Argo CD cannot add its tracking mark.
func (a *argoCD) checkNullMetadata() {
	field, word := "annotations", "annotation"
	if !a.Version.Has(argocd.AnnotationTracking) {
		field, word = "labels", "label"
	}
	for _, o := range a.objects {
		// CRDs get no mark.
		if keys := o.NullKeys(field); len(keys) > 0 && !o.IsCRD() {
			message := fmt.Sprintf("Its %s %q has no value, so Argo CD cannot load the application.", word, keys[0])
			a.reportAt([]Operation{Install, Upgrade}, o, showsAs("failed to set app instance tracking info",
				harm(finding.RuleNullMetadata, finding.Stuck, message, "Give it a value, or an empty one in quotes.")))
		}
	}
}
