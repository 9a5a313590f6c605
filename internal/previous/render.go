package previous

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"

	"github.com/rehook/rehook/internal/release"
	"github.com/rehook/rehook/internal/volatile"
)

// Carrier renders a chart with the previous output's values.
type Carrier struct {
	Renderer volatile.Renderer
	Request  volatile.Request
	Previous *Output
	// Target is the file or folder that will be written, or "". It need not be the previous output.
	Target string
	// Printed returns the lines at which those objects of a render start that reach the output.
	Printed func(volatile.Probed) (map[int]bool, error)
}

// errGuarded means that a render in which lookup finds nothing cannot stand for the chart.
var errGuarded = errors.New("the chart needs an answer to a lookup")

// Carry returns the chart's manifests with the old values, and what is known of their changing fields.
// It takes the results of [volatile.Probe], whose error it passes on unless the previous output cures it.
func (c Carrier) Carry(ctx context.Context, probed volatile.Probed, probeErr error) ([]byte, *release.Changes, error) {
	c.Request.Namespace = probed.Namespace
	var w *work
	err := probeErr
	if err == nil {
		w, err = c.carryAll(ctx, probed)
	}
	if probeErr != nil && probed.LooksUp || errors.Is(err, errGuarded) {
		c.Request.Cluster = volatile.Cluster(c.Previous.Release, c.Previous.Objects(), probed.Templates)
		if probed, err = volatile.Probe(ctx, c.Renderer, c.Request); err == nil {
			w, err = c.carryAll(ctx, probed)
		}
	}
	if err != nil {
		return nil, nil, err
	}
	return w.finish(*probed.Changes)
}

func (c Carrier) carryAll(ctx context.Context, probed volatile.Probed) (*work, error) {
	lines, err := c.Printed(probed)
	if err != nil {
		return nil, err
	}
	w, err := c.start(ctx, probed)
	if err != nil {
		return nil, err
	}
	if err := w.carry(func(position int) bool { return lines[w.objects[position].Place.Line] }); err != nil {
		return nil, err
	}
	return w, w.carryOver()
}

// carryOver adds what the chart renders only at install, or only while lookup does not find it. Its file would
// be removed, and the engine would prune it. Only the chart can tell it from an object that it has dropped for good.
func (w *work) carryOver() error {
	matched := map[*object]bool{}
	for _, old := range w.olds {
		matched[old] = true
	}
	isGone := func(old *object) bool {
		return !matched[old] && w.Previous.wrote(old) && !old.IsRunnable() && !old.IsHelper() &&
			!old.HasAnnotation(release.AnnotationCopyOf) && len(w.all.Named(old.Key)) == 0
	}
	gone := w.Previous.Select(isGone)
	isFreshInstall := !w.latest.IsUpgrade && w.Request.Cluster == nil
	if isFreshInstall || len(gone)+len(w.Previous.sealed)+len(w.Previous.missing) == 0 && w.Previous.opaque == nil {
		return nil
	}
	c := w.Carrier
	c.Request.IsUpgrade, c.Request.IsInstall = false, true
	if c.Request.Cluster != nil {
		rest := w.Previous.Select(func(old *object) bool { return !isGone(old) })
		c.Request.Cluster = volatile.Cluster(w.Previous.Release, rest, w.latest.Templates)
	}
	probed, err := volatile.Probe(w.ctx, c.Renderer, c.Request)
	if err != nil {
		w.stranded = gone
		return w.ctx.Err()
	}
	install, err := c.start(w.ctx, probed)
	if err != nil {
		return err
	}
	w.install = install
	err = install.carry(func(position int) bool {
		o, old := install.objects[position], install.olds[position]
		if _, hidden := w.Previous.hides(o); o.IsRunnable() || len(w.all.Named(o.Key)) > 0 ||
			old == nil && !hidden || old != nil && !isGone(old) {
			return false
		}
		// Helm removes no hook that has succeeded without a policy for it.
		stays := o.Helm().Declared && o.IsLeftInPlace() || o.IsNeverPruned()
		w.carriedOver[old] = stays || len(w.all.Users(o.Key)) > 0
		return w.carriedOver[old]
	})
	return err
}

// finish joins the carried objects to the render, and words what has become of the values.
func (w *work) finish(changes release.Changes) ([]byte, *release.Changes, error) {
	changes.Carried, changes.Fields = true, w.changing()
	manifests, remarks := w.manifests, w.remarks(w.written)
	if install := w.install; install != nil {
		for position, o := range install.written {
			if !install.printed[position] {
				continue
			}
			text, err := o.Text()
			if err != nil {
				return nil, nil, err
			}
			manifests = slices.Concat(manifests, []byte("---\n"), bytes.TrimPrefix(text, []byte("---\n")))
		}
		fields := install.changing()
		maps.Copy(fields, changes.Fields)
		changes.Fields, remarks = fields, append(remarks, install.remarks(install.written)...)
	}
	for _, old := range w.stranded {
		for _, user := range w.all.Users(old.Key) {
			remarks = append(remarks, remark{stillUsed.Of(old.String()), user.Identity()})
		}
	}
	r, err := volatile.Load(manifests, w.Request.Namespace)
	if err != nil {
		return nil, nil, fmt.Errorf("rendering with the previous values: %w", err)
	}
	objects := map[release.Identity]*object{}
	for _, o := range r.Objects() {
		objects[o.Identity()] = o
	}
	for _, said := range remarks {
		said.Object = objects[said.of].Describe()
		changes.Said = append(changes.Said, said.Difference)
	}
	return manifests, &changes, nil
}

// changing returns the changing fields by the written objects. A name that has its old value back is a new identity.
func (w *work) changing() map[release.Identity][]release.ChangingField {
	fields := map[release.Identity][]release.ChangingField{}
	for position, o := range w.first.Objects() {
		if len(o.Changing()) > 0 {
			fields[w.written[position].Identity()] = o.Changing()
		}
	}
	return fields
}
