package argocd

import (
	"slices"

	"github.com/rehook/rehook/internal/engine/argocd"
	"github.com/rehook/rehook/internal/release"
	"github.com/rehook/rehook/internal/volatile"
)

// Argo CD renders again between two waves whenever the cluster has gained an API. So objects that may hold the same
// generated value, as a Secret and a webhook's caBundle do, must not be parted.

func holdsGeneratedValue(o *object) bool {
	return slices.ContainsFunc(o.Changing(), func(f release.ChangingField) bool {
		return !f.Checksum && !volatile.IsMark(f)
	})
}

// generatedBySlot returns the objects with a generated value, by the slot in which they are applied.
func (w *scheduler) generatedBySlot() map[argocd.Slot][]*object {
	bySlot := map[argocd.Slot][]*object{}
	for _, o := range w.places.InOrder(w.Release, holdsGeneratedValue) {
		bySlot[w.places[o].First()] = append(bySlot[w.places[o].First()], o)
	}
	return bySlot
}

// applyKeptValuesFirst takes the Secrets with values that Helm makes once out of the last wave. Argo CD ends a sync
// without waiting until its cache shows that wave's objects. If a new render came before the cache has a Secret,
// self-heal would take it for missing and write the new value, whatever the Application ignores.
func (w *scheduler) applyKeptValuesFirst() {
	placed := w.places.InOrder(w.Release, func(*object) bool { return true })
	if len(placed) == 0 {
		return
	}
	last := w.places[placed[len(placed)-1]].First()
	before, generated := argocd.Slot{Phase: release.Apply, Wave: last.Wave - 1}, w.generatedBySlot()[last]
	mustStay := func(o *object) bool {
		_, hasWave := argocd.ExplicitWave(o)
		return !o.Tracked || !o.IsSecret() || hasWave || !w.MayEdit(o)
	}
	// Helm changes no ordinary object while a hook runs.
	runsBefore := func(o *object) bool { return o.IsRunnable() && w.places[o].First() == before }
	if !slices.ContainsFunc(generated, (*object).IsMadeOnce) || slices.ContainsFunc(generated, mustStay) ||
		slices.ContainsFunc(placed, runsBefore) {
		return
	}
	for _, o := range generated {
		w.pullWithNamespace(o, before)
	}
}
