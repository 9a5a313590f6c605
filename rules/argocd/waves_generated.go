package argocd

import (
	"slices"

	"github.com/rehook/rehook/internal/engine/argocd"
	"github.com/rehook/rehook/internal/finding"
	"github.com/rehook/rehook/internal/pass"
	"github.com/rehook/rehook/internal/release"
	"github.com/rehook/rehook/internal/volatile"
)

// Argo CD renders again between two waves whenever the cluster has gained an API. So objects that may hold the same
// generated value, as a Secret and a webhook's caBundle do, must not be parted.

func holdsGeneratedValue(o *object) bool {
	return !o.NeverApplied && slices.ContainsFunc(o.Changing(), func(f release.ChangingField) bool {
		return !f.Checksum && !volatile.IsMark(f)
	})
}

// partsGeneratedValues reports whether some tracked objects with a generated value would move, and others would not.
func partsGeneratedValues(p *pass.Pass, moves func(*object) bool) bool {
	holders := p.Select(func(o *object) bool { return o.Tracked && holdsGeneratedValue(o) })
	return slices.ContainsFunc(holders, moves) &&
		slices.ContainsFunc(holders, func(o *object) bool { return !moves(o) })
}

func hasOwnWave(o *object) bool {
	_, hasWave := argocd.ExplicitWave(o)
	return hasWave && !isFree(o)
}

// canComeEarly reports whether o may follow an object with which it may share a value. A workload would start too
// soon, and a webhook could refuse the pods of the waves between.
func (w *scheduler) canComeEarly(o *object) bool {
	return o.Tracked && o.IsConfig() && !hasOwnWave(o) && w.MayEdit(o)
}

func (w *scheduler) canAllComeEarly(objects []*object) bool {
	return !slices.ContainsFunc(objects, func(o *object) bool { return !w.canComeEarly(o) })
}

// generatedBySlot returns the objects with a generated value, by the slot in which they are applied.
func (w *scheduler) generatedBySlot() map[argocd.Slot][]*object {
	bySlot := map[argocd.Slot][]*object{}
	for _, o := range w.places.InOrder(w.Release, holdsGeneratedValue) {
		bySlot[w.places[o].First()] = append(bySlot[w.places[o].First()], o)
	}
	return bySlot
}

// findTied returns the objects that may share a generated value with one that could not follow them.
func (w *scheduler) findTied() map[*object]bool {
	tied := map[*object]bool{}
	for _, holders := range w.generatedBySlot() {
		if len(holders) > 1 && !w.canAllComeEarly(holders) {
			for _, o := range holders {
				tied[o] = true
			}
		}
	}
	return tied
}

// joinGeneratedValues applies the objects with a generated value together with the first of them. If one cannot
// follow, the release's own CRDs at least must not come between them.
func (w *scheduler) joinGeneratedValues() {
	holders := w.places.InOrder(w.Release, func(o *object) bool {
		// Most hooks have a random part only so that each run is new.
		mayShare := o.Tracked || slices.ContainsFunc(o.Changing(), volatile.IsOnceInSpec)
		return mayShare && holdsGeneratedValue(o) && !hasOwnWave(o)
	})
	if len(holders) == 0 {
		return
	}
	first := w.places[holders[0]].First()
	var joined, apart []*object
	for _, o := range holders {
		switch {
		case w.places[o].First() == first:
		case w.canComeEarly(o) && w.pullWithNamespace(o, first):
			joined = append(joined, o)
		default:
			apart = append(apart, o)
		}
	}
	if len(joined) > 0 {
		w.Note(holders[0], "These objects may share its generated value, so they are applied in its wave.", joined...)
	}
	if len(apart) == 0 {
		return
	}
	w.pullDefinitions(w.places[apart[len(apart)-1]].First(), argocd.Slot{Phase: first.Phase, Wave: first.Wave - 1})
	warning := w.Warn(holders[0], "Objects that repeat its generated value may get a different one. They come in a "+
		"later wave, and Argo CD renders again between waves if another application adds a CRD.", apart...)
	warning.Rule = finding.RuleChangingValue
	warning.Advise("Set the value yourself, or install this application while no other adds CRDs.")
}

// pullDefinitions applies the CRDs that come before the end no later than at the given slot.
func (w *scheduler) pullDefinitions(end, at argocd.Slot) {
	for _, crd := range w.places.InOrder(w.Release, func(o *object) bool {
		return o.IsCRD() && !holdsGeneratedValue(o) && w.places[o].First().Compare(end) < 0
	}) {
		w.pull(crd, at)
	}
}

// applyKeptValuesFirst takes the values that Helm makes once, or that objects may share, out of the last wave. Argo CD
// ends a sync without waiting until its cache shows that wave's objects. If a new render came before the cache has one,
// self-heal would take it for missing and write the new value, whatever the Application ignores.
func (w *scheduler) applyKeptValuesFirst() {
	placed := w.places.InOrder(w.Release, func(*object) bool { return true })
	if len(placed) == 0 {
		return
	}
	last := w.places[placed[len(placed)-1]].First()
	before, generated := argocd.Slot{Phase: release.Apply, Wave: last.Wave - 1}, w.generatedBySlot()[last]
	// Helm changes no ordinary object while a hook runs.
	runsBefore := func(o *object) bool { return o.IsRunnable() && w.places[o].First() == before }
	switch {
	case last.Phase != release.Apply, len(generated) < 2 && !slices.ContainsFunc(generated, (*object).IsMadeOnce),
		slices.ContainsFunc(placed, runsBefore):
	case w.canAllComeEarly(generated):
		for _, o := range generated {
			w.pullWithNamespace(o, before)
		}
	default:
		// A CRD of the same wave would both stall the cache and cause the new render.
		w.pullDefinitions(argocd.Slot{Phase: release.Apply, Wave: last.Wave + 1}, before)
	}
}
