package finding

var helmEntries = []Entry{{
	ID:      RuleBeforeHookCreation,
	Summary: "A hook's delete policy gains `before-hook-creation`, unless the hook holds data that Helm keeps.",
	Reason:  "Without it, a hook that a failed run left behind makes the next run fail.",
	Remedy:  Say("Add `before-hook-creation` to its delete policy."),
	Chart:   "Add `before-hook-creation` to its delete policy.",
}, {
	ID: RulePostDeleteRBAC,
	Summary: "A post-delete Job gets its own account, bindings and roles, as Helm hooks. " +
		"An account with a cloud identity is left as it is.",
	Reason: "By then the shared ones are gone.",
	Remedy: Say("Make what it needs a hook of the same event, with a lower weight."),
	Chart:  ownNeeds,
}, {
	ID: RuleHelmTwins,
	Summary: "A hook with the kind and name of another object is renamed to `NAME-hook`, unless that would change " +
		"what Helm does.",
	Reason: "Kustomize refuses two objects of one name, and a HelmRelease sends every chart through it.",
	Remedy: Say("`drop` one of the two. If one is a hook, a HelmRelease can instead set `postRenderStrategy: " +
		"nohooks`."),
}, {
	ID:      RuleHelmJobTTL,
	Summary: "An ordinary Job's `ttlSecondsAfterFinished` is raised to ten minutes, or to `--min-ttl`.",
	Reason: "A HelmRelease and Fleet wait for the release's objects. If a Job has vanished by then, the wait can " +
		"time out.",
	Remedy: Say("Keep %s above Helm's timeout. An upgrade that changes the Job fails until the TTL has removed it.",
		MinTTL),
}, {
	ID: RuleHelmWebhook, ReportedFor: []string{"helm"},
	Summary: "rehook reports a webhook configuration that is a hook and outlives the release.",
	Reason: "Helm never removes such a hook. With its server gone, a webhook that fails closed refuses every " +
		"request that it matches.",
	Remedy: Say("Delete it before you uninstall. If it matches none of the release's own objects, the override " +
		"`ordinary: true` has Helm manage it; an installed release needs Helm's take-ownership setting for that."),
}, {
	ID: RulePatches, ReportedFor: []string{"--patches"},
	Summary: "rehook reports the changes that a HelmRelease's patches cannot express.",
	Reason: "A patch can change or drop an object but cannot add one, and kustomize must first accept the chart " +
		"as it is.",
	Remedy: Say("Change the chart, or commit the output of `--engine helm` as a chart of your own."),
}}

var optionEntries = []Entry{{
	ID: RuleOverride,
	Summary: "The config's overrides and the `rehook/` annotations are applied. An override that matches nothing is " +
		"reported.",
	Reason: "You can steer single objects without forking a chart.",
	Remedy: Say("Correct the override's `match`, or remove it."),
}, {
	ID: RuleOnChange,
	Summary: "A Job with the override `run: on-change` becomes a tracked object whose name ends in a digest of " +
		"itself and of what it reads.",
	Reason: "A new name is a new Job, which runs once. A Job that keeps its name either runs at every sync or fails " +
		"as immutable.",
	Remedy: Say("Turn on pruning, which removes the Job of the version before."),
}, {
	ID: RuleLifecycle,
	Summary: "With `--lifecycle install` or `upgrade`, the hooks of the other operation are dropped. " +
		"Tracked objects stay, so switching prunes nothing.",
	Reason: "An engine cannot tell an install from an upgrade, but you can.",
	Remedy: Say("Switch to %s after the first sync.", UpgradeLifecycle),
	Chart:  repeatable,
}, {
	ID: RuleNoHooks,
	Summary: "With `--no-hooks`, every hook is dropped that no override leaves alone, and what the other objects " +
		"then lack is reported.",
	Reason: "Charts also use hooks to create accounts, rights, Secrets and CRDs that their workloads need.",
	Remedy: Say("Keep what is needed with the override `ordinary: true`, or create it outside this release."),
}, {
	ID: RuleOnlyEvent,
	Summary: "With `--event`, the output is that event's objects, with copies of what they need. " +
		"What Helm would keep gets the label `rehook/keep`.",
	Reason: "No engine runs tests or rollback hooks, and not every engine runs delete hooks.",
	Remedy: Say("Apply the output with `kubectl apply -f`, wait for the Jobs, and remove it with `kubectl delete -l " +
		"'!rehook/keep' -f`."),
}, {
	ID: RuleHelperOptions,
	Summary: "The helper Jobs get your labels, annotations, resources and patches. " +
		"On OpenShift they lose their user ID.",
	Reason: "Admission policies refuse objects that lack what they demand, and OpenShift refuses a fixed user ID.",
}, {
	ID: RuleNotRendered, ReportedFor: forAll,
	Summary: "rehook reports an Application, ApplicationSet or HelmRelease whose chart is not in the input.",
	Reason:  "Nothing can be said of hooks that were never rendered.",
	Remedy:  Say("Run `helm rehook scan` on it."),
}, {
	ID: RuleSecretInFile, ReportedFor: []string{"--output"},
	Summary: "rehook reports that the values of Secrets are written to a file. It never fails a run.",
	Reason:  "Whoever can read the file, or the repository that it is committed to, can read them.",
	Remedy:  Say("Encrypt the files before you commit them, or keep these Secrets out of the chart."),
}}
