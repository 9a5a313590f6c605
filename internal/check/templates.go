package check

import (
	"cmp"

	"github.com/rehook/rehook/internal/finding"
)

const (
	repeatable = "Make it a hook of both install and upgrade, and let it exit with 0 where there is nothing to do."
	oneJob     = "Do these steps in one Job, as init containers in their order."
	noHooks    = "Make it an ordinary Job whose name ends in a checksum of its spec, and let what needs its result wait in an init container."
	ownNeeds   = "Give it its own account, rights, Secrets and ConfigMaps, with the same `helm.sh/hook` and a lower `helm.sh/hook-weight`."
	ordinary   = "Remove its hook annotations, and add `helm.sh/resource-policy: keep`."
	onlyAJob   = "Let the delete hook be a Job, and make what it needs ordinary objects with `helm.sh/resource-policy: keep`."
	fromValues = "Take the value from `values.yaml`, or the name of an existing Secret."
	narrower   = "Bind a narrow Role to the hook's own ServiceAccount."
)

// templateChanges holds, by rule, what a chart's author can do so that the finding never comes up.
// For any other rule the remedy is already such a change, or the cause is not in the chart.
var templateChanges = map[string]string{
	finding.RuleAuthorPhase:           "Remove its argocd.argoproj.io annotations, or make them say what Helm's do.",
	finding.RuleBlockingDeleteHook:    onlyAJob,
	finding.RuleChangingValue:         fromValues,
	finding.RuleCloudIdentity:         "Give the hook a ServiceAccount with a name of its own.",
	finding.RuleDeleteNeeds:           "Give each delete event its own objects, with names of their own and that one event in `helm.sh/hook`.",
	finding.RuleFilledData:            "Leave the keys that a pod writes out of the template, or let the pod create the object.",
	finding.RuleGeneratedSecret:       fromValues,
	finding.RuleHookChange:            "Put a checksum of the hook's template into an annotation of an ordinary object.",
	finding.RuleHookOrder:             oneJob,
	finding.RuleHooksOnly:             "Add an ordinary ConfigMap that holds a checksum of the hooks' templates.",
	finding.RuleKeepData:              "Add `argocd.argoproj.io/sync-options: Prune=false,Delete=false` and `argocd.argoproj.io/compare-options: IgnoreExtraneous`, or your engine's mark for what it must keep.",
	finding.RuleKubectlLimits:         "Keep each object under 256 KiB, and ship CRDs in a chart of their own.",
	finding.RuleLargeObject:           "Add `argocd.argoproj.io/sync-options: ServerSideApply=true`.",
	finding.RuleLastingHooks:          "Make it an ordinary object that is safe to keep.",
	finding.RuleLastingRights:         narrower,
	finding.RulePreserveUnknownFields: "Remove `preserveUnknownFields: false`, which is the default.",
	finding.RuleLeftBehind:            "Give a delete hook the policy `hook-succeeded`. Put a CRD into crds/, which Helm keeps too.",
	finding.RuleLifecycle:             repeatable,
	finding.RuleLookup:                fromValues,
	finding.RuleMissingNeed:           ownNeeds,
	finding.RuleNeeds:                 ownNeeds,
	finding.RuleNeverRuns:             "Render it only when a value asks for it.",
	finding.RuleNoDeleteHooks:         "Render it only when a value asks for it, and let a finalizer or an owner reference clean up.",
	finding.RuleNoPreDelete:           "Make it a post-delete hook, or let a finalizer do the work.",
	finding.RuleNoWaiting:             noHooks,
	finding.RuleOneSided:              repeatable,
	finding.RuleOrdinaryJobTTL:        "Remove `ttlSecondsAfterFinished` and end its name in a checksum of its spec, or make the Job a hook.",
	finding.RulePostHooks:             "Add `argocd.argoproj.io/hook: Sync` to the Job, and make what a workload uses an ordinary object.",
	finding.RuleRecreatedData:         ordinary,
	finding.RuleSidecars:              "Add the mesh's opt-out, such as the label `sidecar.istio.io/inject: \"false\"`, to the hook's pod.",
	finding.RuleSingleStream:          noHooks,
	finding.RuleStages:                oneJob,
	finding.RuleStandingRights:        narrower,
	finding.RuleState:                 ordinary,
	finding.RuleTTL:                   "Remove `ttlSecondsAfterFinished`, and use the delete policy `before-hook-creation,hook-succeeded`.",
	finding.RuleUpgradeOnly:           repeatable,
}

func addTemplateChanges(findings []finding.Finding) {
	for i := range findings {
		f := &findings[i]
		switch {
		case f.Object.Kind == "" || f.Rule == finding.RuleNotRendered || f.Rule == finding.RuleOverride:
		case len(f.Steps)+len(f.Effects) > 0:
			f.TemplateChange = cmp.Or(f.TemplateChange, templateChanges[f.Rule], f.Remedy)
		case f.Severity != finding.Note:
			f.TemplateChange = templateChanges[f.Rule]
		}
	}
}
