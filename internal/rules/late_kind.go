package rules

import "github.com/rehook/rehook/internal/release"

// LateKind lets a hook be of a kind that the release itself brings about.
var LateKind = &Rule{
	ID:     "late-kind",
	Action: "Adds `SkipDryRunOnMissingResource=true` to a custom resource that is a hook, when its CRD is not in the release.",
	Reason: "Helm looks up a hook's kind only when its turn comes, so an earlier Job or an operator may create the CRD. Argo CD checks all kinds before it starts.",
	Remedy: "Nothing.",
	Run: func(p *Pass) error {
		hasPreJob := len(p.runnablesAt(release.Pre)) > 0
		for _, o := range p.editable(func(o *object) bool { return isFree(o) && o.IsCustom() && !o.IsRunnable() }) {
			if (hasPreJob || !o.Events.Has(release.Pre)) && p.Definition(o) == nil {
				o.AddSyncOption("SkipDryRunOnMissingResource=true")
			}
		}
		return nil
	},
}
