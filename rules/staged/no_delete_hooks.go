package staged

import (
	"github.com/rehook/rehook/internal/finding"
	"github.com/rehook/rehook/internal/pass"
	"github.com/rehook/rehook/internal/release"
	"github.com/rehook/rehook/rules/common"
)

// noDeleteHooksRule keeps what is meant for deletion from being applied at install.
var noDeleteHooksRule = &pass.Rule{
	ID:       finding.RuleNoDeleteHooks,
	Phase:    pass.Restructure,
	Requires: []string{finding.RuleRemovalHook},
	Required: true,
	Run: func(p *pass.Pass) error {
		const applied = release.Sync &^ release.Failure
		for event := range release.Delete.Each() {
			common.NoteDropped(p, release.InHelmOrder(p.HooksAt(event)),
				"this engine has no "+event.String()+" step, and would run it at install.")
		}
		for _, o := range p.Select(func(o *object) bool { return !o.Tracked }) {
			switch {
			case o.Events.Has(applied):
				o.Events &= applied
				continue
			case o.Events.Has(release.Delete):
			case o.Events.Has(release.Failure):
				p.Warn(o, "Dropped: it is for a failed sync, and this engine would create it at once.").
					Advise("Use the engine's own alerts.")
			default:
				p.Warn(o, "Dropped, although it is to be left alone: Helm does not create it at install or upgrade, "+
					"and this engine would.").
					Advise("Run tests by hand with `rehook --event test`, or give it the `ordinary` override.")
			}
			p.Remove(o)
		}
		return nil
	},
}
