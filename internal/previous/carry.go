package previous

import (
	"context"
	"fmt"
	"slices"

	"github.com/rehook/rehook/internal/release"
	"github.com/rehook/rehook/internal/volatile"
	"github.com/rehook/rehook/internal/yaml"
)

// Carrier renders a chart with the previous output's values.
type Carrier struct {
	Renderer volatile.Renderer
	Request  volatile.Request
	Previous *release.Release
	// Printed holds the lines at which those objects of the probed render start that reach the output.
	Printed map[int]bool
}

// Carry returns the probed render with the old values, and its changing fields.
//
// It finds the results of random functions in the previous output and renders with those, so that all which derives
// from them is right. What cannot be found, such as an authority's key, is copied field by field if its inputs are the same.
func (c Carrier) Carry(ctx context.Context, probed volatile.Probed) ([]byte, *release.Changes, error) {
	changes := *probed.Changes
	if changes.Carried = true; !probed.Varies && !probed.LooksUp {
		return probed.Manifests, &changes, nil
	}
	c.Request.Namespace = probed.Namespace
	w := &work{Carrier: c, ctx: ctx, latest: probed.Rendered}
	first, err := w.objectsOf(probed.Manifests)
	if err != nil {
		return nil, nil, err
	}
	w.objects = first
	for _, o := range first {
		o.Mark(&changes)
	}
	w.readFields(first)
	if err := w.carry(); err != nil {
		return nil, nil, fmt.Errorf("rendering with the previous values: %w", err)
	}
	manifests, objects, err := w.write()
	if err != nil {
		return nil, nil, err
	}
	w.noteRenamed(objects)
	// A name that has got its old value back is a new identity.
	changes.Fields = map[release.Identity][]release.ChangingField{}
	for i, o := range first {
		if len(o.Changing()) > 0 {
			changes.Fields[objects[i].Identity()] = o.Changing()
		}
	}
	return manifests, &changes, nil
}

type work struct {
	Carrier
	ctx    context.Context
	latest volatile.Rendered
	// objects are those of the latest render, in the order of the first. olds has each in the previous output, or nil.
	objects, olds []*object
	fields        []*field
	unknown       []int // the calls whose old results were not found
	edits         []edit
	added         []*object
}

func (w *work) objectsOf(manifests []byte) ([]*object, error) {
	_, r, err := load(w.Request.Namespace, yaml.Input{Name: "chart", Data: manifests})
	if err != nil {
		return nil, err
	}
	return r.Objects(), nil
}

func (w *work) readFields(objects []*object) {
	olds := findAll(objects, w.Previous)
	for position, o := range objects {
		w.olds = append(w.olds, olds[o])
		for i := range o.Changing() {
			if f := newField(&o.Changing()[i], position, o, olds[o]); f != nil && w.Printed[o.Place.Line] {
				w.fields = append(w.fields, f)
			}
		}
	}
}

func (w *work) carry() error {
	w.replay()
	var copied, stale []*field
	for _, f := range w.fields {
		switch {
		case f.hasOld && f.old == f.value:
			f.kept = true
		case f.hasOld && f.sameInputs:
			f.kept, copied = true, append(copied, f)
		default:
			stale = append(stale, f)
		}
	}
	if err := w.renew(copied, stale); err != nil {
		return err
	}
	for _, f := range w.fields {
		if f.kept {
			w.edits = append(w.edits, edit{f.position, f.Path, f.oldNode()})
		}
	}
	if w.latest.LooksUp {
		return w.answerLookups()
	}
	return nil
}

// render renders with the results of calls, and returns the objects that stand for those of the latest render, then any others.
func (w *work) render(calls []volatile.Call) (volatile.Rendered, []*object, error) {
	request := w.Request
	request.Replay = calls
	rendered, err := w.Renderer.Render(w.ctx, request)
	if err != nil {
		return rendered, nil, err
	}
	others, err := w.objectsOf(rendered.Manifests)
	partners, added := volatile.Pair(w.objects, others)
	ordered := make([]*object, len(w.objects))
	for i, o := range w.objects {
		ordered[i] = partners[o]
	}
	return rendered, append(ordered, added...), err
}

// replay renders again with each result that the previous output shows.
func (w *work) replay() {
	calls, all := slices.Clone(w.latest.Calls), []int{}
	for i, call := range calls {
		all = append(all, i)
		if volatile.Functions[call.Function].IsChance {
			if old, found := recoverResult(call.Values[0], w.fields); found {
				calls[i].Values = []string{old}
				continue
			}
		}
		w.unknown = append(w.unknown, i)
	}
	if len(w.unknown) == len(calls) {
		return
	}
	rendered, objects, err := w.render(calls)
	if err != nil || !haveSameShape(w.objects, objects) || len(rendered.Calls) != len(calls) {
		// The chart has refused an old value, or acts on it. The fields can still be copied.
		w.unknown = all
		return
	}
	w.latest, w.objects = rendered, objects
	for _, f := range w.fields {
		node, _ := f.In(objects[f.position].Get())
		f.value = yaml.Text(node)
	}
}

// fedBy returns the fields that change if the calls are made afresh.
func (w *work) fedBy(indexes ...int) (map[*field]bool, error) {
	calls := slices.Clone(w.latest.Calls)
	for _, i := range indexes {
		calls[i].Values = nil
	}
	_, objects, err := w.render(calls)
	if err != nil {
		return nil, err
	}
	fed := map[*field]bool{}
	for _, f := range w.fields {
		if o := objects[f.position]; o != nil {
			node, _ := f.In(o.Get())
			fed[f] = yaml.Text(node) != f.value
		}
	}
	return fed, nil
}

// renew keeps the fields that need a new value in step with those that share it, as a certificate with its caBundle.
func (w *work) renew(copied, stale []*field) error {
	stale = slices.DeleteFunc(stale, func(f *field) bool { return f.Checksum })
	if len(stale) == 0 || len(w.unknown) == 0 {
		return nil
	}
	isNew, err := w.fedBy(w.unknown...)
	if err != nil {
		return err
	}
	renewed := slices.DeleteFunc(slices.Clone(stale), func(f *field) bool {
		probe := *f
		return !isNew[f] || probe.agreeWith(copied)
	})
	var groups []map[*field]bool
	for _, i := range w.unknown {
		if len(renewed) > 0 && len(copied) > 0 {
			group, err := w.fedBy(i)
			if err != nil {
				return err
			}
			groups = append(groups, group)
		}
	}
	for i := 0; i < len(renewed); i++ {
		for _, other := range copied {
			if other.kept && !renewed[i].Checksum && slices.ContainsFunc(groups, func(fed map[*field]bool) bool { return fed[renewed[i]] && fed[other] }) {
				other.kept, renewed = false, append(renewed, other)
			}
		}
	}
	copied = slices.DeleteFunc(copied, func(f *field) bool { return !f.kept })
	for _, f := range stale {
		f.kept = isNew[f] && !slices.Contains(renewed, f) && f.agreeWith(copied)
	}
	for _, f := range renewed {
		f.Renewed = f.hasOld && !f.Checksum
	}
	return nil
}
