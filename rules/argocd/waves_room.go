package argocd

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
	if pl := w.places[o]; w.raised > 0 && w.MayEdit(o) &&
		(pl.Wave > w.post.Wave || pl.Wave == w.post.Wave && w.post.ComesLater(o)) {
		pl.Wave += w.raised
	}
}
