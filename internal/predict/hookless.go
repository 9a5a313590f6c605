package predict

import (
	"cmp"
	"slices"
	"strings"

	"github.com/rehook/rehook/internal/release"
	"github.com/rehook/rehook/internal/rules"
)

// hookless is Flux with one Kustomization for each stage, or a plain apply that prunes.
type hookless struct {
	*cluster
	flux   bool
	groups []*group
}

// group is what the engine applies at once.
type group struct {
	release.Stage
	objects []*object
}

func playHookless(c *cluster, flux bool) error {
	h := &hookless{cluster: c, flux: flux}
	byName := map[string]*group{}
	for _, o := range c.applied.Objects() {
		stage, err := o.Stage()
		if err != nil {
			return err
		}
		if !flux {
			stage = release.NewStage(release.ReleasePhase, "", "")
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
	return nil
}

func (h *hookless) applyAll() {
	for _, g := range h.groups {
		var started []*object
		for _, o := range g.objects {
			if h.stage == Install {
				h.checkObject(o)
			}
			if isNew := h.apply(o); o.IsRunnable() && (isNew || h.stage == Upgrade && h.runsAgain(o)) {
				started = append(started, o)
			}
		}
		title := "apply"
		if g.Phase != release.ReleasePhase {
			title = g.Phase.String()
		}
		h.record([]Side{Before, With, After}[g.Phase], title, started, len(g.objects)-len(started))
		if g.Phase == release.PrePhase && h.applied != h.chart.Release {
			h.checkNeeds(started)
		}
	}
}

func (h *hookless) jobRule() *rules.Rule {
	if h.flux {
		return rules.FluxJobs
	}
	return rules.PlainJobs
}

// runsAgain plays the upgrade of a Job that exists.
func (h *hookless) runsAgain(o *object) bool {
	chart := h.original(o)
	changes := chart.Helm.Declared || chart.Argo().Declared
	_, vanishes := h.applied.TTL(o)
	p := Problem{
		Rule: h.jobRule().ID, Severity: rules.Error, Effect: rules.Stuck, Object: o, Symptom: immutable,
		Message: "The finished one is still there. Changed, it fails the apply; unchanged, it does not run again.",
		Remedy:  "Give it a new name at each change.",
	}
	switch {
	case vanishes || o.Name == "":
		return true
	case h.flux && o.IsCreatedOnce():
		p.Message = "It is created only once."
	case o.HasAnnotation(release.AnnotationDigest), h.flux && strings.EqualFold(o.Annotation(release.FluxForce), "enabled"):
		return changes
	case changes:
		h.report(p)
	}
	h.leaveOut(o, p)
	return false
}

func (h *hookless) checkObject(o *object) {
	p := Problem{Severity: rules.Error, Effect: rules.Stuck, Object: o}
	report := func(rule *rules.Rule, message, remedy string) {
		p.Rule, p.Message, p.Remedy = rule.ID, message, remedy
		h.report(p)
	}
	if o.Name == "" {
		report(rules.StableName, "It has only generateName, which kustomize and `kubectl apply` refuse.", "Give it a name.")
	}
	if fields := rules.PastedFields(o); len(fields) > 0 && (h.flux || slices.Contains(fields, "selector")) {
		report(rules.ServerFields, "It has fields that only the API server may set ("+strings.Join(fields, ", ")+"), so it cannot be created.", rules.ServerFields.Remedy)
	}
	if !h.flux && rules.TooLargeToApply(o) {
		report(rules.KubectlLimits, "It is too large for a client-side apply.", rules.KubectlLimits.Remedy)
	}
	if h.exists(o) && o.Name != "" {
		outcome := "kustomize refuses the stream."
		if !h.flux {
			p.Effect, outcome = rules.Lost, "this one overwrites it."
		}
		report(rules.SharedIdentity, "An earlier object has its kind and name, so "+outcome, "Give each a name of its own.")
	}
	if _, vanishes := h.applied.TTL(o); vanishes {
		p.Severity, p.Effect = rules.Warning, rules.Extra
		report(h.jobRule(), "Once its TTL has removed it, each reconcile or apply runs it again.", "Remove the TTL.")
	}
	if o.Helm.Declared && !o.Helm.Events.Has(release.Sync) && !o.IsRunnable() && !o.IsPassive() {
		p.Severity, p.Effect = rules.Warning, rules.Extra
		report(rules.NoDeleteHooks, "It is applied with the release, although Helm creates it neither at install nor at upgrade.", "Keep it out of what is applied.")
	}
	if phases := o.Argo().Phases; !o.Helm.Declared && o.IsRunnable() && phases.Only(release.Delete|release.Failure) {
		p.Severity, p.Effect = rules.Error, rules.Extra
		report(rules.NoDeleteHooks, "It runs as soon as it is applied, but is meant only for "+release.PhaseNames(phases)+".", "Keep it out of what is applied.")
	}
}

func (h *hookless) checkNeeds(started []*object) {
	for _, o := range started {
		if missing := h.missingNeed(o, map[*object]bool{}); missing != nil {
			h.report(Problem{
				Rule: rules.MissingNeed.ID, Severity: rules.Error, Effect: rules.Stuck, Object: o, Related: []*object{missing},
				Message: "It needs an object of a later stage, so its pod never starts.", Remedy: rules.MissingNeed.Remedy,
			})
		}
	}
}

func (h *hookless) delete() {
	for _, o := range h.chart.Timeline(release.Delete) {
		h.leaveOut(o, Problem{
			Rule: rules.NoDeleteHooks.ID, Severity: rules.Error, Remedy: rules.NoDeleteHooks.Remedy,
			Message: "This engine has no step at deletion, so it does not run then.",
		})
	}
	isKept := isKeptByKpt
	if h.flux {
		isKept = isKeptByFlux
	}
	h.record(With, "delete", nil, h.removeAll(func(o *object) bool { return !isKept(o) }))
}

func isKeptByFlux(o *object) bool {
	return strings.EqualFold(o.Annotation(release.FluxPrune), "disabled")
}

func isKeptByKpt(o *object) bool {
	return o.Annotation("cli-utils.sigs.k8s.io/on-remove") == "keep" || o.Annotation("client.lifecycle.config.k8s.io/deletion") == "detach"
}
