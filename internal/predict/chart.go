package predict

import (
	"cmp"
	"slices"

	"github.com/rehook/rehook/internal/engine/argocd"
	"github.com/rehook/rehook/internal/hints"
	"github.com/rehook/rehook/internal/release"
	"github.com/rehook/rehook/internal/yaml"
)

// Chart is a release as it was rendered, with what Helm does with it.
type Chart struct {
	*release.Release
	Helm Life

	hasHelmHooks, hasWorkloads bool
	awaited                    map[*object]bool // what the waits are for
	waits                      map[*object][]wait
	filled                     []hints.Filled
	patched                    []hints.Patched
}

// Read plays a release with Helm, which takes each object for the hook that its plan names.
// The release must not be used for a transformation afterwards.
func Read(r *release.Release) *Chart {
	c := &Chart{Release: r, waits: map[*object][]wait{}, awaited: map[*object]bool{}}
	c.filled = hints.FindFilled(r, func(*object) bool { return true })
	c.patched = hints.FindPatched(r)
	c.hasWorkloads = slices.ContainsFunc(r.Objects(), isRunningWorkload)
	c.hasHelmHooks = slices.ContainsFunc(r.Objects(), func(o *object) bool { return o.Helm().Declared })
	for _, w := range waitsOf(r) {
		c.waits[w.User], c.awaited[w.For] = append(c.waits[w.User], w), true
	}
	baseline := newCluster(c, r, Setup{})
	playHelm(baseline, false)
	c.Helm = baseline.life
	return c
}

// originalsOf returns the chart's object that each applied one stands for.
// A copy has its original's place in the input.
func (c *Chart) originalsOf(applied *release.Release) map[*object]*object {
	if applied == c.Release {
		return nil
	}
	type source struct {
		yaml.Place
		release.Key
	}
	bySource := map[source][]*object{}
	sourceOf := func(o *object, name string) source {
		return source{o.Place, release.Key{Group: o.Group, Kind: o.Kind, Namespace: o.Namespace, Name: name}}
	}
	for _, o := range c.Objects() {
		bySource[sourceOf(o, o.Name)] = append(bySource[sourceOf(o, o.Name)], o)
		// The output knows a name that each render changes only in its steady form.
		if steady := sourceOf(o, o.SteadyName()); steady.Name != o.ChartName() {
			bySource[steady] = append(bySource[steady], o)
		}
	}
	originals := map[*object]*object{}
	for _, o := range applied.Objects() {
		// An object that had only generateName is found under no name.
		for _, name := range []string{o.Name, o.Annotation(release.AnnotationCopyOf), ""} {
			if candidates := bySource[sourceOf(o, name)]; len(candidates) > 0 {
				originals[o] = bestNamesake(candidates, o)
				break
			}
		}
	}
	return originals
}

// bestNamesake goes by the name and the kind of event to tell apart the items of one list.
func bestNamesake(namesakes []*object, o *object) *object {
	if len(namesakes) == 1 {
		return namesakes[0]
	}
	events := o.Hook.Events | argocd.HookOf(o).Phases
	score := func(candidate *object) (points int) {
		own, prefix := candidate.Hook.Events|argocd.HookOf(candidate).Phases, candidate.ChartName()
		for _, match := range []bool{
			len(o.Name) >= len(prefix) && o.Name[:len(prefix)] == prefix, own.Has(events),
			own.Has(release.Sync) == events.Has(release.Sync), own.Has(release.Delete) == events.Has(release.Delete),
		} {
			if points *= 2; match {
				points++
			}
		}
		return points
	}
	return slices.MaxFunc(namesakes, func(a, b *object) int { return cmp.Compare(score(a), score(b)) })
}

// keyOf gives an object with only generateName an identity.
func keyOf(o *object) release.Key {
	key := o.Key
	if o.Name == "" {
		key.Name = o.Origin().GenerateName + "*"
	}
	return key
}

// isEnginesOwn reports whether the object was written for an engine, so that what Helm does with it says nothing.
func isEnginesOwn(o *object) bool {
	return !o.Hook.Declared && (argocd.HookOf(o).Declared || o.HasAnnotation(release.AnnotationStage) ||
		o.HasAnnotation(release.AnnotationDigest))
}

func isRunningWorkload(o *object) bool { return !o.Hook.Declared && o.IsWorkload() && o.StartsPods() }
