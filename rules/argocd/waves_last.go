package argocd

import (
	"slices"

	"github.com/rehook/rehook/internal/engine/argocd"
	"github.com/rehook/rehook/internal/finding"
	"github.com/rehook/rehook/internal/hints"
	"github.com/rehook/rehook/internal/release"
)

// findLastWave returns the objects that may never get healthy, and so are to follow the post hooks.
// Argo CD waits for the health of every wave but a last one with no hook in it.
func (w *scheduler) findLastWave() []*object {
	posts := w.Select(func(o *object) bool { return !o.NeverApplied && o.Events.Has(release.Post) })
	helmWaits := w.Settings.Wait != nil && *w.Settings.Wait
	// Nothing can follow a PostSync hook that is not rehook's to move.
	if helmWaits || slices.ContainsFunc(posts, func(o *object) bool { return o.KeepsPhase }) ||
		!slices.ContainsFunc(posts, func(o *object) bool { return o.IsHook() || !o.IsPassive() }) {
		return nil
	}
	// Most Ingresses get an address, so they keep their place unless the user has asked for Helm's own timing.
	withIngresses := w.Settings.Exact || w.Settings.Wait != nil || w.post.AddsWait
	return hints.Unneeded(w.Release, w.Editable(func(o *object) bool {
		_, hasWave := argocd.ExplicitWave(o)
		return o.IsOrdinary() && !hasWave && (o.IsClaim() || o.IsIngress() && withIngresses)
	}))
}

// placeLastWave puts the last wave after all else.
func (w *scheduler) placeLastWave() {
	last := argocd.Place{Phases: release.Apply}
	for _, o := range w.last {
		delete(w.places, o)
	}
	for _, pl := range w.places {
		if pl.Phases.Has(release.Apply) {
			last.Wave = max(last.Wave, pl.Wave+1)
		}
	}
	for _, o := range w.last {
		w.places[o] = &last
		why := "No pod of a sync uses it, so it may stay pending."
		if o.IsIngress() {
			why = "It is not healthy until it has an address, which Helm does not wait for."
		}
		w.Note(o,
			why+" It is applied after the post hooks have succeeded, in a last wave that Argo CD does not wait for.").
			Advise("If a workload or a hook needs it, give it a `leave-alone` override, or use %s.", finding.Wait)
	}
}
