package common

import (
	"github.com/rehook/rehook/internal/finding"
	"github.com/rehook/rehook/internal/pass"
	"github.com/rehook/rehook/internal/release"
)

// LeftOutHooks holds the hooks that the rule has dropped.
var LeftOutHooks = pass.Result[[]*object]{Of: finding.RuleLifecycle}

// lifecycleRule keeps the hooks of the side that the user chose.
var lifecycleRule = &pass.Rule{
	ID:       finding.RuleLifecycle,
	Phase:    pass.Restructure,
	Requires: []string{finding.RuleState},
	After:    []string{finding.RuleOnChange},
	Required: true,
	Run: func(p *pass.Pass) error {
		side := p.Settings.Lifecycle
		if side == release.BothSides {
			return nil
		}
		otherSideOnly := func(o *object) bool {
			return o.RunsAt(release.Sync) && (o.Hook.Events & release.BothSides).Only(release.BothSides&^side) &&
				p.MayEdit(o)
		}
		needed := p.NeedsOf(side, p.Select(func(o *object) bool { return !otherSideOnly(o) }))
		for _, o := range p.Editable(func(o *object) bool { return o.RunsAt(release.Sync) }) {
			switch {
			case otherSideOnly(o) && needed[o]:
			case otherSideOnly(o):
				p.RemoveEvents(o, release.Sync)
				LeftOutHooks.Set(p, append(LeftOutHooks.Get(p), o))
				note := p.Note(o, "Left out: Helm would not create it at this point of the lifecycle.")
				if note.Advise("Switch to %s after the first sync.",
					finding.UpgradeLifecycle); side == release.Upgrade {
					note.Advise("A new cluster needs %s first.", finding.InstallLifecycle)
				}
			case !o.KeepsPhase && o.IsRunnable():
				o.Events &^= release.BothSides &^ side
			}
		}
		return nil
	},
}
