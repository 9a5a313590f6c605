package common

import (
	"fmt"

	"github.com/rehook/rehook/internal/finding"
	"github.com/rehook/rehook/internal/pass"
	"github.com/rehook/rehook/internal/release"
)

// neverRunsRule drops the hooks that have no part in install, upgrade or deletion.
var neverRunsRule = &pass.Rule{
	ID:       finding.RuleNeverRuns,
	Phase:    pass.Classify,
	Requires: []string{finding.RuleOverride},
	After:    []string{finding.RuleArgoHook, finding.RuleArgoPhases},
	Action:   "Drops test and rollback hooks, and templates whose event Helm does not know.",
	Reason:   "A GitOps engine has no test or rollback step, and Helm itself skips a template with an unknown event.",
	Remedy:   "Run tests by hand with `rehook --event test`, or give the object an `events` override.",
	Required: true,
	Run: func(p *pass.Pass) error {
		for _, o := range p.Editable(func(o *object) bool { return o.IsHook() && !o.KeepsPhase }) {
			switch {
			case o.Hook.IsCRDInstall() && o.IsCRD():
				o.Tracked = true
			case o.Events == 0:
				p.Remove(o)
				p.Report(o, finding.Finding{
					Severity: finding.Warning,
					Message:  fmt.Sprintf("Dropped: Helm does not know the events %q and would skip it too.", o.Hook.Unknown),
					Remedy:   "If it should run, give it an `events` override.",
				})
			case o.Events.Only(release.Test|release.Rollback) && o.Events.Has(release.Rollback):
				p.Report(o, finding.Finding{
					Message: "Dropped: it never runs, since the engine rolls back by applying an earlier revision, as if it were an upgrade.",
					Remedy:  "To run it by hand around a rollback, print it with `rehook --event pre-rollback` or `post-rollback`.",
				})
				p.Remove(o)
			case o.Events.Only(release.Test):
				p.Note(o, "Dropped: test and rollback hooks must not run at install or upgrade.")
				p.Remove(o)
			default:
				o.Events &^= release.Test | release.Rollback
			}
		}
		return nil
	},
}
