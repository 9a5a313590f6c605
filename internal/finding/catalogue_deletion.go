package finding

var deletionEntries = []Entry{{
	ID: RuleDeleteNeeds,
	Summary: "Each delete event gets its own copies of the objects that it shares, named `NAME-pre-delete` or " +
		"`NAME-post-delete`. A post-delete Job also gets copies of its account, rights, Secrets and ConfigMaps.",
	Reason: "One object cannot have two lifetimes in Argo CD, and by PostDelete the application's objects are gone.",
	Remedy: Say("Give it objects of its own, as hooks of this event alone."),
	Chart:  "Give each delete event its own objects, with names of their own and that one event in `helm.sh/hook`.",
	Example: `
 kind: Job
-      serviceAccountName: shop
+      serviceAccountName: shop-post-delete
+kind: ServiceAccount
+  name: shop-post-delete
`,
}, {
	ID:      RuleNoPreDelete,
	Summary: "For Argo CD before 3.3, pre-delete hooks are dropped.",
	Reason:  "Those versions never run such a hook, and do not say so.",
	Remedy:  Say("Before you delete the application, apply the output of `rehook --event pre-delete`."),
	Chart:   "Make it a post-delete hook, or let a finalizer do the work.",
}, {
	ID: RuleBlockingDeleteHook,
	Summary: "For Argo CD before 3.4, the cluster-scoped rights of a delete Job become ordinary objects. Before " +
		"2.12, so do its other rights, Secrets and ConfigMaps. Any other hook that would block deletion is dropped.",
	Reason: "Before 3.4 a cluster-scoped delete hook blocks deletion. Before 2.12, so does any delete hook with no " +
		"health check.",
	Remedy: Say("Upgrade to Argo CD 3.4."),
	Chart:  "Let the delete event have only a Job, and make its account and rights ordinary objects that are kept.",
}, {
	ID: RuleStandingRights,
	Summary: "rehook stops before it makes a delete Job's rights permanent if they are `cluster-admin`, hold " +
		"wildcards or go to the `default` account.",
	Reason: "Under Helm these rights exist for seconds. For an old Argo CD they must stand for the application's " +
		"life, and anyone who can run a pod in the namespace can use them.",
	Remedy: Say("Upgrade to Argo CD 3.4, or `drop` the delete hooks and run them with `rehook --event`. "+
		"If the risk is fine, use %s.", Accept(RuleStandingRights)),
	Chart: narrower,
}, {
	ID:      RuleRemovalHook,
	Summary: "A delete hook is dropped if no Job uses it and a live object has its name.",
	Reason: "Charts use such a hook to make Helm remove an object that it would leave. " +
		"Deleting the application does that already, and a second object of that name would block it.",
}, {
	ID: RuleCloudIdentity, ReportedFor: []string{"argocd", "flux", "plain", "--event"},
	Summary: "rehook reports a renamed ServiceAccount that has a cloud or Vault identity.",
	Reason:  "AWS, Google Cloud, Azure and Vault trust an account by its name.",
	Remedy:  Say("Add the new name to the identity's trust policy."),
	Chart:   "Give the hook a ServiceAccount with a name of its own.",
}, {
	ID: RuleLeftBehind, ReportedFor: forAll,
	Summary: "rehook notes what stays after deletion although Helm removes it.",
	Reason:  "Argo CD never deletes a CRD with an application, and removes only those delete hooks that have a policy.",
	Remedy:  Say("Delete it by hand when you no longer want it."),
	Chart:   "Give a delete hook the policy `hook-succeeded`. Put a CRD into crds/, which Helm keeps too.",
}, {
	ID: RuleApplicationSetFinalizers,
	Summary: "For Argo CD 2.10, an ApplicationSet's template gets the two post-delete finalizers, and the resources " +
		"finalizer where that was the default.",
	Reason: "On 2.10 the ApplicationSet controller removes the finalizers that the template does not list, so " +
		"post-delete hooks never run.",
	Remedy: Say("List those finalizers wherever its template or templatePatch sets finalizers."),
}, {
	ID: RuleVanishingSource, ReportedFor: forAll,
	Summary: "rehook reports an ApplicationSet whose applications render from the git folder or the branch whose " +
		"removal deletes them.",
	Reason: "Argo CD renders delete hooks from the source at the moment of deletion. " +
		"If the source is gone they never run, and deletion may hang.",
	Remedy: Say("Remove an application in two steps: `exclude` its folder in the generator, and delete the folder " +
		"once the application is gone. Or render from a folder that stays."),
}}

var sidecarEntries = []Entry{{
	ID: RuleSidecars,
	Summary: "With `--sidecars native` a hook's pod asks Istio or Linkerd for a native sidecar, and with `--sidecars " +
		"off` for none. Under both, Vault's agent fetches the secrets and exits.",
	Reason: "A Job ends only when all its containers have, and an ordinary sidecar never does.",
	Remedy: Say("Use %s on Kubernetes 1.29 or later, or %s if the Job needs no mesh.", NativeSidecars, NoSidecars),
	Chart:  "Add the mesh's opt-out, such as the label `sidecar.istio.io/inject: \"false\"`, to the hook's pod.",
}, {
	ID: RuleWorkflowSidecars,
	Summary: "In a Workflow or its template, a sidecar opt-out is copied from the steps to the lifecycle hooks, and " +
		"to `podMetadata` if every step has it.",
	Reason: "A template's metadata reaches only its own pod, so the pods of lifecycle hooks get the sidecar that " +
		"the steps turned off.",
	Remedy: Say("Put it in `podMetadata`, which reaches the agent pod from Argo Workflows 3.4.5, and turn the " +
		"sidecar on in the steps that need it."),
}, {
	ID:      RuleWorkflowDeadline,
	Summary: "A Workflow that is a hook gets a deadline of one hour, unless it or its template has one.",
	Reason:  "Argo CD waits for a hook without limit, and a Workflow with a pending node never ends by itself.",
	Remedy:  Say("If it may need longer, set `activeDeadlineSeconds` on the Workflow."),
}, {
	ID:      RuleWorkflowTTL,
	Summary: "The `ttlStrategy` of a Workflow that is a hook is raised as a Job's TTL is.",
	Reason:  "If the Workflow vanishes before Argo CD sees it finish, the sync waits for ever.",
	Remedy:  Say("Remove the TTL, and let a delete policy clean up."),
}, {
	ID: RuleWorkflowHTTPHook, ReportedFor: forAll,
	Summary: "rehook reports a Workflow whose lifecycle hook runs an HTTP or plugin template.",
	Reason: "Such templates run in an agent pod, which older releases of Argo Workflows mishandle when the Workflow " +
		"is stopped.",
	Remedy: Say("Use Argo Workflows 3.5.11, 3.6.0 or later, or make the hook a container template, which needs " +
		"no agent."),
}}
