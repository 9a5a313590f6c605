package finding

var fieldEntries = []Entry{{
	ID: RuleEmptyFields,
	Summary: "An empty field is written as the API server stores it. One that the server drops or " +
		"fills in is left out, " +
		"and a null in a map of texts becomes an empty text.",
	Reason: "Helm never compares what it sent with what was stored. Argo CD does, and a server-side " +
		"apply refuses some nulls.",
	Remedy: Say("Give the field a value."),
	Chart:  "Print the key only when it has a value.",
}, {
	ID: RuleRepeatedKeys,
	Summary: "Of two equal YAML keys, or two variables, ports or other items of a pod with one key, " +
		"only the last is kept. " +
		"Argo CD then applies that workload on the server.",
	Reason: "Helm takes the last. kustomize refuses a repeated key, and a server-side apply refuses a repeated item.",
	Remedy: Say("Set the chart's values so that it has each only once."),
	Chart:  "Let a value of the user's replace the default, as `merge` does.",
}, {
	ID: RuleOtherWriters,
	Summary: "A `caBundle` with no certificate, the rules of an aggregated role, and `replicas: 1` " +
		"under an autoscaler are " +
		"left out. Argo CD 3.6 is told to ignore a higher number of replicas.",
	Reason: "Helm resets such a field once for each upgrade. An engine resets it as soon as its owner " +
		"has written it.",
	Remedy: Say("Let the engine ignore that field."),
	Chart:  "Leave the field out of the template.",
}, {
	ID: RulePatchedFields,
	Summary: "Argo CD 3.6 is told to ignore a field that a post hook may change, and to which its " +
		"command gives another value. A hook that changes a webhook with `failurePolicy: Ignore` waits for " +
		"the workloads.",
	Reason: "Self-heal would undo the change, and runs no hook. So would the sync itself, if the hook ran before " +
		"the object was applied.",
	Remedy: Say("Give the chart the value that the hook sets, or let the engine ignore that field."),
	Chart:  "Render the final value, or leave the field out.",
}, {
	ID: RuleOperatorOrder,
	Summary: "Custom resources go into a later wave than the workload that serves their webhook or " +
		"clears their finalizers. " +
		"So do the other workloads, whatever may never get healthy, " +
		"and the post hooks unless they only give webhooks their certificate.",
	Reason: "Argo CD applies a wave at once, and deletes it at once.",
	Remedy: Say("Put the resources into an Application of their own, and delete that first."),
	Chart:  "Give the resources a later `argocd.argoproj.io/sync-wave` than their operator.",
}, {
	ID:      RuleMissingNamespace,
	Summary: "With `--namespace`, that namespace is written into each object that needs one and has none.",
	Reason: "`helm install -n` puts them there. `kubectl apply` uses the namespace of its context, " +
		"and Flux has no default.",
	Remedy: Say("Give the release's namespace with %s, or apply with `-n`.", Namespace),
	Chart:  "Add `namespace: {{ .Release.Namespace }}`.",
}, {
	ID: RuleMissingAPI, ReportedFor: forAllButHelm,
	Summary: "rehook reports an API that the chart asks the cluster about, where the answer changes what it renders.",
	Reason: "`helm install` and Argo CD's own Helm source tell a chart the cluster's APIs. A render " +
		"with no cluster does not.",
	Remedy: Say("If your cluster has that API, give it with `--api-versions`."),
	Chart:  "Let a value decide, and fail if the API is then missing.",
}, {
	ID: RuleInstanceLabel, ReportedFor: forArgoCD,
	Summary: "rehook reports a selector that loses its objects because the Application and the release have " +
		"different names.",
	Reason: "Argo CD 2 writes the Application's name into each object's `app.kubernetes.io/instance` label.",
	Remedy: Say("Set `application.resourceTrackingMethod: annotation` in `argocd-cm`, or name the " +
		"Application as the release."),
	Chart: "Select by another label.",
}}
