package predict

import (
	"slices"

	"github.com/rehook/rehook/internal/engine"
	"github.com/rehook/rehook/internal/engine/argocd"
	"github.com/rehook/rehook/internal/engine/plain"
	"github.com/rehook/rehook/internal/finding"
	"github.com/rehook/rehook/internal/hints"
	"github.com/rehook/rehook/internal/release"
)

// checkObject looks at an object that is about to be applied for the first time.
func (h *hookless) checkObject(o *object) {
	const keepOut = "Keep it out of what is applied."
	if o.Name == "" {
		h.report(o, harm(finding.RuleStableName, finding.Stuck, "It has only generateName, which kustomize and `kubectl apply` refuse.", "Give it a name."))
	}
	if fields := hints.PastedFields(o); len(fields) > 0 && (h.isFlux || slices.Contains(fields, "selector")) {
		h.report(o, pastedFields(fields, ""))
	}
	if !h.isFlux {
		h.checkKubectlLimits(o)
	}
	if h.exists(o) && o.Name != "" {
		h.report(o, h.namesake(o))
	}
	if _, vanishes := h.applied.TTL(o); vanishes {
		h.report(o, difference(h.jobRule(), finding.Extra, "Once its TTL has removed it, each reconcile or apply runs it again.", "Remove the TTL."))
	}
	if o.Hook.Declared && !o.Hook.Events.Has(release.Sync) && !o.IsRunnable() && !o.IsPassive() {
		h.report(o, difference(finding.RuleNoDeleteHooks, finding.Extra, "It is applied with the release, although Helm creates it neither at install nor at upgrade.", keepOut))
	}
	if phases := argocd.HookOf(o).Phases; !o.Hook.Declared && o.IsRunnable() && phases.Only(release.Delete|release.Failure) {
		h.report(o, harm(finding.RuleNoDeleteHooks, finding.Extra, "It runs as soon as it is applied, but is meant only for "+argocd.PhaseNames(phases)+".", keepOut))
	}
}

func (h *hookless) namesake(o *object) finding.Finding {
	const cause, remedy = "An earlier object has its kind and name, so ", "Give each a name of its own."
	switch {
	case h.isFlux:
		return harm(finding.RuleSharedIdentity, finding.Stuck, cause+"kustomize refuses the stream.", remedy)
	case o.IsRunnable():
		return difference(finding.RuleSharedIdentity, finding.Stuck, cause+"kubectl fails on it as immutable, and kpt runs only one.", remedy)
	case o.HoldsData():
		return harm(finding.RuleSharedIdentity, finding.Lost, cause+"this one overwrites it.", remedy)
	}
	return difference(finding.RuleSharedIdentity, finding.Lost, cause+"this one overwrites it.", remedy)
}

func (h *hookless) checkKubectlLimits(o *object) {
	if h.applied.IsClusterScoped(o) && o.Get("metadata", "namespace") != nil {
		h.report(o, showsAs("has a non-empty namespace", difference(finding.RuleDependsOn, finding.Stuck,
			"It is cluster-scoped and names a namespace, so kpt and Config Sync refuse the whole release.", "Remove its namespace.")))
	}
	if o.LargerThan(plain.MaxClientSideBytes) {
		h.reportAt(syncs, o, showsAs(tooLong, harm(finding.RuleKubectlLimits, finding.Stuck, "It is too large for a client-side apply.", "Use `kubectl apply --server-side`.")))
	}
	if o.IsCustom() && h.applied.Definition(o) != nil {
		h.report(o, showsAs("no matches for kind", difference(finding.RuleKubectlLimits, finding.Stuck,
			"Its CRD is in the same stream, so the first `kubectl apply` creates all else and fails on it.", "Apply the stream a second time. kpt and Config Sync need no help.")))
	}
}

// checkStage says what is lost of a hook's stage where rehook's output is applied as one stream.
func (h *hookless) checkStage(o *object, stage engine.Stage) {
	if stage.Phase == engine.ReleasePhase || o.IsPassive() || !h.behindRehook() {
		return
	}
	f := difference(finding.RuleNoWaiting, finding.Order, "The hooks are created in Helm's order, but nothing waits for one to finish, and a failed one stops nothing.",
		"Check that they may overlap. Flux and Argo CD keep the order.")
	if h.isFlux {
		f = difference(finding.RuleSingleStream, finding.Order, "In one Kustomization, the hooks start together with the release and with each other.",
			"Use `--output-dir`, which writes a Kustomization for each stage.")
	}
	f.Effects = append(f.Effects, finding.Timing)
	h.reportAt(syncs, o, f)
}

// checkShortLived finds the hooks that Helm deletes after success. An engine would only create them again.
func (h *hookless) checkShortLived() {
	isShortLived := func(o *object) bool {
		return o != nil && o.Hook.Events.Has(release.Sync) && o.Hook.Policies.Has(release.Succeeded) && !o.IsCRD()
	}
	for _, applied := range h.applied.Objects() {
		o := h.original(applied)
		f := difference(finding.RuleLastingHooks, finding.Left, "Helm deletes it after the hooks have run. Here it stays as long as the release.",
			"Check that it may stay. Otherwise `drop` it and its Job, and run them by hand.")
		switch {
		case o.IsBinding() && isShortLived(o):
			f.Message = "Helm removes these rights after the hooks have run. Here they stand as long as the release."
		case o.IsBinding() && isShortLived(h.chart.Resolve(o.Role(), o.Hook.Events)):
			f.Message = "Helm removes the role that it grants after the hooks have run. Here these rights stand as long as the release."
		case !isShortLived(o) || o.IsRunnable() || o.IsAccount() || o.IsRole():
			continue
		case o.Is("", "ConfigMap"):
			f.Severity = finding.Note
		}
		h.reportAt(syncs, applied, f)
	}
}
