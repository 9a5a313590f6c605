package previous

import (
	"context"
	"fmt"
	"slices"

	"github.com/rehook/rehook/internal/release"
	"github.com/rehook/rehook/internal/volatile"
	"github.com/rehook/rehook/internal/yaml"
)

// work gives one render the old values.
//
// It finds the results of random functions in the previous output and renders with those, so that all which derives
// from them is right. What cannot be found, such as an authority's key, is copied field by field if its inputs are
// the same.
type work struct {
	Carrier
	ctx    context.Context
	first  *release.Release
	latest volatile.Rendered
	// objects are those of the latest render, in the order of the first. olds has each in the previous output, or nil.
	objects, olds []*object
	printed       []bool
	fields        []*field
	unknown       []int           // the calls whose old results were not found
	isNew         map[*field]bool // the fields that those feed
	edits         []edit
	revisions     map[int]int
	added         []*object
	targets       map[release.Key]*object // what the output would replace, once that is asked

	// manifests is the result. all holds its objects, and written those of the first render, in that order.
	manifests []byte
	all       *release.Release
	written   []*object

	// install is the render from which objects of the previous output are carried over. Stranded ones could not be.
	install     *work
	carriedOver map[*object]bool
	stranded    []*object
}

func (c Carrier) start(ctx context.Context, probed volatile.Probed) (*work, error) {
	_, first, err := load(c.Request.Namespace, yaml.Input{Name: "chart", Data: probed.Manifests})
	if err != nil {
		return nil, err
	}
	first.Mark(probed.Changes)
	w := &work{
		Carrier: c, ctx: ctx, first: first, latest: probed.Rendered, objects: first.Objects(),
		revisions: map[int]int{}, carriedOver: map[*object]bool{},
	}
	olds := findAll(w.objects, c.Previous.Release)
	for _, o := range w.objects {
		w.olds = append(w.olds, olds[o])
	}
	return w, nil
}

func (w *work) objectsOf(manifests []byte) ([]*object, error) {
	_, r, err := load(w.Request.Namespace, yaml.Input{Name: "chart", Data: manifests})
	if err != nil {
		return nil, err
	}
	return r.Objects(), nil
}

// carry writes the render, with the old values in those objects that will be printed.
func (w *work) carry(isPrinted func(position int) bool) error {
	for position, o := range w.objects {
		w.printed = append(w.printed, isPrinted(position))
		for i := range o.Changing() {
			if f := newField(&o.Changing()[i], position, o, w.olds[position]); f != nil && w.printed[position] {
				w.fields = append(w.fields, f)
			}
		}
	}
	err := w.keepValues()
	if err == nil {
		err = w.follow()
	}
	if err != nil {
		return fmt.Errorf("rendering with the previous values: %w", err)
	}
	return w.write()
}

func (w *work) keepValues() error {
	w.findExpired()
	w.replay()
	var copied, stale []*field
	for _, f := range w.fields {
		switch {
		case f.hasOld && f.old == f.value:
			f.kept = true
		case f.isOpenChecksum():
		case f.hasOld && f.sameInputs && !f.expired:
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
	if w.latest.LooksUp && w.Request.Cluster == nil {
		return w.answerLookups()
	}
	return nil
}

// render renders with the results of calls, and returns the objects that stand for those of the latest render, then any
// others.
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
	if err := w.findNew(); err != nil {
		return err
	}
	anew := slices.DeleteFunc(slices.Clone(stale), func(f *field) bool {
		probe := *f
		return !w.isNew[f] || probe.agreeWith(copied)
	})
	var groups []map[*field]bool
	for _, i := range w.unknown {
		if len(anew) > 0 && len(copied) > 0 {
			group, err := w.fedBy(i)
			if err != nil {
				return err
			}
			groups = append(groups, group)
		}
	}
	for i := 0; i < len(anew); i++ {
		for _, other := range copied {
			feedsBoth := func(fed map[*field]bool) bool { return fed[anew[i]] && fed[other] }
			if other.kept && !anew[i].Checksum && slices.ContainsFunc(groups, feedsBoth) {
				other.kept, other.expired = false, anew[i].expired
				anew = append(anew, other)
			}
		}
	}
	copied = slices.DeleteFunc(copied, func(f *field) bool { return !f.kept })
	for _, f := range stale {
		f.kept = w.isNew[f] && !slices.Contains(anew, f) && f.agreeWith(copied)
	}
	return w.noteRenewed(anew)
}

func (w *work) findNew() (err error) {
	if w.isNew == nil && len(w.unknown) > 0 {
		w.isNew, err = w.fedBy(w.unknown...)
	}
	return err
}

// noteRenewed marks the fields that get a new value, and those among them that a new password or key feeds.
func (w *work) noteRenewed(fields []*field) (err error) {
	draws := slices.DeleteFunc(slices.Clone(w.unknown), func(i int) bool {
		return !volatile.Functions[w.latest.Calls[i].Function].IsChance
	})
	var drawn map[*field]bool
	if len(fields) > 0 && len(draws) > 0 {
		drawn, err = w.fedBy(draws...)
	}
	for _, f := range fields {
		f.renewed, f.drawn, f.Unsalted = true, drawn[f], false
	}
	return err
}
