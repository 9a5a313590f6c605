package predict

import (
	"cmp"
	"slices"
	"strings"

	"github.com/rehook/rehook/internal/release"
	"github.com/rehook/rehook/internal/rules"
)

// Chart is a release as it was rendered, with what Helm does with it.
type Chart struct {
	*release.Release
	Helm Life

	hasHelmHooks bool
	waits        map[*object][]rules.Wait
	generated    map[release.Key]*object // by generateName, less its last dash
}

// Read plays a release with Helm. The release must not be used for a transformation afterwards.
func Read(r *release.Release) *Chart {
	c := &Chart{Release: r, waits: map[*object][]rules.Wait{}, generated: map[release.Key]*object{}}
	for _, o := range r.Objects() {
		c.hasHelmHooks = c.hasHelmHooks || o.Helm.Declared
		if key := o.Key; o.Name == "" {
			key.Name = strings.TrimRight(o.Origin.GenerateName, "-.")
			c.generated[key] = o
		}
	}
	for _, wait := range rules.Waits(r) {
		c.waits[wait.User] = append(c.waits[wait.User], wait)
	}
	c.Helm = playHelm(newCluster(c, r))
	return c
}

// Engine is what applies the manifests.
type Engine struct {
	// Name is argocd, flux or plain.
	Name    string
	Version rules.Version
}

// HasHooks reports whether the engine is Argo CD.
func (e Engine) HasHooks() bool { return e.Name != "flux" && e.Name != "plain" }

// Predict plays the engine with the chart's own objects, or with what rehook has made of them.
func (c *Chart) Predict(engine Engine, applied *release.Release) (Prediction, error) {
	cl := newCluster(c, applied)
	if cl.hookless = !engine.HasHooks(); cl.hookless {
		if err := playHookless(cl, engine.Name == "flux"); err != nil {
			return Prediction{}, err
		}
	} else {
		playArgoCD(cl, engine.Version)
	}
	cl.compare()
	hazards, err := rules.Hazards(applied, engine.Version, !cl.hookless)
	for _, f := range hazards {
		cl.addHazard(f, engine.Version)
	}
	slices.SortStableFunc(cl.problems, func(a, b Problem) int {
		return cmp.Or(cmp.Compare(b.Severity, a.Severity), cmp.Compare(a.Stages[0], b.Stages[0]))
	})
	return Prediction{Life: cl.life, Problems: cl.problems}, err
}

func (c *cluster) addHazard(f rules.Finding, version rules.Version) {
	problem := Problem{Rule: f.Rule, Severity: f.Severity, Effect: f.Effects[0], Object: f.Object, Message: f.Message, Remedy: f.Remedy}
	switch {
	case f.Rule == rules.Sidecars.ID:
		problem.Severity = rules.Error
	case f.Rule == rules.ApplicationSetFinalizers.ID && version.IsSet():
		problem.Severity = rules.Error
	case f.Rule == rules.ApplicationSetFinalizers.ID:
		problem.OlderOnly = true
	}
	stages := []Stage{Install, Upgrade}
	if f.Object.IsApplicationSet() || (f.Object.Helm.Events | f.Object.Argo().Phases).Only(release.Delete) {
		stages = []Stage{Delete}
	}
	for _, c.stage = range stages {
		c.report(problem)
	}
}

// original returns the chart's object that an applied one stands for, or itself if there is none.
func (c *cluster) original(o *object) *object {
	if c.applied == c.chart.Release {
		return o
	}
	key := o.Key
	key.Name = cmp.Or(o.Annotation(release.AnnotationCopyOf), o.Name)
	switch namesakes := c.chart.Named(key); {
	case len(namesakes) == 1:
		return namesakes[0]
	case len(namesakes) > 1:
		return bestNamesake(namesakes, o)
	}
	// A stable name is the generateName with suffixes.
	for cut := len(key.Name); cut > 0; cut = strings.LastIndexByte(key.Name, '-') {
		if key.Name = key.Name[:cut]; c.chart.generated[key] != nil {
			return c.chart.generated[key]
		}
	}
	return o
}

// bestNamesake goes by the template, the kind of event and the name to tell apart objects of one identity.
func bestNamesake(namesakes []*object, o *object) *object {
	events := o.Helm.Events | o.Argo().Phases
	score := func(candidate *object) (points int) {
		own := candidate.Helm.Events | candidate.Argo().Phases
		for _, match := range []bool{
			candidate.Place.Template == o.Place.Template, own.Has(events),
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
	key.Name = cmp.Or(o.Name, o.Origin.GenerateName+"*")
	return key
}

// isEnginesOwn reports whether the object was written for an engine, so that what Helm does with it says nothing.
func isEnginesOwn(o *object) bool {
	return !o.Helm.Declared && (o.Argo().Declared || o.HasAnnotation(release.AnnotationStage) || o.HasAnnotation(release.AnnotationDigest))
}
