package common

import (
	"github.com/rehook/rehook/internal/finding"
	"github.com/rehook/rehook/internal/pass"
	"github.com/rehook/rehook/internal/release"
)

// lifecycleRule keeps the hooks of the side that the user chose.
var lifecycleRule = &pass.Rule{
	ID:       finding.RuleLifecycle,
	Phase:    pass.Restructure,
	Requires: []string{finding.RuleState},
	After:    []string{finding.RuleOnChange},
	Action:   "With `--lifecycle install` or `upgrade`, drops the hooks that belong only to the other side. Tracked objects stay, so switching prunes nothing.",
	Reason:   "An engine cannot tell an install from an upgrade, but the user can.",
	Remedy:   "Switch to `--lifecycle upgrade` after the first sync.",
	Required: true,
	Run: func(p *pass.Pass) error {
		side := p.Settings.Lifecycle
		if side == release.BothSides {
			return nil
		}
		otherSideOnly := func(o *object) bool {
			return o.RunsAt(release.Sync) && (o.Hook.Events & release.BothSides).Only(release.BothSides&^side) && p.MayEdit(o)
		}
		needed := p.NeedsOf(side, p.Select(func(o *object) bool { return !otherSideOnly(o) }))
		for _, o := range p.Editable(func(o *object) bool { return o.RunsAt(release.Sync) }) {
			switch {
			case otherSideOnly(o) && needed[o]:
			case otherSideOnly(o):
				p.RemoveEvents(o, release.Sync)
				p.Results.LeftOutHooks.Set(p, true)
				f := finding.Finding{Message: "Left out: Helm would not create it at this point of the lifecycle."}
				if side == release.Upgrade {
					f.Remedy = "A new cluster needs `--lifecycle install` first."
				}
				p.Report(o, f)
			case !o.KeepsPhase && o.IsRunnable():
				o.Events &^= release.BothSides &^ side
			}
		}
		return nil
	},
}
