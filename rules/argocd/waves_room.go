package argocd

import (
	"github.com/rehook/rehook/internal/engine/argocd"
	"github.com/rehook/rehook/internal/release"
)

// makeRoomForPostHooks raises the workloads above the backends, and above the Jobs that run one by one before them.
func (w *scheduler) makeRoomForPostHooks() {
	if w.raised = len(w.post.Leading); w.post.AfterBackends {
		w.raised++
	}
	for o := range w.places {
		if !o.KeepsPhase {
			w.raise(o)
		}
	}
	w.high += w.raised
}

func (w *scheduler) raise(o *object) {
	if pl := w.places[o]; w.raised > 0 && w.MayEdit(o) && (pl.Wave > w.post.Wave || pl.Wave == w.post.Wave && w.post.ComesLater(o)) {
		pl.Wave += w.raised
	}
}

// placeMarkers finds the first free waves after the last hook. Any wave after the ordinary
// objects makes Argo CD wait for their health, so the markers come before them if the hooks do.
func (w *scheduler) placeMarkers() argocd.Place {
	if len(w.last) > 0 {
		return w.placeLastWave()
	}
	after, before := argocd.Place{Phases: release.Post}, argocd.Place{Phases: release.Pre}
	late := false
	for o, pl := range w.places {
		if pl.Phases.Has(release.Post) {
			after.Wave = max(after.Wave, pl.Wave+1)
		}
		if pl.Phases.Has(release.Pre) {
			before.Wave = max(before.Wave, pl.Wave+1)
		}
		late = late || o.IsHook() && (pl.Phases.Has(release.Post) || pl.Phases.Has(release.Apply) && pl.Wave >= w.low)
	}
	switch {
	case late || !w.Settings.Exact:
		return after
	case !w.pre.InSync:
		return before
	}
	for _, pl := range w.places {
		if pl.Phases.Has(release.Apply) && pl.Wave < w.low {
			pl.Wave -= argocd.Markers
		}
	}
	return argocd.Place{Phases: release.Apply, Wave: w.low - argocd.Markers}
}
