package argocd

import (
	"github.com/rehook/rehook/internal/engine/argocd"
	"github.com/rehook/rehook/internal/release"
)

// applyKeptValuesFirst takes a Secret with a value that Helm makes once out of the last wave. Argo CD ends a sync
// without waiting until its cache shows that wave's objects. If a new render came before the cache has the Secret,
// self-heal would take it for missing and write the new value, whatever the Application ignores.
func (w *scheduler) applyKeptValuesFirst() {
	placed := w.places.InOrder(w.Release, func(*object) bool { return true })
	if len(placed) == 0 {
		return
	}
	last := w.places[placed[len(placed)-1]].First()
	before := argocd.Slot{Phase: release.Apply, Wave: last.Wave - 1}
	for _, o := range placed {
		// Helm changes no ordinary object while a hook runs.
		if o.IsRunnable() && w.places[o].First() == before {
			return
		}
	}
	for _, o := range placed {
		if _, hasWave := argocd.ExplicitWave(o); o.Tracked && o.IsSecret() && o.IsMadeOnce() && !hasWave &&
			w.places[o].First() == last {
			w.pullWithNamespace(o, before)
		}
	}
}
