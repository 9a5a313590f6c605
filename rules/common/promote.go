package common

import (
	"github.com/rehook/rehook/internal/engine/argocd"
	"github.com/rehook/rehook/internal/pass"
	"github.com/rehook/rehook/internal/release"
)

// Promote makes a hook a tracked object that keeps its place among the hooks.
func Promote(o *object) {
	if o.KeepsPhase {
		o.Events = o.Events&release.Delete | o.Hook.Events&release.Sync
		if !o.Events.Has(release.Sync) {
			o.Events |= release.Pre
		}
	}
	o.Tracked, o.KeepsPhase = true, false
	argocd.RemoveHook(o)
}

// OverrulesAuthor reports whether keeping the author's phase would lose what Helm keeps.
func OverrulesAuthor(o *object) bool {
	return o.IsCRD() || o.Hook.Declared && (o.HoldsData() && (o.IsInstallOnly() || o.DeletionCascades()) ||
		o.IsNeverDeleted() && !o.IsDisposable() && argocd.HookOf(o).Policies == 0)
}

// NeededByAuthorsPreSync returns what must stay in PreSync, since a hook that cannot move needs it there.
func NeededByAuthorsPreSync(p *pass.Pass) map[*object]bool {
	return p.NeedsOf(release.Pre,
		p.Select(func(o *object) bool { return o.KeepsPhase && o.RunsAt(release.Pre) && !OverrulesAuthor(o) }))
}
