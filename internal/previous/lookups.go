package previous

import (
	"slices"

	"github.com/rehook/rehook/internal/engine/argocd"
	"github.com/rehook/rehook/internal/release"
	"github.com/rehook/rehook/internal/volatile"
	"github.com/rehook/rehook/internal/yaml"
)

// answerLookups takes over what the chart renders differently when lookup finds the previous output. The text
// stays that of the first render, and so does what the chart leaves out once it exists, which must not be pruned.
func (w *work) answerLookups() error {
	request := w.Request
	request.Cluster = volatile.Cluster(w.Previous.Release, w.Previous.Objects(), w.latest.Templates)
	answered, err := w.Renderer.Render(w.ctx, request)
	if err != nil {
		return err
	}
	again := answered
	if request.Pinned = true; answered.Varies {
		if again, err = w.Renderer.Render(w.ctx, request); err != nil {
			request.Pinned = false
			again, err = w.Renderer.Render(w.ctx, request)
		}
	}
	if err != nil {
		return err
	}
	objects, err := w.objectsOf(answered.Manifests)
	if err != nil {
		return err
	}
	others, err := w.objectsOf(again.Manifests)
	if err != nil {
		return err
	}
	partners, added := volatile.Pair(w.objects, objects)
	repeats, _ := volatile.Pair(objects, others)
	// Objects that only take each other's place in a template are not the same.
	paired := len(partners)
	for position, first := range w.first.Objects() {
		o := w.objects[position]
		if partners[o] != nil && partners[o].Name != o.Name && first.SteadyName() == first.ChartName() {
			delete(partners, o)
		}
	}
	isRandom := func(o *object) bool { return repeats[o] == nil || !yaml.Equal(o.Get(), repeats[o].Get()) }
	if (len(partners) < paired || slices.ContainsFunc(added, isRandom)) && !w.Request.IsInstall {
		return errGuarded // only a render that has these objects from the start can keep their values
	}
	w.added = added
	fields := map[int]map[string]*field{}
	for _, f := range w.fields {
		if fields[f.position] == nil {
			fields[f.position] = map[string]*field{}
		}
		fields[f.position][argocd.Pointer(f.Path...)] = f
	}
	for position, o := range w.objects {
		if found := partners[o]; found != nil && repeats[found] != nil {
			w.takeOver(position, found, repeats[found], fields[position])
		}
	}
	return nil
}

// takeOver takes the fields in which found differs, unless they are kept already, or repeat shows them to be random.
func (w *work) takeOver(position int, found, repeat *object, fields map[string]*field) {
	o := w.objects[position]
	take := func(path []string) {
		at := release.ChangingField{Path: path}
		value, _ := at.In(found.Get())
		again, _ := at.In(repeat.Get())
		f := fields[argocd.Pointer(path...)]
		isSteady := yaml.Equal(value, again)
		switch {
		case f != nil && f.kept, w.isSameChecksum(position, path):
			return
		case f != nil && isSteady:
			f.renewed = false
		case f != nil && f.renewed && f.Certificate:
			// The authority that the chart has looked up must sign it.
		case !isSteady:
			return
		}
		w.edits = append(w.edits, edit{position, path, value})
	}
	for _, path := range volatile.Differences(o.Get(), found.Get()) {
		at := release.ChangingField{Path: path}
		own, _ := at.In(o.Get())
		value, _ := at.In(found.Get())
		if !yaml.IsMap(own) || !yaml.IsMap(value) {
			take(path)
			continue
		}
		for key := range yaml.Fields(value) {
			if yaml.Get(own, key) == nil {
				take(append(slices.Clip(path), key))
			}
		}
	}
}

// isSameChecksum spares pods a restart where a template only lays out what it has looked up in another way.
func (w *work) isSameChecksum(position int, path []string) bool {
	o, old := w.objects[position], w.olds[position]
	own, _ := release.ChangingField{Path: path}.In(o.Get())
	return old != nil && volatile.IsChecksum(path, yaml.Text(own)) &&
		yaml.Equal(own, counterpart(o.Get(), old.Get(), path))
}
