package rules

import "github.com/rehook/rehook/internal/release"

const bothSides = release.Install | release.Upgrade

// Lifecycle keeps the hooks of the side that the user chose.
var Lifecycle = &Rule{
	ID:       "lifecycle",
	Action:   "With `--lifecycle install` or `upgrade`, drops the hooks that belong only to the other side. Tracked objects stay, so switching prunes nothing.",
	Reason:   "An engine cannot tell an install from an upgrade, but the user can.",
	Remedy:   "Switch to `--lifecycle upgrade` after the first sync.",
	Required: true,
	Run: func(p *Pass) error {
		side := p.Settings.Lifecycle
		if side == bothSides {
			return nil
		}
		otherSideOnly := func(o *object) bool {
			return o.RunsAt(release.Sync) && (o.Helm.Events & bothSides).Only(bothSides&^side) && p.mayEdit(o)
		}
		needed := p.NeedsOf(side, p.Select(func(o *object) bool { return !otherSideOnly(o) }))
		for _, o := range p.editable(func(o *object) bool { return o.RunsAt(release.Sync) }) {
			switch {
			case otherSideOnly(o) && needed[o]:
			case otherSideOnly(o):
				p.removeEvents(o, release.Sync)
				p.plan.leftOutHooks = true
				finding := Finding{Object: o, Message: "Left out: Helm would not create it at this point of the lifecycle."}
				if side == release.Upgrade {
					finding.Remedy = "A new cluster needs `--lifecycle install` first."
				}
				p.report(finding)
			case !o.Pinned && o.IsRunnable():
				o.Events &^= bothSides &^ side
			}
		}
		return nil
	},
}

// oneSide returns Install or Upgrade if Helm runs the hook, among the given
// events, only at that side.
func oneSide(o *object, among release.Events) release.Events {
	for _, side := range []release.Events{release.Install, release.Upgrade} {
		if (o.Helm.Events & among).Only(side) {
			return side
		}
	}
	return 0
}
