package sdk

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"text/template"

	helmchart "helm.sh/helm/v3/pkg/chart"
	"helm.sh/helm/v3/pkg/chart/loader"
	"helm.sh/helm/v3/pkg/chartutil"
	"helm.sh/helm/v3/pkg/getter"
	"helm.sh/helm/v3/pkg/release"
	"helm.sh/helm/v3/pkg/releaseutil"
	"helm.sh/helm/v4/pkg/chart/common"
	chart4 "helm.sh/helm/v4/pkg/chart/v2"
)

// helm3 is a chart as Helm 3 loads it, merges its values and sorts its output. Its templates run in
// Helm 4's engine, since only that one lets a caller replace functions. See functions for the differences.
type helm3 struct {
	chart        *helmchart.Chart
	values       chartutil.Values
	capabilities *chartutil.Capabilities
}

func loadAsHelm3(location string) (loaded, error) {
	chart, err := loader.Load(location)
	return &helm3{chart: chart}, err
}

func (h *helm3) outline() *helmchart.Chart { return h.chart }

func (h *helm3) prepare(r *Renderer) (*chart4.Chart, error) {
	h.capabilities = chartutil.DefaultCapabilities.Copy()
	h.capabilities.APIVersions = slices.Concat(h.capabilities.APIVersions, r.APIVersions)
	h.capabilities.HelmVersion.Version = cmp.Or(linkedVersion(Helm3.module()), h.capabilities.HelmVersion.Version)
	if version := r.kubeVersion(); version != "" {
		parsed, err := chartutil.ParseKubeVersion(version)
		if err != nil {
			return nil, fmt.Errorf("the Kubernetes version %q: %w", version, err)
		}
		h.capabilities.KubeVersion = *parsed
	}
	var err error
	if h.values, err = r.Values.MergeValues(getter.All(r.settings)); err != nil {
		return nil, err
	}
	if err := chartutil.ProcessDependenciesWithMerge(h.chart, h.values); err != nil {
		return nil, err
	}
	converted := forEngine(h.chart)
	// The engine starts with the deepest template.
	converted.Templates = append(converted.Templates, &common.File{
		Name: "templates/" + strings.Repeat("first/", 64) + "helm3", Data: []byte("{{ rehookAsHelm3 . }}"),
	})
	return converted, checkKubeVersion(h.chart.Metadata.KubeVersion, h.capabilities.KubeVersion.String())
}

func forEngine(chart *helmchart.Chart) *chart4.Chart {
	files := func(from []*helmchart.File) (to []*common.File) {
		for _, file := range from {
			to = append(to, &common.File{Name: file.Name, Data: file.Data})
		}
		return to
	}
	converted := &chart4.Chart{
		Metadata:  &chart4.Metadata{Name: chart.Name(), Type: chart.Metadata.Type},
		Templates: files(chart.Templates), Files: files(chart.Files),
	}
	for _, dependency := range chart.Dependencies() {
		converted.AddDependency(forEngine(dependency))
	}
	return converted
}

func (h *helm3) apiVersions() []string { return h.capabilities.APIVersions }

func (h *helm3) scope(options common.ReleaseOptions, moreAPIs []string, skipSchema bool) (common.Values, error) {
	cluster := *h.capabilities
	cluster.APIVersions = slices.Concat(cluster.APIVersions, moreAPIs)
	top, err := chartutil.ToRenderValuesWithSchemaValidation(
		h.chart, h.values, chartutil.ReleaseOptions(options), &cluster, skipSchema)
	if values, ok := top["Values"].(chartutil.Values); ok {
		top["Values"] = common.Values(values)
	}
	return common.Values(top), err
}

// functions undoes what Helm 4's engine does differently: .Chart is a map there, and some functions are new.
func (h *helm3) functions() template.FuncMap {
	functions := template.FuncMap{"rehookAsHelm3": func(scope common.Values) string {
		restoreMetadata(h.chart, scope)
		return ""
	}}
	for _, name := range []string{
		"mustToYaml", "mustToToml", "mustToDuration", "durationSeconds", "durationMilliseconds", "durationMicroseconds",
		"durationNanoseconds",
		"durationMinutes", "durationHours", "durationDays", "durationWeeks", "durationRoundTo", "durationTruncateTo",
	} {
		functions[name] = func(...any) (string, error) {
			return "", fmt.Errorf("function %q not defined in Helm 3", name)
		}
	}
	return functions
}

func restoreMetadata(chart *helmchart.Chart, scope map[string]any) {
	scope["Chart"] = struct {
		helmchart.Metadata
		IsRoot bool
	}{*chart.Metadata, chart.IsRoot()}
	subcharts, _ := scope["Subcharts"].(map[string]any)
	for _, dependency := range chart.Dependencies() {
		if inner, ok := subcharts[dependency.Name()].(map[string]any); ok {
			restoreMetadata(dependency, inner)
		}
	}
}

func (*helm3) sort(files map[string]string) (manifests, hooks []document, err error) {
	sortedHooks, sorted, err := releaseutil.SortManifests(files, nil, releaseutil.InstallOrder)
	for _, manifest := range sorted {
		manifests = append(manifests, document{template: manifest.Name, text: manifest.Content})
	}
	for _, hook := range sortedHooks {
		hooks = append(hooks, document{hook.Path, hook.Manifest, slices.Contains(hook.Events, release.HookTest)})
	}
	return manifests, hooks, err
}
