package predict

import (
	"slices"
	"strings"

	"github.com/rehook/rehook/internal/engine"
	"github.com/rehook/rehook/internal/engine/argocd"
	"github.com/rehook/rehook/internal/engine/plain"
	"github.com/rehook/rehook/internal/finding"
	"github.com/rehook/rehook/internal/hints"
	"github.com/rehook/rehook/internal/release"
)

var (
	nameless = &cause{
		Rule: finding.RuleStableName, Grade: finding.Harm, Effects: stuck,
		Message: "It has only generateName, which kustomize and `kubectl apply` refuse.",
	}
	reappliedJob = &cause{
		Grade: finding.Risk, Effects: extra, Title: neverRests,
		Message: "Once its TTL has removed it, each reconcile or apply runs it again.", Remedy: say("Remove the TTL."),
	}
	appliedOutOfTurn = &cause{
		Rule: finding.RuleNoDeleteHooks, Grade: finding.Differs, Effects: extra,
		Message: "It is applied with the release, although Helm creates it neither at install nor at upgrade.",
		Remedy:  say("Keep it out of what is applied."),
	}
	namesake = &cause{
		Rule: finding.RuleSharedIdentity, Grade: finding.Harm, Effects: stuck,
		Message: "An earlier object has its kind and name, so %s.", Remedy: say("Give each a name of its own."),
	}
	namespaceOnClusterKind = &cause{
		Rule: finding.RuleDependsOn, Grade: finding.Differs, Effects: stuck, Symptom: "has a non-empty namespace",
		Message: "It is cluster-scoped and names a namespace, so kpt and Config Sync refuse the whole release.",
		Remedy:  say("Remove its namespace."),
	}
	largeForKubectl = &cause{
		Rule: finding.RuleKubectlLimits, Grade: finding.Harm, Effects: stuck, Symptom: tooLong,
		Message: "It is too large for a client-side apply.",
	}
	kindInSameStream = &cause{
		Rule: finding.RuleKubectlLimits, Grade: finding.Differs, Effects: stuck, Symptom: "no matches for kind",
		Message: "Its CRD is in the same stream, so the first `kubectl apply` creates all else and fails on it.",
		Remedy:  say("Apply the stream a second time. kpt and Config Sync need no help."),
	}
	noWaiting = &cause{
		Rule: finding.RuleNoWaiting, Grade: finding.Differs, Effects: []string{finding.Order, finding.Timing},
		Message: "The hooks are created in Helm's order, but nothing waits for one to finish, and a failed one stops " +
			"nothing.",
	}
	singleStream = &cause{
		Rule: finding.RuleSingleStream, Grade: finding.Differs, Effects: []string{finding.Order, finding.Timing},
		Message: "In one Kustomization, the hooks start together with the release and with each other.",
	}
	lastingHook = &cause{
		Rule: finding.RuleLastingHooks, Grade: finding.Differs, Effects: left,
		Message: "Helm deletes it after the hooks have run. Here it stays as long as the release.",
	}
	lastingBinding = &cause{
		Rule: finding.RuleLastingHooks, Grade: finding.Differs, Effects: left,
		Message: "Helm removes %s after the hooks have run. Here these rights stand as long as the release.",
	}
	contextNamespace = &cause{
		Rule: finding.RuleMissingNamespace, Grade: finding.Differs, Title: "Objects may land in another namespace",
		Message: "Some objects have no namespace. Helm puts them into %s, and %s does not know that.",
	}
	unknownNamespace = &cause{
		Rule: finding.RuleFluxNamespace, Grade: finding.Differs, Title: "Objects may land in another namespace",
		Message: "Some objects have no namespace. In the folders that rehook writes, they land in %s.",
	}
)

