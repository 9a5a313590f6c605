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
	Required: true,
	Run: func(p *pass.Pass) error {
		for _, o := range p.Editable(func(o *object) bool { return o.IsHook() && !o.KeepsPhase }) {
			switch {
			case o.Hook.IsCRDInstall() && o.IsCRD():
				o.Tracked = true
			case o.Events == 0:
				p.Remove(o)
				p.Warn(o, fmt.Sprintf("Dropped: Helm does not know the events %q and would skip it too.",
					o.Hook.Unknown))
			case o.Events.Only(release.Test|release.Rollback) && o.Events.Has(release.Rollback):
				p.Note(o, "Dropped: it never runs, since the engine rolls back by applying an earlier revision, as "+
					"if it were an upgrade.").
					Advise("To run it by hand around a rollback, print it with `rehook --event pre-rollback` or " +
						"`post-rollback`.")
				p.Remove(o)
			case o.Events.Only(release.Test):
				p.Note(o, "Dropped: test and rollback hooks must not run at install or upgrade.").
					Advise("Run tests by hand with `rehook --event test`.")
				p.Remove(o)
			default:
				o.Events &^= release.Test | release.Rollback
			}
		}
		return nil
	},
}
