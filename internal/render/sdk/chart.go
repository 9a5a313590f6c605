// Package sdk renders charts with the Helm SDK, as helm template does. It never contacts a cluster.
package sdk

import (
	"bytes"
	"cmp"
	"context"
	"fmt"
	"maps"
	"path"
	"strings"
	"sync"
	"sync/atomic"
	"text/template"

	"helm.sh/helm/v3/pkg/action"
	helmchart "helm.sh/helm/v3/pkg/chart"
	"helm.sh/helm/v3/pkg/chartutil"
	helmcli "helm.sh/helm/v3/pkg/cli"
	"helm.sh/helm/v3/pkg/cli/values"
	"helm.sh/helm/v4/pkg/chart/common"
	chart4 "helm.sh/helm/v4/pkg/chart/v2"
	"helm.sh/helm/v4/pkg/engine"

	"github.com/rehook/rehook/internal/volatile"
)

// Renderer holds helm template's options. Set them before the first render.
// It is safe for concurrent use, also beside other renderers of the same chart.
type Renderer struct {
	Helm                 Major
	Values               values.Options
	KubeVersion          string
	APIVersions          []string
	IncludeCRDs          bool
	SkipTests            bool
	SkipSchemaValidation bool
	// Vet, if set, may refuse a chart: it is called before dependencies are built, and again after.
	// It can rely on names, dependencies, the lock and schemas.
	Vet func(*helmchart.Chart) error

	source           action.ChartPathOptions
	devel            bool
	dependencyUpdate bool
	isUpgrade        bool
	enableDNS        bool
	settings         *helmcli.EnvSettings

	// A chart and its values are read once, so that every render sees the same download or stdin.
	mu     sync.Mutex
	charts map[string]*prepared
}

// loaded is a chart under the rules of one major version of Helm.
type loaded interface {
	// outline has what checking and building the dependencies needs.
	outline() *helmchart.Chart
	// prepare merges the user's values and leaves out the disabled dependencies.
	prepare(r *Renderer) (*chart4.Chart, error)
	// scope returns a new "." for the templates, which may change it.
	scope(options common.ReleaseOptions, moreAPIs []string, skipSchema bool) (common.Values, error)
	apiVersions() []string
	functions() template.FuncMap
	sort(files map[string]string) (manifests, hooks []document, err error)
}

type prepared struct {
	loaded
	chart     *chart4.Chart
	templates map[string][]byte
	validated atomic.Bool
}

type document struct {
	template, text string
	isTest         bool
}

// NewRenderer returns a renderer that uses Helm's own repositories, credentials and cache.
func NewRenderer() *Renderer {
	return &Renderer{settings: helmcli.New(), charts: map[string]*prepared{}}
}

// Render implements [source.Renderer]. An empty namespace means Helm's default.
func (r *Renderer) Render(ctx context.Context, request volatile.Request) (volatile.Rendered, error) {
	rendered, err := r.render(ctx, request)
	// Only the failure of a plain render is shown to the user.
	if err != nil && !request.Pinned && request.Cluster == nil && request.APIVersions == nil && !request.IsUpgrade {
		err = volatile.Explain(ctx, r.render, request, rendered, err)
	}
	return rendered, err
}

func (r *Renderer) render(ctx context.Context, request volatile.Request) (volatile.Rendered, error) {
	if err := chartutil.ValidateReleaseName(request.Name); err != nil {
		return volatile.Rendered{}, fmt.Errorf("release name %q: %w", request.Name, err)
	}
	p, err := r.prepare(request.Chart)
	if err = cmp.Or(err, ctx.Err()); err != nil {
		return volatile.Rendered{}, err
	}
	if request.Namespace == "" {
		request.Namespace = r.settings.Namespace()
	}
	isUpgrade := request.IsUpgrade || r.isUpgrade && !request.IsInstall
	scope, err := p.scope(common.ReleaseOptions{
		Name: request.Name, Namespace: request.Namespace, Revision: cmp.Or(request.Revision, 1),
		IsInstall: !isUpgrade, IsUpgrade: isUpgrade,
	}, request.APIVersions, r.SkipSchemaValidation || p.validated.Load())
	if err != nil {
		return volatile.Rendered{}, err
	}
	p.validated.Store(true)

	// The engine is called directly, since Helm's install action knows only revision 1.
	rendered := volatile.Rendered{Namespace: request.Namespace, IsUpgrade: isUpgrade, Templates: p.templates}
	rendered.APIVersions = p.apiVersions()
	functions := p.functions()
	watch(functions, request, &rendered)
	files, err := engine.Engine{EnableDNS: r.enableDNS, CustomTemplateFuncs: functions}.RenderWithContext(ctx,
		p.chart, scope)
	if err != nil {
		return rendered, err // it tells whether an answer to lookup might help
	}
	rendered.Manifests, err = r.print(p, files)
	return rendered, err
}

func (r *Renderer) prepare(reference string) (*prepared, error) {
	r.mu.Lock()
	defer r.mu.Unlock()
	if r.charts[reference] == nil {
		loaded, err := r.load(reference)
		if err != nil {
			return nil, err
		}
		chart, err := loaded.prepare(r)
		if err != nil {
			return nil, err
		}
		r.charts[reference] = &prepared{loaded: loaded, chart: chart, templates: templates(chart)}
	}
	return r.charts[reference], nil
}

func checkKubeVersion(wanted, have string) error {
	if wanted != "" && !chartutil.IsCompatibleRange(wanted, have) {
		return fmt.Errorf("the chart needs Kubernetes %s, and is being rendered for %s", wanted, have)
	}
	return nil
}

// print lays the files out byte for byte as helm template does.
func (r *Renderer) print(p *prepared, files map[string]string) ([]byte, error) {
	maps.DeleteFunc(files, func(name, _ string) bool { return strings.HasSuffix(name, "NOTES.txt") })
	manifests, hooks, err := p.sort(files)
	if err != nil {
		return nil, err
	}
	const layout = "---\n# Source: %s\n%s\n"
	var out []byte
	if r.IncludeCRDs {
		for _, crd := range p.chart.CRDObjects() {
			out = fmt.Appendf(out, layout, crd.Filename, crd.File.Data)
		}
	}
	for _, manifest := range manifests {
		out = fmt.Appendf(out, layout, manifest.template, manifest.text)
	}
	out = append(bytes.TrimSpace(out), '\n')
	for _, hook := range hooks {
		if !r.SkipTests || !hook.isTest {
			out = fmt.Appendf(out, layout, hook.template, hook.text)
		}
	}
	return out, nil
}

func templates(chart *chart4.Chart) map[string][]byte {
	sources := map[string][]byte{}
	for _, template := range chart.Templates {
		sources[path.Join(chart.ChartFullPath(), template.Name)] = template.Data
	}
	for _, dependency := range chart.Dependencies() {
		maps.Copy(sources, templates(dependency))
	}
	return sources
}
