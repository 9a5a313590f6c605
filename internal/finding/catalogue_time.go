package finding

var timeEntries = []Entry{{
	ID: RuleExact,
	Summary: "Small helper Jobs start hooks in Helm's order, skip them at install or at upgrade, and remove their " +
		"rights after deletion. A tracked ConfigMap holds a digest of the hooks. See [helpers](exact.md).",
	Reason: "Argo CD cannot tell an install from an upgrade, ignores the order of delete hooks, and does not notice " +
		"a change to a hook alone.",
	Remedy: Say("Check that the hook is safe to run out of turn, or `drop` it."),
}, {
	ID: RuleOneSided, ReportedFor: forArgoCD,
	Summary: "rehook reports an install-only or upgrade-only hook that will run at every sync.",
	Reason:  "Argo CD knows no difference between an install and an upgrade.",
	Remedy:  Say("Check that it is safe to repeat."),
	Chart:   repeatable,
}, {
	ID: RuleHookOrder, ReportedFor: forArgoCD,
	Summary: "rehook reports Jobs that Helm runs one at a time, and that will run at once or in another order.",
	Reason:  "Argo CD starts all hooks of a wave together, and all hooks of a delete event.",
	Remedy:  Say("Make sure that the order does not matter."),
	Chart:   oneJob,
}, {
	ID: RuleHooksOnly, ReportedFor: forArgoCD,
	Summary: "rehook reports a release that has only hooks.",
	Reason:  "Automated sync starts only for a tracked object that is out of sync.",
	Remedy:  Say("Sync by hand, or give a Job the override `run: on-change`."),
	Chart:   "Add an ordinary ConfigMap that holds a checksum of the hooks' templates.",
}, {
	ID: RuleHookChange, ReportedFor: forArgoCD,
	Summary: "rehook notes a hook Job whose image no tracked object has.",
	Reason:  "Argo CD does not compare hooks with git, so a change to one alone starts no automated sync.",
	Remedy:  Say("Sync by hand after such a commit."),
	Chart:   "Put a checksum of the hook's template into an annotation of an ordinary object.",
}, {
	ID:      RuleArgoHook,
	Summary: "An object with `argocd.argoproj.io/hook` keeps the phase and the wave that its author gave it.",
	Reason:  "The author has already chosen how Argo CD is to run it.",
	Remedy:  Say("To let rehook place the object, give it an `events` override."),
}, {
	ID: RuleAuthorPhase, ReportedFor: forArgoCD,
	Summary: "rehook reports a Job whose own Argo CD phase runs it at other times than Helm would.",
	Reason:  "rehook keeps an author's phase, but it is still a difference from Helm.",
	Remedy:  Say("For Helm's timing, give it an `events` or `ordinary` override."),
	Chart:   "Remove its argocd.argoproj.io annotations, or make them say what Helm's do.",
}, {
	ID:      RuleHelmAnnotations,
	Summary: "Every hook loses Helm's hook annotations.",
	Reason: "Argo CD mixes them with its own: it unites the delete policies, takes the weight for a missing wave, " +
		"and runs a leftover `post-delete`.",
}, {
	ID:      RuleNeverRuns,
	Summary: "Test hooks, rollback hooks and templates with an event that Helm does not know are dropped.",
	Reason:  "An engine has no test or rollback step, and Helm itself skips a template with an unknown event.",
	Remedy:  Say("If it should run, give it an `events` override."),
	Chart:   "Render it only when a value asks for it.",
}, {
	ID: RuleReleaseState, ReportedFor: forAllButHelm,
	Summary: "rehook reports what a chart renders otherwise at an upgrade than at install.",
	Reason:  "For an engine each render is an install: `.Release.Revision` is 1 and `.Release.IsUpgrade` is false.",
	Remedy:  Say("If the chart has a value for it, set that once the release is installed."),
	Chart:   "Decide by a value, or by a checksum of what has changed.",
}}
