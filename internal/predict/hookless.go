package predict

import (
	"cmp"
	"slices"

	"github.com/rehook/rehook/internal/engine"
	"github.com/rehook/rehook/internal/engine/argocd"
	"github.com/rehook/rehook/internal/engine/flux"
	"github.com/rehook/rehook/internal/engine/plain"
	"github.com/rehook/rehook/internal/finding"
	"github.com/rehook/rehook/internal/release"
)

var (
	finishedJob = &cause{
		Grade: finding.Harm, Effects: stuck, Symptom: immutable,
		Message: "The finished Job is still there. If it has changed, the apply fails. If not, it does not run again.",
		Remedy:  say("Give it a new name at each change."),
	}
	finishedJobWithTTL = &cause{
		Grade: finding.Risk, Effects: stuck, Symptom: immutable,
		Message: "Until its TTL has removed the finished Job, a change to it fails the apply.",
		Remedy:  say("Give it a new name at each change."),
	}
	createdOnce = &cause{
		Grade: finding.Harm, Message: "Flux creates it only once.", Remedy: say("Give it a new name at each change."),
	}
	earlierVersions = &cause{
		Rule: finding.RulePlainJobs, Grade: finding.Noted, Effects: left,
		Message: "Each version of it has a name of its own, so the earlier ones stay unless they are pruned.",
	}
	laterStage = &cause{
		Rule: finding.RuleMissingNeed, Grade: finding.Harm, Effects: stuck,
		Message: "It needs an object that is applied after it, so its pod never starts.",
	}
	noDeleteStep = &cause{
		Rule: finding.RuleNoDeleteHooks, Grade: finding.Harm, Effects: skipped,
		Message: "This engine has no step at deletion, so it does not run then.",
	}
)

// hooklessSimulator is Flux with one Kustomization for each stage, or a plain apply that prunes.
type hooklessSimulator struct {
	title string
	flux  bool
}

func (s hooklessSimulator) Title(argocd.Version) string { return s.title }

func (hooklessSimulator) HasHooks() bool { return false }

func (s hooklessSimulator) keeps(o *object) (whenDropped, atDeletion bool) {
	kept := s.flux && flux.IsKept(o) || !s.flux && plain.IsKept(o)
	return kept, kept
}

type hookless struct {
	*cluster
	isFlux bool
	groups []*group
}

// group is what the engine applies at once.
type group struct {
	engine.Stage
	objects []*object
}

func (s hooklessSimulator) play(c *cluster) error {
	h := &hookless{cluster: c, isFlux: s.flux}
	byName := map[string]*group{}
	for _, o := range c.applied.Objects() {
		stage, err := engine.StageOf(o)
		if err != nil {
			return err
		}
		if h.checkStage(o, stage); !s.flux {
			stage = engine.NewStage(engine.ReleasePhase, "", "")
		}
		if byName[stage.Name] == nil {
			byName[stage.Name] = &group{Stage: stage}
			h.groups = append(h.groups, byName[stage.Name])
		}
		byName[stage.Name].objects = append(byName[stage.Name].objects, o)
	}
	slices.SortStableFunc(h.groups, func(a, b *group) int { return cmp.Compare(a.Phase, b.Phase) })
	c.play(Install, h.applyAll)
	c.play(Upgrade, h.applyAll)
	c.play(Delete, h.delete)
	h.checkShortLived()
	h.checkNamespace()
	return nil
}

func (h *hookless) applyAll() {
	for _, g := range h.groups {
		var started []*object
		for _, o := range g.objects {
			if h.operation == Install {
				h.checkObject(o)
			}
			if isNew := h.apply(o); o.IsRunnable() && (isNew || h.operation == Upgrade && h.runsAgain(o)) {
				started = append(started, o)
			}
		}
		title := "apply"
		if g.Phase != engine.ReleasePhase {
			title = g.Phase.String()
		}
		h.record([]Side{Before, With, After}[g.Phase], title, started, len(g.objects)-len(started))
		if g.Phase == engine.PrePhase && h.behindRehook() {
			h.checkNeeds(started)
		}
		if h.isFlux && g.Phase == engine.ReleasePhase {
			h.awaitRelease(g)
		}
		h.noteWaitingJobs(slices.DeleteFunc(started, func(o *object) bool { return !h.waitsForWorkloads(o) }))
	}
}

// waitsForWorkloads reports whether the object's stage starts only once every workload is healthy.
func (h *hookless) waitsForWorkloads(o *object) bool {
	stage, _ := engine.StageOf(o) // play has read it
	return stage.Phase == engine.PostPhase && !stage.NoWait
}

// awaitRelease looks for a workload that needs a post hook, where the first of those waits for it.
func (h *hookless) awaitRelease(applied *group) {
	if next := slices.Index(h.groups, applied) + 1; next < len(h.groups) && !h.groups[next].NoWait {
		for _, o := range applied.objects {
			h.checkWaits(o)
		}
	}
}

func (h *hookless) jobRule() string {
	if h.isFlux {
		return finding.RuleFluxJobs
	}
	return finding.RulePlainJobs
}

// runsAgain plays the upgrade of a Job that exists.
func (h *hookless) runsAgain(o *object) bool {
	chart := h.original(o)
	changes := chart.Hook.Declared || argocd.HookOf(chart).Declared
	_, vanishes := h.applied.TTL(o)
	d := finishedJob.Of().Under(h.jobRule())
	switch {
	case o.Name == "", vanishes && !changes:
		return true
	case vanishes:
		h.report(o, finishedJobWithTTL.Of().Under(h.jobRule()))
		return true
	case h.isFlux && flux.IsCreatedOnce(o) && !o.HasAnnotation(release.AnnotationDigest):
		d = createdOnce.Of().Under(h.jobRule())
	case o.HasAnnotation(release.AnnotationDigest), h.isFlux && flux.IsForced(o):
		if !h.isFlux {
			h.reportAt(finding.Upgrade|finding.Delete, o, earlierVersions.Of())
		}
		return changes
	case changes:
		h.report(o, d)
	}
	h.leaveOut(o, d)
	return false
}

func (h *hookless) checkNeeds(started []*object) {
	for _, o := range started {
		if missing := h.missingNeed(o, map[*object]bool{}); missing != nil {
			h.report(o, h.unmetNeed(laterStage), missing)
		}
	}
}

func (h *hookless) delete() {
	h.skipDeleteHooks(release.Delete, noDeleteStep.Of())
	needed := h.neededByKept()
	h.record(With, "delete", nil, h.removeAll(func(o *object) bool {
		_, kept := h.Simulator.keeps(o)
		return !kept && !needed[o]
	}))
}

// neededByKept returns what kpt and Config Sync do not delete, since an object that they keep depends on it.
func (h *hookless) neededByKept() map[*object]bool {
	needed := map[*object]bool{}
	for open := h.applied.Select(func(o *object) bool {
		return !h.isFlux && plain.IsKept(o)
	}); len(open) > 0; open = open[1:] {
		for _, key := range open[0].Dependencies() {
			if o := h.applied.Resolve(key, release.Sync); o != nil && !needed[o] {
				needed[o], open = true, append(open, o)
			}
		}
	}
	return needed
}
