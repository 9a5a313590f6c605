package rules

import "github.com/rehook/rehook/internal/release"

// UpgradeOnly reports the hooks that a first apply creates and Helm's install does not.
var UpgradeOnly = &Rule{
	ID:     "upgrade-only",
	Action: "Warns of an upgrade-only hook that will also run at the first apply.",
	Reason: "The engine knows no difference between an install and an upgrade.",
	Remedy: "For a new cluster use `--lifecycle install` first, unless it is safe there.",
	Run: func(p *Pass) error {
		if p.Settings.Lifecycle != bothSides {
			return nil
		}
		for _, o := range p.Select(func(o *object) bool { return onlyAt(o, release.Upgrade) && !o.IsPassive() && !isNetworkPolicy(o) }) {
			p.warn(o, "Helm runs it only at upgrade. Here it also runs at install, which fails if it needs the release to be up.", Extra)
		}
		return nil
	},
}
