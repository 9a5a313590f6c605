package check

import (
	"slices"

	"github.com/rehook/rehook/internal/finding"
	"github.com/rehook/rehook/internal/pipeline"
	"github.com/rehook/rehook/internal/predict"
	"github.com/rehook/rehook/internal/release"
	"github.com/rehook/rehook/internal/volatile"
)

// chartInput stands for the file of a chart's render.
const chartInput = "chart"

// mayHideChanges reports whether the manifests come from a chart, or have a Secret, which a second render might change.
func (s *Subject) mayHideChanges() bool {
	return slices.ContainsFunc(s.Objects(), func(o *release.Object) bool { return o.Place.Template != "" || o.IsSecret() || o.Helm().Declared })
}

// compareRenders finds how a chart's manifests change from one render to the next, for the engine alone.
func (s *Subject) compareRenders(chart *volatile.Probed) ([]finding.Finding, error) {
	output, err := s.Behind.Output(s.Namespace)
	if err != nil {
		return nil, err
	}
	objects := map[finding.Object]*release.Object{}
	for _, o := range s.Objects() {
		objects[o.Describe()] = o
	}
	simulator := pipeline.Target(s.options).Simulator
	if simulator == predict.Helm {
		// Helm renders once for each release, and with the cluster at hand.
		return nil, nil
	}
	findings := chart.Alone(volatile.Verdict{Input: s.Release, Output: output, ArgoCD: versionOf(s.options), HasHooks: simulator.HasHooks()})
	for i, f := range findings {
		findings[i].Accepted = slices.Contains(s.options.Accept, f.Rule) || objects[f.Object] != nil && s.accepts(f.Rule, objects[f.Object])
	}
	return findings, nil
}

func (s *Subject) accepts(rule string, o *release.Object) bool {
	return slices.Contains(s.options.Accept, rule) || slices.Contains(o.Overrides.Accept, rule) ||
		slices.ContainsFunc(s.options.Overrides, func(v pipeline.Override) bool {
			return slices.Contains(v.Accept, rule) && pipeline.Matches(v.Match, o)
		})
}
