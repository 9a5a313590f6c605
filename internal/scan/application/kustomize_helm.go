package application

import (
	"cmp"
	"context"
	"path"
	"slices"

	"sigs.k8s.io/kustomize/api/konfig"
	"sigs.k8s.io/kustomize/api/types"
	"sigs.k8s.io/kustomize/kyaml/kio"
	kyaml "sigs.k8s.io/kustomize/kyaml/yaml"

	"github.com/rehook/rehook/internal/scan/fetch"
)

// inflate renders an entry of helmCharts, as kustomize build --enable-helm would.
func (r *Release) inflate(
	ctx context.Context, folder Folder, given types.HelmChart, k *types.Kustomization,
) ([]byte, error) {
	chart, err := r.renderer.chartOf(ctx, folder, given, k)
	if err != nil {
		return nil, err
	}
	options := HelmOptions{
		ReleaseName: cmp.Or(given.ReleaseName, given.NameTemplate, "release-name"),
		Namespace:   cmp.Or(given.Namespace, k.Namespace, "default"),
		KubeVersion: given.KubeVersion, APIVersions: given.ApiVersions, owner: r.renderer,
		SkipCRDs: !given.IncludeCRDs, SkipTests: given.SkipTests, Major: r.renderer.Helm,
		download: func(address string) ([]byte, error) { return r.renderer.Fetcher.URL(ctx, address) },
	}
	if source := r.source.Kustomize; source != nil {
		options.KubeVersion = cmp.Or(withoutSuffix(source.KubeVersion), options.KubeVersion)
		if len(source.APIVersions) > 0 {
			options.APIVersions = source.APIVersions
		}
	}
	if options.staged, err = r.renderer.stage(ctx, chart, false); err != nil {
		return nil, err
	}
	if options.inline, err = options.valuesOf(given, folder, chart); err != nil {
		return nil, err
	}
	renderer, err := chart.Chart(options, r.env, false)
	if err != nil {
		return nil, err
	}
	defer renderer.Close()
	render := renderer.Render
	if r.aroundChart != nil {
		render = r.aroundChart(renderer)
	}
	rendered, err := render(ctx, renderer.Request)
	if err != nil {
		return nil, err
	}
	return asGenerated(rendered.Manifests, given.SkipHooks)
}

// chartOf returns the folder of an entry of helmCharts. It is fetched unless the kustomization has it.
func (r *Renderer) chartOf(
	ctx context.Context, folder Folder, given types.HelmChart, k *types.Kustomization,
) (Folder, error) {
	home := "charts"
	if k.HelmGlobals != nil {
		home = cmp.Or(k.HelmGlobals.ChartHome, home)
	}
	local := path.Join(home, given.Name)
	if given.Repo != "" && given.Version != "" {
		local = path.Join(home, given.Name+"-"+given.Version, given.Name)
	}
	chart, err := folder.Sub(local)
	if err != nil && given.Repo != "" {
		return r.packaged(ctx, fetch.Chart{Repository: given.Repo, Name: given.Name, Version: given.Version})
	}
	return chart, err
}

// asGenerated marks a chart's objects as kustomize does, whose namespace: then leaves them as Helm wrote them.
func asGenerated(manifests []byte, skipHooks bool) ([]byte, error) {
	objects, err := kio.FromBytes(manifests)
	if err != nil {
		return nil, err
	}
	objects = slices.DeleteFunc(objects, func(o *kyaml.RNode) bool { return skipHooks && isHook(o) })
	for _, object := range objects {
		if err := object.PipeE(kyaml.SetAnnotation(konfig.HelmGeneratedAnnotation, "true")); err != nil {
			return nil, err
		}
	}
	text, err := kio.StringAll(objects)
	return []byte(text), err
}
