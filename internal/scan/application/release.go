package application

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"
)

// Release is one source of an application, fetched and ready to be rendered.
type Release struct {
	Folder
	// Index is the source's place among the application's.
	Index int
	Tool  Tool
	// Name and Namespace are the release's.
	Name, Namespace string
	// Rehook holds rehook's parameters, without their prefix. It is nil unless rehook filters this source.
	Rehook map[string]string
	// IsPlugin says that rehook's plugin renders it.
	IsPlugin bool
	// OtherPlugin says that another plugin renders it, which the user has said to be its Tool.
	OtherPlugin bool
	// Notes says, in sentences, where the render may differ from the engine's.
	Notes []string

	renderer   *Renderer
	source     Source
	env        Environment
	helm       HelmOptions
	noDefaults bool
	flux       *fluxBuild
	// aroundChart, if set, gives the function that renders an entry of helmCharts.
	aroundChart func(*Chart) renderFunc
}

// HelmNamespace returns the namespace that the source gives the templates in place of the destination, if any.
func (r *Release) HelmNamespace() string { return r.helm.Namespace }

// HelmKubeVersion returns the version that the source gives the templates in place of the cluster's, if any.
func (r *Release) HelmKubeVersion() string { return r.helm.KubeVersion }

// Tool is what renders a source.
type Tool int

// The tools.
const (
	Directory Tool = iota
	Helm
	Kustomize
)

// ParseTool reads a tool's name.
func ParseTool(name string) (Tool, error) {
	tool := slices.Index([]string{Directory: "directory", Helm: "helm", Kustomize: "kustomize"}, strings.ToLower(name))
	if tool < 0 {
		return 0, fmt.Errorf("%q is not one of helm, kustomize and directory", name)
	}
	return Tool(tool), nil
}

// HelmOutput names a rendered chart in messages.
const HelmOutput = "helm template"

// Rendered is the manifests of one source.
type Rendered struct {
	Files []File
	// Origins holds the file from which each object of a kustomization came.
	Origins map[ObjectID]string
	// Read holds the locations of the files that a kustomization was built from.
	Read []string
	// Unknown is set if something that only the cluster has was guessed.
	Unknown error
}

// ObjectID tells the objects of one source apart.
type ObjectID struct {
	Kind      string `json:"kind"`
	Namespace string `json:"namespace"`
	Name      string `json:"name"`
}

// Render renders the source as its engine would.
func (r *Release) Render(ctx context.Context) (Rendered, error) {
	switch r.Tool {
	case Kustomize:
		return r.kustomize(ctx)
	case Directory:
		files, err := r.directory(*cmp.Or(r.source.Directory, &directorySource{}), r.Rehook["configFile"])
		return Rendered{Files: files}, err
	}
	chart, err := r.OpenChart(ctx, false)
	if err != nil {
		return Rendered{}, err
	}
	defer chart.Close()
	rendered, err := chart.Render(ctx, chart.Request)
	return Rendered{Files: []File{{Name: HelmOutput, Data: rendered.Manifests}}}, err
}

// OpenChart prepares a source whose tool is Helm, for as many renders as the caller needs.
func (r *Release) OpenChart(ctx context.Context, isUpgrade bool) (chart *Chart, err error) {
	options := r.helm
	options.ReleaseName, options.owner = r.Name, r.renderer
	if options.staged, err = r.renderer.stage(ctx, r.Folder, r.noDefaults); err != nil {
		return nil, err
	}
	return r.Chart(options, r.env, isUpgrade)
}

// ValueFiles returns the locations of the values files that the source names, as far as they are in a repository.
func (r *Release) ValueFiles() (locations []string) {
	chart := &Chart{Folder: r.Folder, env: r.env, options: r.helm}
	chart.options.download = nil
	for _, name := range r.helm.ValueFiles {
		files, _ := chart.valueFiles([]string{name}, true) // the render reports it
		locations = append(locations, files...)
	}
	return locations
}

// Local returns a chart or a kustomization of the repository that no application names.
// A chart gets the values files at those locations.
func (r *Renderer) Local(folder Folder, tool Tool, valuesFiles ...string) *Release {
	return &Release{
		Folder: folder, Tool: tool, Name: "release-name", renderer: r,
		env:  r.environment(map[string]string{"NAMESPACE": "argocd"}),
		helm: HelmOptions{Major: r.Helm, ownFiles: valuesFiles},
	}
}
