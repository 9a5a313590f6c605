package rules

import "github.com/rehook/rehook/internal/release"

// State promotes the hooks that are really part of the release.
var State = &Rule{
	ID: "state",
	Action: "Makes a hook that Helm leaves in place an ordinary, tracked object when it is install-only, is used by an ordinary object, " +
		"or is a volume, a namespace or a long-running workload. A CRD becomes ordinary whatever its policy.",
	Reason: "Helm creates such an object once, or at most at each upgrade. An engine would delete it and create it again at every sync.",
	Remedy: "Nothing. docs/adopting.md tells how a running application takes it over.",
	Run: func(p *Pass) error {
		neededEarly := p.neededByPinnedPreSync()
		walker := p.Walker(0)
		var promote func(o *object) bool
		promoteNeeds := func(user *object) {
			walker.From(user, func(need release.Need) bool { return need.Object.Tracked || promote(need.Object) })
		}
		refused := map[*object]bool{}
		promote = func(o *object) bool {
			if !o.RunsAt(release.Sync) || o.IsRunnable() || !o.IsLeftInPlace() || !p.mayEdit(o) || refused[o] {
				return false
			}
			if neededEarly[o] || o.Pinned && !overrulesAuthor(o) {
				refused[o] = true
				p.plan.unpromotable = append(p.plan.unpromotable, o)
				return false
			}
			p.promote(o)
			p.note(o, "Now an ordinary, tracked object, since Helm leaves it in place.")
			return true
		}
		for _, o := range p.Objects() {
			if o.Tracked || (isInstallOnly(o) || o.IsContainer() || o.IsWorkload()) && promote(o) {
				promoteNeeds(o)
			}
		}
		for _, o := range p.editable(p.helmLeavesData) {
			o.Keep = true
			if o.IsPromoted() {
				// Delete hooks find it where it is.
				o.Events &^= release.Delete
			}
		}
		return nil
	},
}

func (p *Pass) promote(o *object) {
	if o.Pinned {
		o.Events = o.Events&release.Delete | o.Helm.Events&release.Sync
		if !o.Events.Has(release.Sync) {
			o.Events |= release.Pre
		}
	}
	o.Tracked, o.Pinned = true, false
	o.RemoveArgoHook()
}

// overrulesAuthor reports whether keeping the author's phase would lose what Helm keeps.
func overrulesAuthor(o *object) bool {
	return o.IsCRD() || o.Helm.Declared && o.HoldsData() && (isInstallOnly(o) || o.IsContainer())
}

func isInstallOnly(o *object) bool { return (o.Helm.Events & release.Sync).Only(release.Install) }

// helmLeavesData reports whether o holds data and would still be there after Helm's uninstall.
func (p *Pass) helmLeavesData(o *object) bool {
	switch {
	case o.Inert || p.plan.removedAtDelete[o] || !o.Helm.Declared && o.Events == 0 || !o.IsLeftInPlace():
		return false
	case o.Events.Only(release.Delete):
		return o.IsContainer()
	}
	return (o.Helm.Declared || o.Tracked) && o.HoldsData()
}

// neededByPinnedPreSync returns what must stay in PreSync, since a hook that cannot move needs it there.
func (p *Pass) neededByPinnedPreSync() map[*object]bool {
	return p.NeedsOf(release.Pre, p.Select(func(o *object) bool { return o.Pinned && o.RunsAt(release.Pre) && !overrulesAuthor(o) }))
}
