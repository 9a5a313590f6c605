package check

import (
	"cmp"
	"slices"

	"github.com/rehook/rehook/internal/engine"
	"github.com/rehook/rehook/internal/finding"
	"github.com/rehook/rehook/internal/pipeline"
	"github.com/rehook/rehook/internal/predict"
	"github.com/rehook/rehook/internal/release"
	"github.com/rehook/rehook/internal/volatile"
	"github.com/rehook/rehook/internal/yaml"
)

// chartInput stands for the file of a chart's render.
const chartInput = "chart"

// Source is one release: rendered manifests, or a chart that can be rendered.
type Source struct {
	Name   string
	Inputs []yaml.Input
	// Chart is a chart with its renders compared. If it is set, Inputs is not read.
	Chart *volatile.Probed
	// Reference is the chart's folder, if it has one.
	Reference string
	// File and Line say where the release is declared. SARIF points there if it finds nothing closer on disk.
	File string
	Line int
	// Application is nil if nothing is known of it.
	Application *predict.Application
}

// Manifests returns the release as it was rendered.
func (s Source) Manifests() []yaml.Input {
	if s.Chart != nil {
		return []yaml.Input{{Name: chartInput, Data: s.Chart.Manifests}}
	}
	return s.Inputs
}

// Judge gives the verdict on a release. The options are those that rehook has, or would have.
func Judge(source Source, options pipeline.Options) (Release, error) {
	s, err := Open(source, options)
	if err != nil {
		return Release{}, err
	}
	return s.Judge()
}

// Judge gives the verdict.
func (s *Subject) Judge() (Release, error) {
	source := s.source
	r := Release{Name: source.Name, source: source}
	r.Findings, r.Remaining = newFixer(s).withFixes()
	if r.hasRehook() {
		r.Findings = nil
	}
	if source.Chart != nil {
		s.locate(r.Findings, source.Chart)
		s.locate(r.Remaining, source.Chart)
	} else if source.Application == nil && slices.ContainsFunc(s.Alone.Chart.Objects(), mayChange) {
		r.NotSeen = []string{
			"Rendered manifests cannot show random values or `lookup`. `helm rehook check NAME CHART` can.",
		}
	}
	r.Add()
	// A report on thousands of releases must not hold all their manifests.
	r.source.Inputs, r.source.Chart = nil, nil
	return r, nil
}

// NotChecked stands for a release that could not be read or rendered.
func NotChecked(source Source, why string) Release {
	r := Release{Name: source.Name, Error: why, source: source}
	r.Add()
	return r
}

// Report is the result of a check. Its JSON form is an interface.
type Report struct {
	Engine        engine.Engine `json:"engine"`
	ArgoCDVersion string        `json:"argocdVersion,omitempty"`
	Releases      []Release     `json:"releases"`

	engineName string
	host       finding.Host
}

// NewReport starts a report.
func NewReport(options pipeline.Options) *Report {
	return &Report{Engine: cmp.Or(options.Engine,
		engine.ArgoCD), ArgoCDVersion: options.ArgoCDVersion, engineName: EngineName(options), host: options.Host}
}

// Fails reports whether any release does.
func (r *Report) Fails(from finding.Severity) bool {
	return slices.ContainsFunc(r.Releases, func(release Release) bool { return release.Fails(from) })
}

// worstFirst returns the releases in the order in which a reader should see their details.
func (r *Report) worstFirst() []Release {
	return slices.SortedStableFunc(slices.Values(r.Releases), func(a, b Release) int {
		return CompareVerdicts(a.Verdict, b.Verdict)
	})
}

// mayChange holds for what comes from a chart, and for a Secret, which a second render might change.
func mayChange(o *release.Object) bool {
	return o.Place.Template != "" || o.IsSecret() || o.Helm().Declared
}
