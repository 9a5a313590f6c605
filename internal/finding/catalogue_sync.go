package finding

var syncEntries = []Entry{{
	ID: RuleNeeds,
	Summary: "If a pre hook needs ordinary objects, such as its account or a Secret, the pre hooks move into `Sync` " +
		"waves below all others, and those objects move up to their first user.",
	Reason: "PreSync comes before every ordinary object, so at the first sync the hook would wait for ever.",
	Remedy: Say("Make what it needs a hook of an earlier wave, or run it later."),
	Chart:  ownNeeds,
	Example: `
 kind: ServiceAccount
+    argocd.argoproj.io/sync-wave: "-3"
 kind: Job
-    helm.sh/hook: pre-upgrade
+    argocd.argoproj.io/hook: Sync
+    argocd.argoproj.io/sync-wave: "-2"
`,
}, {
	ID: RuleMissingNeed, ReportedFor: forAll,
	Summary: "rehook reports an object that needs another which was dropped, or which is not there when it runs.",
	Reason: "rehook does not move a hook that its author placed, and cannot copy a volume, a namespace or a Secret " +
		"that a controller makes.",
	Remedy: Say("Give the hook an `events` override so that rehook may place it, or create what it needs outside " +
		"this application."),
	Chart: ownNeeds,
}, {
	ID: RulePostHooks,
	Summary: "Post hooks run in the workloads' wave if a workload may need them. A database that they talk to stays " +
		"a wave ahead.",
	Reason: "PostSync starts only once every workload is healthy, so it deadlocks with a workload that waits for a " +
		"post hook. Helm does not wait.",
	Remedy: Say("If no workload needs these hooks, use %s.", Wait),
	Chart:  "Add `argocd.argoproj.io/hook: Sync` to the Job, and make what a workload uses an ordinary object.",
	Example: `
 kind: Job
-    helm.sh/hook: post-install,post-upgrade
+    argocd.argoproj.io/hook: Sync
`,
}, {
	ID: RuleWaves,
	Summary: "Each hook Job gets a phase and a wave of its own, in Helm's order. " +
		"Its account, Secrets and ConfigMaps come a wave before it. " +
		"A claim shares the wave of its first user, and one that no pod uses comes last. " +
		"Objects that may share a generated value stay in one wave. " +
		"If they are all Secrets or ConfigMaps, that wave is not the last. Otherwise the chart's CRDs come before it.",
	Reason: "Helm runs hooks one at a time, by weight and then by name. Argo CD runs a whole wave at once, and " +
		"waits for a claim that may bind only once a pod uses it. It reports a failed apply only when the " +
		"wave's Jobs have ended. It renders again between waves whenever the cluster gains a CRD. " +
		"Until its cache shows a Secret of the last wave, a new render replaces that Secret.",
	Remedy: Say("To keep a wave of your own, also give the object `argocd.argoproj.io/hook`."),
	Chart:  "Give the claim the wave of the first pod that uses it.",
}, {
	ID: RuleTTL,
	Summary: "A hook Job's `ttlSecondsAfterFinished` is raised to ten minutes, or to `--min-ttl`. " +
		"A delete hook loses it.",
	Reason: "If the Job vanishes before Argo CD sees it finish, the sync waits for ever. " +
		"A delete hook is created again, without end.",
	Remedy: Say("Remove the TTL, and let a delete policy clean up."),
	Chart:  "Remove `ttlSecondsAfterFinished`, and use the delete policy `before-hook-creation,hook-succeeded`.",
	Example: `
 kind: Job
-  ttlSecondsAfterFinished: 0
+  ttlSecondsAfterFinished: 600
`,
}, {
	ID: RuleDeletePolicy,
	Summary: "Jobs, Pods and RBAC get `BeforeHookCreation`, and as delete hooks `HookSucceeded`. " +
		"For Argo CD 3.0 to 3.3, a finished Job stays until the next sync.",
	Reason: "A Job that is still there fails the next sync as immutable, or counts as done. " +
		"Argo CD 3.0 to 3.3 can leave its finalizer on a Job that it deletes right after success.",
	Remedy: Say("Add `before-hook-creation` to its delete policy."),
	Chart:  "Add `before-hook-creation` to its delete policy.",
}, {
	ID: RuleSharedIdentity,
	Summary: "A hook with the kind and name of another object is renamed to `NAME-hook`. " +
		"Of two ordinary objects, the later is kept.",
	Reason: "Helm creates the two one after the other. An engine sees one object, and cleaning up the hook deletes " +
		"the other.",
	Remedy: Say("Give each a name of its own."),
	Chart:  "Give each a name of its own.",
}, {
	ID:      RuleStableName,
	Summary: "A hook with `generateName` gets a name that is the same at every render.",
	Reason: "kustomize, `kubectl apply` and Argo CD's delete hooks refuse an object with no name, and generated " +
		"names pile up.",
	Remedy: Say("Give it a name."),
	Chart:  "Give it a name.",
}, {
	ID: RuleServerFields,
	Summary: "A hook loses the fields that only the API server may set, such as `uid`, `resourceVersion`, `status` " +
		"and a Job's generated selector.",
	Reason: "The API server refuses these fields in a new object, or they tie it to one that is gone.",
	Remedy: Say("Remove these fields from the template."),
	Chart:  "Remove these fields from the template.",
}, {
	ID:      RuleNullMetadata,
	Summary: "A label or an annotation with no value gets `\"\"`.",
	Reason: "Helm installs it as empty. Argo CD cannot add its tracking mark beside it, and refuses the whole " +
		"application.",
	Remedy: Say("Give it a value, or an empty one in quotes."),
	Chart:  "Pass the value through `quote`.",
}, {
	ID:      RuleLargeObject,
	Summary: "An object that is too large for a client-side apply gets `ServerSideApply=true`.",
	Reason: "A client-side apply stores the whole object in an annotation, which may hold 256 KiB. " +
		"Helm has no such limit.",
	Remedy: Say("Give that object the annotation `argocd.argoproj.io/sync-options: ServerSideApply=true`."),
	Chart:  "Add `argocd.argoproj.io/sync-options: ServerSideApply=true`.",
}, {
	ID: RuleLateKind,
	Summary: "A custom resource that is a hook gets `SkipDryRunOnMissingResource=true` if its CRD is not in the " +
		"release.",
	Reason: "Helm looks up a hook's kind only when its turn comes, so an earlier Job may create the CRD. " +
		"Argo CD checks all kinds before it starts.",
}, {
	ID: RuleHelperNetwork, ReportedFor: forArgoCD,
	Summary: "rehook reports a network policy of the release that keeps rehook's helper Jobs from the API server.",
	Reason:  "A helper that cannot reach the API server never starts its Jobs, and the sync fails.",
	Remedy: Say("Let the helpers reach the API server with a policy like this one in their namespace, and "+
		"then use %s.", Accept(RuleHelperNetwork)),
}, {
	ID: RuleReplace, ReportedFor: forArgoCD,
	Summary: "`scan` reports the tracked objects that an Application's `Replace=true` fails on or empties.",
	Reason:  "Kubernetes refuses to replace a bound claim or a Job, and no annotation exempts an object.",
	Remedy:  Say("Remove `Replace=true` from the Application's sync options."),
}, {
	ID: RuleOptIn, ReportedFor: forArgoCD,
	Summary: "`scan` reports an opt-in that does not fail closed, or that an `.argocd-source` file overrides.",
	Reason:  "Without rehook, the next sync takes the objects that it has kept for hooks again, and deletes them.",
	Remedy:  Say("Opt in with the file parameter `rehook.enabled`."),
}, {
	ID: RuleHiddenValue, ReportedFor: forArgoCD,
	Summary: "`scan` reports an entry of `ignoreDifferences` for a generated or empty field that you have since set.",
	Reason:  "Argo CD stays Synced when the value changes, and with `RespectIgnoreDifferences=true` never applies it.",
	Remedy:  Say("Remove the entry."),
}, {
	ID: RuleStuckApplication, ReportedFor: forArgoCD,
	Summary: "`scan` names what the sync or the deletion of a live Application hangs on.",
	Reason:  "A sync that hangs keeps its old manifests, so no commit frees it.",
	Remedy:  Say("Mend the cause, and then run the commands that the finding prints."),
}}
