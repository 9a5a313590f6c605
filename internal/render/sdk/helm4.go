package sdk

import (
	"cmp"
	"fmt"
	"slices"
	"text/template"

	helmchart "helm.sh/helm/v3/pkg/chart"
	"helm.sh/helm/v4/pkg/chart/common"
	commonutil "helm.sh/helm/v4/pkg/chart/common/util"
	chart4 "helm.sh/helm/v4/pkg/chart/v2"
	"helm.sh/helm/v4/pkg/chart/v2/loader"
	chartutil "helm.sh/helm/v4/pkg/chart/v2/util"
	helmcli "helm.sh/helm/v4/pkg/cli"
	"helm.sh/helm/v4/pkg/cli/values"
	"helm.sh/helm/v4/pkg/getter"
	release "helm.sh/helm/v4/pkg/release/v1"
	releaseutil "helm.sh/helm/v4/pkg/release/v1/util"
)

// helm4 is a chart as Helm 4 loads it, merges its values and sorts its output.
type helm4 struct {
	chart        *chart4.Chart
	values       common.Values
	capabilities *common.Capabilities
}

func loadAsHelm4(location string) (loaded, error) {
	chart, err := loader.Load(location)
	return &helm4{chart: chart}, err
}

func (h *helm4) outline() *helmchart.Chart { return outlineOf(h.chart) }

func outlineOf(chart *chart4.Chart) *helmchart.Chart {
	dependencies := func(from []*chart4.Dependency) (to []*helmchart.Dependency) {
		for _, d := range from {
			to = append(to, &helmchart.Dependency{
				Name: d.Name, Version: d.Version, Repository: d.Repository, Alias: d.Alias,
			})
		}
		return to
	}
	outline := &helmchart.Chart{Schema: chart.Schema, Metadata: &helmchart.Metadata{
		Name: chart.Name(), Version: chart.Metadata.Version, Type: chart.Metadata.Type,
		Dependencies: dependencies(chart.Metadata.Dependencies),
	}}
	if chart.Lock != nil {
		outline.Lock = &helmchart.Lock{Dependencies: dependencies(chart.Lock.Dependencies)}
	}
	for _, dependency := range chart.Dependencies() {
		outline.AddDependency(outlineOf(dependency))
	}
	return outline
}

func (h *helm4) prepare(r *Renderer) (*chart4.Chart, error) {
	h.capabilities = common.DefaultCapabilities.Copy()
	h.capabilities.APIVersions = slices.Concat(h.capabilities.APIVersions, r.APIVersions)
	h.capabilities.HelmVersion.Version = cmp.Or(linkedVersion(Helm4.module()), h.capabilities.HelmVersion.Version)
	if version := r.kubeVersion(); version != "" {
		parsed, err := common.ParseKubeVersion(version)
		if err != nil {
			return nil, fmt.Errorf("the Kubernetes version %q: %w", version, err)
		}
		h.capabilities.KubeVersion = *parsed
	}
	options := values.Options(r.Values)
	var err error
	if h.values, err = options.MergeValues(getter.All(helmcli.New())); err != nil {
		return nil, err
	}
	if err := chartutil.ProcessDependencies(h.chart, h.values); err != nil {
		return nil, err
	}
	return h.chart, checkKubeVersion(h.chart.Metadata.KubeVersion, h.capabilities.KubeVersion.String())
}

func (h *helm4) apiVersions() []string { return h.capabilities.APIVersions }

func (h *helm4) scope(options common.ReleaseOptions, moreAPIs []string, skipSchema bool) (common.Values, error) {
	cluster := *h.capabilities
	cluster.APIVersions = slices.Concat(cluster.APIVersions, moreAPIs)
	return commonutil.ToRenderValuesWithSchemaValidation(h.chart, h.values, options, &cluster, skipSchema)
}

func (*helm4) functions() template.FuncMap { return template.FuncMap{} }

func (*helm4) sort(files map[string]string) (manifests, hooks []document, err error) {
	sortedHooks, sorted, err := releaseutil.SortManifests(files, nil, releaseutil.InstallOrder)
	for _, manifest := range sorted {
		manifests = append(manifests, document{template: manifest.Name, text: manifest.Content})
	}
	for _, hook := range sortedHooks {
		hooks = append(hooks, document{hook.Path, hook.Manifest, slices.Contains(hook.Events, release.HookTest)})
	}
	return manifests, hooks, err
}
