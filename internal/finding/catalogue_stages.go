package finding

var stageEntries = []Entry{{
	ID: RuleStages,
	Summary: "The objects are sorted into Helm's order and marked with `rehook/stage`. " +
		"Each hook Job ends a stage, and what it needs joins that stage.",
	Reason: "An engine with no hooks can only apply one group of objects after another.",
	Remedy: Say("Make sure that the order does not matter."),
	Chart:  oneJob,
}, {
	ID:      RuleTwoPhases,
	Summary: "A Job that Helm runs both before and after the apply gets a copy, `NAME-pre`, for the first run.",
	Reason:  "With no hooks, one object runs once.",
}, {
	ID: RuleArgoPhases,
	Summary: "A hook that has only Argo CD's annotations is read as a Helm hook: its phase is the event, and its " +
		"wave the weight.",
	Reason: "To an engine with no hooks, a `PostDelete` or `SyncFail` Job is an object to create at once.",
	Remedy: Say("For another place, give it an `events` override."),
}, {
	ID:      RuleNoDeleteHooks,
	Summary: "Delete hooks and Argo CD's `SyncFail` hooks are dropped, even under `leave-alone`.",
	Reason:  "An engine with no hooks would run the uninstall Job at install, and has no step at deletion.",
	Remedy: Say("Apply the output of `rehook --event pre-delete` before you delete the release, and that of " +
		"`--event post-delete` after it."),
	Chart: "Render it only when a value asks for it, and let a finalizer or an owner reference clean up.",
}, {
	ID: RuleUpgradeOnly, ReportedFor: forStages,
	Summary: "rehook reports an upgrade-only hook that will also run at the first apply.",
	Reason:  "The engine knows no difference between an install and an upgrade.",
	Remedy:  Say("For a new cluster, start with %s.", InstallLifecycle),
	Chart:   repeatable,
}, {
	ID: RuleLastingHooks, ReportedFor: forStages,
	Summary: "rehook reports the hooks that Helm deletes after success, and that now stay as long as the release.",
	Reason:  "The engine would create again whatever is deleted.",
	Remedy:  Say("Check that it may stay. Otherwise `drop` it and its Job, and run them by hand."),
	Chart:   "Make it an ordinary object that is safe to keep.",
}, {
	ID: RuleLastingRights,
	Summary: "rehook stops if rights that Helm removes after the hooks would stay and are broad: `cluster-admin`, " +
		"wildcards, escalation, or a grant to the `default` account, a group or an aggregated role.",
	Reason: "Under Helm these rights exist for seconds. If they stay, anyone who can run a pod in the namespace can " +
		"use them.",
	Remedy: Say("Narrow the role, or `drop` the hooks and run them by hand. If the risk is fine, use %s.",
		Accept(RuleLastingRights)),
	Chart: narrower,
}, {
	ID:      RuleKeepVolumes,
	Summary: "Ordinary claims, volumes and namespaces are marked to be kept.",
	Reason: "Helm deletes them only when someone upgrades or uninstalls. An engine that prunes does so after any " +
		"wrong commit.",
	Remedy: Say("To have them pruned, use %s.", Disable(RuleKeepVolumes)),
}, {
	ID: RuleFluxJobs,
	Summary: "A hook Job gets `force: enabled` and a digest of the release, so that it runs again when the release " +
		"changes. An install-only Job is created once. TTLs are removed.",
	Reason: "Flux creates a vanished Job again at each reconcile, never repeats an unchanged one, and fails on a " +
		"changed one as immutable.",
	Remedy: Say("To run a Job again, delete it."),
}, {
	ID: RuleFluxData,
	Summary: "What Helm keeps gets `prune: disabled`, and install-only data gets `ssa: IfNotPresent`. " +
		"Hooks that hold no data get `force: enabled`.",
	Reason: "Flux knows nothing of Helm's policies. It would write each render's random password over the real one.",
	Remedy: Say("To change such an object, edit it in the cluster, or delete it so that Flux creates it again."),
}, {
	ID: RuleSingleStream, ReportedFor: forFlux,
	Summary: "rehook reports that hooks lose their order when the output is one stream.",
	Reason:  "One Flux Kustomization applies all its objects together.",
	Remedy:  Say("Use %s, which writes a Kustomization for each stage.", OutputDir),
	Chart:   noHooks,
}, {
	ID: RuleFluxNamespace, ReportedFor: forFlux,
	Summary: "rehook reports where objects with no namespace will land, unless `--namespace` says so.",
	Reason:  "Flux has no default namespace.",
	Remedy: Say("Give the release's namespace with %s. For a single stream, also set it in your own Kustomization.",
		Namespace),
}, {
	ID: RuleFluxName, ReportedFor: []string{"--output"},
	Summary: "rehook reports a folder whose Kustomizations have, or may have, the names of another release's. " +
		"It never fails a run.",
	Reason: "Each of the two releases would prune the other's objects.",
	Remedy: Say("Give one of the two another `--flux-name`."),
}, {
	ID: RulePlainJobs,
	Summary: "A Job's name ends in a digest, so that it runs again when the release or its own spec changes. " +
		"Roles and waiting containers follow the name. TTLs are removed.",
	Reason: "A Job cannot be changed, and a plain apply cannot replace one.",
	Remedy: Say("Prune or delete earlier versions. One that stays does not run again when a change is reverted."),
}, {
	ID: RulePlainData,
	Summary: "What Helm keeps is marked so that kpt and Config Sync keep it too. " +
		"rehook stops if an install-only Secret is seen to change between renders.",
	Reason: "kubectl reads none of these marks, and writes each render's random password over the real one.",
	Remedy: Say("Set the values yourself. Or apply the Secret once, and then `drop` it with an override."),
	Chart:  fromValues,
}, {
	ID: RuleDependsOn,
	Summary: "Each hook gets `config.kubernetes.io/depends-on` with what it needs and the hook before it. " +
		"A cluster-scoped object loses its namespace.",
	Reason: "kpt and Config Sync ignore the order of the stream.",
	Remedy: Say("Give the release's namespace with %s.", Namespace),
}, {
	ID: RuleNoWaiting, ReportedFor: forPlain,
	Summary: "rehook reports that nothing waits for a hook to finish.",
	Reason:  "kubectl applies a stream without waiting. kpt and Config Sync count a Job as done once it has started.",
	Remedy:  Say("Check that they may overlap. Flux and Argo CD keep the order."),
	Chart:   noHooks,
}, {
	ID: RuleKubectlLimits, ReportedFor: forPlain,
	Summary: "rehook reports objects that are too large for a client-side apply, and custom resources whose CRD is " +
		"in the same stream.",
	Reason: "A client-side apply stores the whole object in an annotation, which may hold 256 KiB. " +
		"kubectl also looks up every kind before it applies anything.",
	Remedy: Say("Use `kubectl apply --server-side`."),
	Chart:  "Keep each object under 256 KiB, and ship CRDs in a chart of their own.",
}}