// checkObject looks at an object that is about to be applied for the first time.
func (h *hookless) checkObject(o *object) {
	if o.Name == "" {
		h.report(o, nameless.Of())
	}
	if fields := hints.PastedFields(o); len(fields) > 0 && (h.isFlux || slices.Contains(fields, "selector")) {
		h.report(o, pastedFields.Of(strings.Join(fields, ", ")))
	}
	if !h.isFlux {
		h.checkKubectlLimits(o)
	}
	if h.exists(o) && o.Name != "" {
		h.report(o, h.namesake(o))
	}
	if _, vanishes := h.applied.TTL(o); vanishes {
		h.report(o, reappliedJob.Of().Under(h.jobRule()))
	}
	if o.Hook.Declared && !o.Hook.Events.Has(release.Sync) && !o.IsRunnable() && !o.IsPassive() {
		h.report(o, appliedOutOfTurn.Of())
	}
	switch phases := argocd.HookOf(o).Phases; {
	case !o.IsRunnable() || h.original(o).Hook.Declared:
	case phases.Only(release.Delete | release.Failure):
		h.report(o, wrongEvent.Of(argocd.PhaseNames(phases)).Under(finding.RuleNoDeleteHooks).As(finding.Harm))
	case phases == 0 && argocd.HookOf(h.original(o)).Phases != 0:
		h.reportAt(finding.Syncs, o, enginesOwnHook.Of().Under(finding.RuleArgoPhases))
	}
}

func (h *hookless) namesake(o *object) difference {
	switch {
	case h.isFlux:
		return namesake.Of("kustomize refuses the stream")
	case o.IsRunnable():
		return namesake.Of("kubectl fails on it as immutable, and kpt runs only one").As(finding.Risk)
	}
	d := namesake.Of("this one overwrites it")
	if d.Effects = lost; !o.HoldsData() {
		d.Grade = finding.Differs
	}
	return d
}

func (h *hookless) checkKubectlLimits(o *object) {
	if h.applied.IsClusterScoped(o) && o.Get("metadata", "namespace") != nil {
		h.report(o, namespaceOnClusterKind.Of())
	}
	if o.LargerThan(plain.MaxClientSideBytes) {
		h.reportAt(finding.Syncs, o, largeForKubectl.Of())
	}
	if o.IsCustom() && h.applied.Definition(o) != nil {
		h.report(o, kindInSameStream.Of())
	}
}

// checkStage says what is lost of a hook's stage where rehook's output is applied as one stream.
func (h *hookless) checkStage(o *object, stage engine.Stage) {
	switch {
	case stage.Phase == engine.ReleasePhase || o.IsPassive() || !h.behindRehook():
	case h.isFlux:
		h.reportAt(finding.Syncs, o, singleStream.Of())
	default:
		h.reportAt(finding.Syncs, o, noWaiting.Of())
	}
}

// checkNamespace says where the objects land that name no namespace.
func (h *hookless) checkNamespace() {
	isInFolder := h.isFlux && slices.Contains(h.Disabled, finding.RuleSingleStream)
	switch {
	case !slices.ContainsFunc(h.applied.Objects(), h.applied.LacksNamespace), h.NamespaceGiven && isInFolder:
	case h.NamespaceGiven:
		h.reportAt(finding.Syncs, nil, contextNamespace.Of(h.applied.Namespace, h.engineName()))
	case !h.isFlux || !h.behindRehook():
	case h.applied.Namespace == "":
		h.reportAt(finding.Syncs, nil, unknownNamespace.Of("default, since nothing tells the release's"))
	default:
		h.reportAt(finding.Syncs, nil,
			unknownNamespace.Of(h.applied.Namespace+", which the chart names elsewhere").As(finding.Noted))
	}
}

// checkShortLived finds the hooks that Helm deletes after success. An engine would only create them again.
func (h *hookless) checkShortLived() {
	isShortLived := func(o *object) bool {
		return o != nil && o.Hook.Events.Has(release.Sync) && o.Hook.Policies.Has(release.Succeeded) && !o.IsCRD()
	}
	for _, applied := range h.applied.Objects() {
		o := h.original(applied)
		d := lastingHook.Of()
		switch {
		case o.IsBinding() && isShortLived(o):
			d = lastingBinding.Of("this binding")
		case o.IsBinding() && isShortLived(h.chart.Resolve(o.Role(), o.Hook.Events)):
			d = lastingBinding.Of("the role that it grants")
		case !isShortLived(o) || o.IsRunnable() || o.IsAccount() || o.IsRole():
			continue
		case o.Is("", "ConfigMap"):
			d.Grade = finding.Noted
		}
		h.reportAt(finding.Syncs, applied, d)
	}
}
