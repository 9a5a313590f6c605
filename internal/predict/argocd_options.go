package predict

import (
	"github.com/rehook/rehook/internal/engine/argocd"
	"github.com/rehook/rehook/internal/finding"
	"github.com/rehook/rehook/internal/yaml"
)

const withoutReplace = "Remove `Replace=true` from the Application's sync options. " +
	"An object that needs it can have it as an annotation."

var (
	replacedClaim = &cause{
		Rule: finding.RuleReplace, Grade: finding.Harm, Effects: stuck, OnlyWith: argocd.Replace,
		Message: "With `Replace=true`, each sync replaces it. Kubernetes refuses that once the claim is bound.",
		Remedy:  say(withoutReplace), Symptom: "spec is immutable",
	}
	replacedJob = &cause{
		Rule: finding.RuleReplace, Grade: finding.Harm, Effects: stuck, OnlyWith: argocd.Replace,
		Message: "With `Replace=true`, each sync replaces it. Kubernetes refuses that while the Job exists.",
		Remedy:  say(withoutReplace), Symptom: immutable,
	}
	replacedData = &cause{
		Rule: finding.RuleReplace, Grade: finding.Harm, Effects: lost, OnlyWith: argocd.Replace,
		Message: "The chart leaves it empty. With `Replace=true`, each sync removes what has been written to it.",
		Remedy:  say(withoutReplace),
	}
	refusedJobChange = &cause{
		Rule: finding.RuleOrdinaryJobTTL, Grade: finding.Risk, Effects: stuck, OnlyWith: finding.ServerSideDiff,
		Message: "It stays once it has finished. Server-side diff, which `ServerSideApply=true` turns on, " +
			"refuses any change to its pod as immutable, and then no sync starts.",
		Remedy:  say("If the Application has either option, turn server-side diff off."),
		Symptom: "error calculating server side diff",
	}
)

// checkSyncOptions finds the tracked objects that do not bear the Application's way of comparing or applying.
func (a *argoCD) checkSyncOptions() {
	replaces := a.Application != nil && a.Application.has(argocd.Replace)
	for _, o := range a.objects {
		if a.readings[o].Hook || a.readings[o].Skip {
			continue
		}
		original, isForced := a.original(o), argocd.HasSyncOption(o, argocd.Force)
		switch {
		case o.IsJob() && isForced && original.HasTTL() && !o.HasTTL():
			noDryRun := finding.Settings{CompareOptions: []string{argocd.NoServerSideDiff}}
			a.reportAt(finding.Upgrade, o, refusedJobChange.Of().With(noDryRun))
		case !replaces || isForced:
		case o.IsClaim() && yaml.Text(o.Get("spec", "volumeName")) == "":
			a.reportAt(finding.Upgrade, o, replacedClaim.Of())
		case o.IsJob() && !o.HasTTL():
			a.reportAt(finding.Upgrade, o, replacedJob.Of())
		case o.IsConfig() && original.Hook.Declared && isEmpty(o):
			a.reportAt(finding.Upgrade, o, replacedData.Of())
		}
	}
}

func isEmpty(config *object) bool {
	for range config.Values() {
		return false
	}
	return true
}
