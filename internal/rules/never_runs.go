package rules

import (
	"fmt"

	"github.com/rehook/rehook/internal/release"
)

// NeverRuns drops the hooks that have no part in install, upgrade or deletion.
var NeverRuns = &Rule{
	ID:       "never-runs",
	Action:   "Drops test and rollback hooks, and templates whose event Helm does not know.",
	Reason:   "A GitOps engine has no test or rollback step, and Helm itself skips a template with an unknown event.",
	Remedy:   "Run tests by hand with `rehook --event test`, or give the object an `events` override.",
	Required: true,
	Run: func(p *Pass) error {
		for _, o := range p.editable(func(o *object) bool { return o.IsHook() && !o.Pinned }) {
			switch {
			case o.Helm.IsCRDInstall() && o.IsCRD():
				o.Tracked = true
			case o.Events == 0:
				p.Remove(o)
				p.report(Finding{
					Severity: Warning, Object: o,
					Message: fmt.Sprintf("Dropped: Helm does not know the events %q and would skip it too.", o.Helm.Unknown),
					Remedy:  "If it should run, give it an `events` override.",
				})
			case o.Events.Only(release.Test | release.Rollback):
				p.note(o, "Dropped: test and rollback hooks must not run at install or upgrade.")
				p.Remove(o)
			default:
				o.Events &^= release.Test | release.Rollback
			}
		}
		return nil
	},
}
