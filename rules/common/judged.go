package common

import (
	"github.com/rehook/rehook/internal/finding"
	"github.com/rehook/rehook/internal/hints"
	"github.com/rehook/rehook/internal/pass"
)

// judged holds the rules that change nothing and have no Run. They name and describe
// what comparing the engine with Helm finds.
var judged = asInspecting([]*pass.Rule{{
	ID: finding.RuleOneSided, Requires: []string{finding.RuleWaves},
	Action: "Warns of an install-only or upgrade-only hook that will run at every sync.",
	Reason: "Argo CD knows no difference between an install and an upgrade.",
	Remedy: "Check that it is safe to repeat. Otherwise use `--exact`, or `--lifecycle install` and then `upgrade`.",
}, {
	ID: finding.RuleHookOrder, Requires: []string{finding.RuleWaves},
	Action: "Warns where Jobs that Helm runs one at a time will run at once or in another order.",
	Reason: "Argo CD starts all hooks of a delete event together, and all hooks of a wave. An author's phase or wave may also differ from Helm's order.",
	Remedy: "If the order matters, use `--exact`.",
}, {
	ID: finding.RuleAuthorPhase, Requires: []string{finding.RuleWaves},
	Action: "Reports a Job whose `argocd.argoproj.io/hook` makes it run at other times than under Helm.",
	Reason: "rehook keeps an author's phase, since the author knows the chart. It is still a difference from Helm.",
	Remedy: "For Helm's timing, give it an `events` or `ordinary` override.",
}, {
	ID: finding.RuleMissingNeed, Requires: []string{finding.RuleOverride},
	Action: "Warns where an object needs another that was dropped, or that is not there when it runs.",
	Reason: "rehook does not move a hook that its author placed, and cannot copy a volume, a namespace or a Secret that a controller makes.",
	Remedy: "Give the hook an `events` override so that rehook may place it, or create what it needs outside this application.",
}, {
	ID: finding.RuleRecreatedData, Requires: []string{finding.RuleState},
	Action: "Reports data that every sync deletes, because an author's Argo CD phase keeps it a hook. An error where Helm writes it only at install.",
	Reason: "Argo CD deletes a hook, whatever its kind, before every sync.",
	Remedy: "Give the hook that has argocd.argoproj.io/hook an `events` override, so that rehook may place both.",
}, {
	ID:     finding.RuleHooksOnly,
	Action: "Warns of a release that has only hooks.",
	Reason: "Automated sync starts only for a tracked object that is out of sync.",
	Remedy: "Use `--exact`, or give a Job the override `run: on-change`.",
}, {
	ID:     finding.RuleHookChange,
	Action: "Notes a hook Job whose image no tracked object has.",
	Reason: "Argo CD does not compare hooks with git, so a change to one alone starts no automated sync.",
	Remedy: "Sync by hand after such a commit, or use `--exact`.",
}, {
	ID: finding.RuleUpgradeOnly, Requires: []string{finding.RuleTwoPhases},
	Action: "Warns of an upgrade-only hook that will also run at the first apply.",
	Reason: "The engine knows no difference between an install and an upgrade.",
	Remedy: "For a new cluster use `--lifecycle install` first, unless it is safe there.",
}, {
	ID: finding.RuleLastingHooks, Requires: []string{finding.RuleTwoPhases},
	Action: "Reports the hooks that Helm deletes after success, and that now stay as long as the release.",
	Reason: "The engine would create again whatever is deleted.",
	Remedy: "Check that they may stay. Otherwise `drop` the hook and its Job, and run them by hand.",
}, {
	ID: finding.RuleSingleStream, Requires: []string{finding.RuleStages},
	Action: "Warns that hooks lose their order when the output is one stream.",
	Reason: "One Flux Kustomization applies all its objects together.",
	Remedy: "Use `--output-dir`, which writes a Kustomization for each stage.",
}, {
	ID: finding.RuleNoWaiting, Requires: []string{finding.RuleStages},
	Action: "Warns that nothing waits for a hook to finish.",
	Reason: "kubectl applies a stream without waiting. kpt and Config Sync count a Job as done once it has started.",
	Remedy: "Check that they may overlap. Flux and Argo CD keep the order.",
}, {
	ID:     finding.RuleKubectlLimits,
	Action: "Warns of objects too large for a client-side apply, and of custom resources whose CRD is in the same stream.",
	Reason: "A client-side apply stores the whole object in an annotation, which may hold 256 KiB. kubectl also looks up every kind before it applies anything.",
	Remedy: "Use `kubectl apply --server-side`.",
}, {
	ID: finding.RuleVanishingSource, Standalone: true,
	Action: "Warns where an ApplicationSet's applications render from the git folder, or the branch, whose removal deletes them.",
	Reason: "Argo CD renders delete hooks from the source at the moment of deletion. If that is gone, they never run: Argo CD forgets them, or deletion hangs on the failed render.",
	Remedy: hints.VanishingSourceRemedy,
}, {
	ID: finding.RuleWorkflowHTTPHook, Standalone: true,
	Action: "Warns of a Workflow, WorkflowTemplate or CronWorkflow whose lifecycle hook runs an HTTP or plugin template.",
	Reason: "Such templates run in an agent pod, which older releases of Argo Workflows mishandle when the Workflow is stopped.",
	Remedy: hints.HTTPHookRemedy,
}, {
	ID:     finding.RuleLeftBehind,
	Action: "Notes what stays after deletion although Helm removes it.",
	Reason: "Argo CD never deletes a CRD with an application, and removes only those delete hooks that have a policy.",
	Remedy: "Delete it by hand.",
}, {
	ID: finding.RuleNotRendered, Standalone: true,
	Action: "Notes an Application, ApplicationSet or HelmRelease, whose chart is not in the input.",
	Reason: "Such an object only names a chart. Nothing can be said of hooks that were never rendered.",
	Remedy: "Run `helm rehook scan` on it.",
}, {
	ID: finding.RuleStuckApplication, Standalone: true,
	Action: "In `scan`, names what a live Application's sync or deletion hangs on.",
	Reason: "A sync that hangs keeps its old manifests, so no commit frees it.",
	Remedy: "Mend the cause, then run the commands that the finding prints.",
}})

func asInspecting(list []*pass.Rule) []*pass.Rule {
	for _, rule := range list {
		rule.Phase = pass.Inspect
	}
	return list
}
