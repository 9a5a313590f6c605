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
	Action: "Makes a hook that Helm leaves in place an ordinary, tracked object when it is install-only, is never deleted, is used by an ordinary object, " +
		"or is a volume, namespace, CRD, workload, custom resource or post-hook webhook.",
	Reason: "Helm creates such an object once, or at most at each upgrade. An engine would delete it and create it again at every sync.",
	Remedy: "Nothing. docs/guide.md tells how a running application takes it over.",
	Run: func(p *pass.Pass) error {
		neededEarly := NeededByAuthorsPreSync(p)
		walker := p.Walker(0)
		var promote func(o *object) bool
		promoteNeeds := func(user *object) {
			walker.From(user, func(need release.Need) bool { return need.Object.Tracked || promote(need.Object) })
		}
		var unpromotable []*object
		refused := map[*object]bool{}
		promote = func(o *object) bool {
			if !o.RunsAt(release.Sync) || o.IsRunnable() || o.Name == "" || !o.IsLeftInPlace() || !p.MayEdit(o) || refused[o] {
				return false
			}
			if neededEarly[o] || o.KeepsPhase && !OverrulesAuthor(o) {
				refused[o] = true
				unpromotable = append(unpromotable, o)
				return false
			}
			Promote(o)
			f := finding.Finding{Message: "Now an ordinary, tracked object, since Helm leaves it in place."}
			if o.IsCustom() && !o.IsWorkload() && o.Events.Has(release.Upgrade) && !o.IsNeverDeleted() {
				f.Message = "Now an ordinary, tracked object, which is updated in place. Helm would delete it at each upgrade, with whatever it holds."
				f.Remedy = "If it must be created anew each time, give it the override `disable: [state]`."
			}
			p.Report(o, f)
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
		p.Results.Unpromotable.Set(p, unpromotable)
		return nil
	},
}

// isState reports whether a hook that is left in place is more than a step of one install or upgrade.
func isState(o *object) bool {
	return o.IsInstallOnly() || o.IsMadeOnce() && o.HoldsData() || o.DeletionCascades() || o.IsWorkload() || o.IsNeverDeleted() && !o.IsDisposable() ||
		o.IsCustom() && !o.IsTask() && o.Events.Has(release.Install) || o.IsWebhook() && o.Events.Has(release.PostInstall) && !o.Events.Has(release.Pre)
}

// helmLeavesData reports whether o holds data and would still be there after Helm's uninstall.
func helmLeavesData(p *pass.Pass, o *object) bool {
	switch {
	case o.NeverApplied || p.Results.RemovedAtDeletion.Get(p)[o] || !o.Hook.Declared && o.Events == 0 || !o.IsLeftInPlace():
		return false
	case o.Events.Only(release.Delete):
		return o.HoldsData()
	}
	return (o.Hook.Declared || o.Tracked) && o.HoldsData()
}
