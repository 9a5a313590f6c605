package finding

var dataEntries = []Entry{{
	ID: RuleState,
	Summary: "A hook that is meant to last, such as a claim, a Namespace or an install-only Secret, becomes an " +
		"ordinary, tracked object.",
	Reason: "Helm creates such an object once, or at most at each upgrade. Argo CD would delete it and create it " +
		"again at every sync.",
	Remedy: Say("Make it an ordinary object."),
	Chart:  ordinary,
	Example: `
 kind: PersistentVolumeClaim
-    helm.sh/hook: pre-install
+    argocd.argoproj.io/sync-options: Delete=false,Prune=false
`,
}, {
	ID: RuleRecreatedData, ReportedFor: forArgoCD,
	Summary: "rehook reports data that every sync deletes because its author gave it, or a hook that needs it, an " +
		"Argo CD phase. rehook stops if Helm writes that data only at install.",
	Reason: "Argo CD deletes a hook of any kind before every sync.",
	Remedy: Say("Give the hook that has `argocd.argoproj.io/hook` an `events` override, so that rehook may " +
		"place both."),
	Chart: ordinary,
}, {
	ID: RuleKeepData,
	Summary: "Data that Helm leaves behind gets `Delete=false`. Former hooks that hold data, CRDs from `crds/` and " +
		"objects with Helm's keep policy also get `Prune=false`. An unknown kind counts as data.",
	Reason: "Neither an upgrade nor an uninstall removes these objects, but Argo CD prunes them or deletes them " +
		"with the application.",
	Remedy: Say("Mark it so that the engine neither prunes nor deletes it."),
	Chart: "Add `argocd.argoproj.io/sync-options: Prune=false,Delete=false` and " +
		"`argocd.argoproj.io/compare-options: IgnoreExtraneous`, or your engine's mark for what it must keep.",
}, {
	ID: RuleGeneratedSecret,
	Summary: "A hook Secret that has become tracked has its `stringData` turned into `data`. " +
		"rehook stops if such a Secret is install-only and is seen to change between renders.",
	Reason: "A random password is new at each render, and Argo CD would write it over the real one. " +
		"`ignoreDifferences` works only on `data`.",
	Remedy: Say("Set the values yourself, or add the settings to the Application and then accept the rule."),
	Chart:  fromValues,
}, {
	ID: RuleGeneratedData,
	Summary: "An upgrade hook with `generateName` keeps it if it holds data that Helm leaves in place, as a " +
		"snapshot does.",
	Reason: "Under one fixed name, each new snapshot would replace the one before.",
}, {
	ID: RuleFilledData,
	Summary: "In a Secret or ConfigMap that a pod may write to, the keys of a former hook and the placeholders of an " +
		"ordinary object are left out of Argo CD's diff. Flux and Config Sync create the object once.",
	Reason: "Helm leaves what was written until the next upgrade. An engine resets it at once, and runs no hook to " +
		"write it again.",
	Remedy: Say("Add the settings to the Application. If nothing writes to it, give it the override `disable: " +
		"[filled-data]`."),
	Chart: "Leave the keys that a pod writes out of the template, or let the pod create the object.",
}, {
	ID: RuleLostValue, ReportedFor: []string{"--previous"},
	Summary: "rehook stops a render that would replace a generated value that may be in use, or an encrypted Secret.",
	Reason:  "A database keeps the password that it was set up with, and the old output may hold the only copy.",
	Remedy:  Say("Give `--previous` the output with the old values. To get new ones, accept the rule for one run."),
}, {
	ID: RuleLookup, ReportedFor: forAllButHelm,
	Summary: "rehook reports the objects whose templates call `lookup`.",
	Reason:  "An engine renders with no cluster, so `lookup` always comes back empty.",
	Remedy:  Say("Give the chart, as a value, what it would look up."),
	Chart:   fromValues,
}}

var restEntries = []Entry{{
	ID: RuleChangingValue, ReportedFor: forAll,
	Summary: "rehook reports the random and time-based values of a chart that rotate a Secret, rename an object or " +
		"keep the application out of sync.",
	Reason: "Helm renders once for each release. An engine renders again at each commit and whenever its cache " +
		"expires.",
	Remedy: Say("Set the value yourself, or add the settings to the Application. If you commit the output, write " +
		"it over the last one with `-o` or `--output-dir`, or name that with `--previous`."),
	Chart: fromValues,
}, {
	ID: RuleKeepValues,
	Summary: "Argo CD 3.6 is told to ignore the fields that change at each render, and Flux to create a Secret only " +
		"once if Helm would keep its values.",
	Reason: "Otherwise each new render puts the application out of sync.",
}, {
	ID: RuleOrdinaryJobTTL,
	Summary: "An ordinary Job loses its TTL, and its name ends in a digest of the release. " +
		"One that others name keeps its name, and is replaced at each full sync.",
	Reason: "Once the TTL has removed the Job, Argo CD finds it missing and creates it again, without end.",
	Remedy: Say("Remove the TTL, or make the Job a hook."),
	Chart:  "Remove `ttlSecondsAfterFinished` and end its name in a checksum of its spec, or make the Job a hook.",
}, {
	ID: RulePreserveUnknownFields,
	Summary: "A CRD's `preserveUnknownFields: false` is left out of the diff, with an annotation that Argo CD reads " +
		"from 3.6.",
	Reason: "The API server does not store the field, so under Argo CD 3 the CRD is never in sync.",
	Remedy: Say("Let the Application ignore that field."),
	Chart:  "Remove `preserveUnknownFields: false`, which is the default.",
}}
