package common

import (
	"github.com/rehook/rehook/internal/finding"
	"github.com/rehook/rehook/internal/pass"
	"github.com/rehook/rehook/internal/release"
)

// stateRule promotes the hooks that are really part of the release.
var stateRule = &pass.Rule{
	ID:       finding.RuleState,
	Phase:    pass.Restructure,
	Requires: []string{finding.RuleSharedIdentity, finding.RuleRemovalHook},
	Run: func(p *pass.Pass) error {
		neededEarly := NeededByAuthorsPreSync(p)
		walker := p.Walker(0)
		var promote func(o *object) bool
		promoteNeeds := func(user *object) {
			walker.From(user, func(need release.Need) bool { return need.Object.Tracked || promote(need.Object) })
		}
		promote = func(o *object) bool {
			if !o.RunsAt(release.Sync) || o.IsRunnable() || o.Name == "" || !o.IsLeftInPlace() || !p.MayEdit(o) ||
				neededEarly[o] || o.KeepsPhase && !OverrulesAuthor(o) {
				return false
			}
			Promote(o)
			if o.IsCustom() && !o.IsWorkload() && o.Events.Has(release.Upgrade) && !o.IsNeverDeleted() {
				p.Note(o, "Now an ordinary, tracked object, which is updated in place. "+
					"Helm would delete it at each upgrade, with whatever it holds.").
					Advise("If it must be created anew each time, give it the override `disable: [state]`.")
			} else {
				p.Note(o, "Now an ordinary, tracked object, since Helm leaves it in place.")
			}
			return true
		}
		for _, o := range p.Objects() {
			if o.Tracked || isState(o) && promote(o) {
				promoteNeeds(o)
			}
		}
		for _, o := range p.Editable(func(o *object) bool { return helmLeavesData(p, o) }) {
			o.Keep = true
			if o.IsPromoted() {
				// Delete hooks find it where it is.
				o.Events &^= release.Delete
			}
		}
		return nil
	},
}

// isState reports whether a hook that is left in place is more than a step of one install or upgrade.
func isState(o *object) bool {
	return o.IsInstallOnly() || o.IsMadeOnce() && o.HoldsData() || o.DeletionCascades() || o.IsWorkload() ||
		o.IsNeverDeleted() && !o.IsDisposable() ||
		o.IsCustom() && !o.IsTask() && o.Events.Has(release.Install) ||
		o.IsWebhook() && o.Events.Has(release.PostInstall) && !o.Events.Has(release.Pre)
}

// helmLeavesData reports whether o holds data and would still be there after Helm's uninstall.
func helmLeavesData(p *pass.Pass, o *object) bool {
	switch {
	case o.NeverApplied || removedAtDeletion.Get(p)[o] || !o.Hook.Declared && o.Events == 0 || !o.IsLeftInPlace():
		return false
	case o.Events.Only(release.Delete):
		return o.HoldsData()
	}
	return (o.Hook.Declared || o.Tracked) && o.HoldsData()
}
