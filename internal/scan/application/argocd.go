package application

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path"
	"slices"
	"strings"

	jsonpatch "gopkg.in/evanphx/json-patch.v4"
	"k8s.io/apimachinery/pkg/util/version"

	"github.com/rehook/rehook/internal/engine/argocd"
	"github.com/rehook/rehook/internal/scan/fetch"
)

// The names by which an Application asks for rehook.
const (
	PluginName      = "rehook"
	configParameter = "config"
)

// Open fetches the sources of an Application that give manifests.
func (r *Renderer) Open(ctx context.Context, app Application) ([]*Release, error) {
	sources := app.Spec.AllSources()
	if len(sources) == 0 {
		return nil, errors.New("it has neither spec.source nor spec.sources")
	}
	if len(app.Spec.Sources) > 0 && slices.ContainsFunc(sources, Source.hasBlankBlock) {
		dropNulls(sources)
	}
	var releases []*Release
	for i, source := range sources {
		if len(app.Spec.Sources) > 0 && source.Path == "" && source.Chart == "" {
			continue // it only lends its files
		}
		release, err := r.open(ctx, app, source)
		if err != nil {
			return nil, err
		}
		release.Index = i
		releases = append(releases, release)
	}
	if len(releases) == 0 {
		return nil, errors.New("none of its sources has a path or a chart")
	}
	return releases, nil
}

func (r *Renderer) open(ctx context.Context, app Application, source Source) (*Release, error) {
	release := &Release{renderer: r, Name: app.Metadata.Name, Namespace: app.Spec.Destination.Namespace}
	folder, revision, err := release.fetch(ctx, source)
	if err != nil {
		return nil, err
	}
	instance := r.instanceName(app, folder)
	if source, err = folder.withOverrides(source.normalized(), instance); err != nil {
		return nil, err
	}
	if source.Directory != nil && !r.ArgoCD.Has(argocd.DisableExtensionFilter) {
		source.Directory = &directorySource{
			Recurse: source.Directory.Recurse, Include: source.Directory.Include, Exclude: source.Directory.Exclude,
		}
	}
	release.Folder, release.source = folder, source
	release.env = r.environment(map[string]string{
		"NAME": instance, "NAMESPACE": release.Namespace, "PROJECT_NAME": cmp.Or(app.Spec.Project, "default"),
		"KUBE_VERSION": withoutSuffix(r.KubeVersion),
		"REVISION":     revision, "REVISION_SHORT": revision[:min(len(revision), 7)],
		"REVISION_SHORT_8": revision[:min(len(revision), 8)],
		"SOURCE_PATH":      source.Path, "SOURCE_REPO_URL": source.RepoURL,
		"SOURCE_TARGET_REVISION": source.TargetRevision,
	})
	if release.Tool, err = folder.tool(source); err != nil {
		return nil, err
	}
	switch {
	case source.Plugin != nil:
		err = release.readPlugin()
	case release.Tool == Helm:
		err = release.readHelm(ctx, app.Spec.AllSources())
	}
	release.helm.Major = r.Helm
	release.Name = cmp.Or(release.helm.ReleaseName, release.Name)
	return release, err
}

// instanceName is an Application's name to the repo server: outside Argo CD's own namespace it has a prefix.
func (r *Renderer) instanceName(app Application, folder Folder) string {
	name, namespace := app.Metadata.Name, app.Metadata.Namespace
	prefixed := namespace + "_" + name
	isHome, isSure := namespace == "" || namespace == app.Status.ControllerNamespace, true
	if !isHome && app.Status.ControllerNamespace == "" {
		isHome, isSure = r.IsArgoCDNamespace(namespace)
	}
	if !isSure && folder.Has(overrideFile(name)) != folder.Has(overrideFile(prefixed)) {
		isHome = folder.Has(overrideFile(name))
	}
	if isHome {
		return name
	}
	return prefixed
}

func overrideFile(instance string) string { return ".argocd-source-" + instance + ".yaml" }

// withoutSuffix returns a Kubernetes version as Argo CD hands it on. Helm reports one that is malformed.
func withoutSuffix(kubeVersion string) string {
	if parsed, err := version.ParseGeneric(kubeVersion); err == nil {
		return parsed.String()
	}
	return kubeVersion
}

func (r *Renderer) environment(application map[string]string) Environment {
	return func(name string) string {
		switch name {
		case "KUBE_VERSION":
			return cmp.Or(application[name], r.KubeVersion)
		case "KUBE_API_VERSIONS":
			return strings.Join(r.APIVersions, ",")
		}
		return application[strings.TrimPrefix(name, buildVariablePrefix)]
	}
}

// unknownCommit is what templates see of a working tree.
var unknownCommit = strings.Repeat("0", 40)

func (r *Release) fetch(ctx context.Context, source Source) (folder Folder, revision string, err error) {
	chart := fetch.Chart{Repository: source.RepoURL, Name: source.Chart, Version: source.TargetRevision}
	chart.PassCredentials = source.Helm != nil && source.Helm.PassCredentials
	switch {
	case source.RepoURL == "":
		return Folder{}, "", errors.New("its source has no repoURL")
	case strings.HasPrefix(source.RepoURL, "oci://"):
		chart.Name = "" // the URL names the artifact itself
		folder, err = r.renderer.packaged(ctx, chart)
		revision = source.TargetRevision
	case source.Chart != "":
		folder, err = r.renderer.packaged(ctx, chart)
		return folder, source.TargetRevision, err
	default:
		folder, revision, err = r.repository(ctx, source.RepoURL, source.TargetRevision)
	}
	if err != nil {
		return Folder{}, "", err
	}
	if path.IsAbs(source.Path) {
		return Folder{}, "", fmt.Errorf("the path %s is absolute, which Argo CD refuses", source.Path)
	}
	if folder, err = folder.Sub(source.Path); err != nil {
		err = fmt.Errorf("the path %w", err)
	} else if entries, _ := os.ReadDir(folder.Dir()); len(entries) == 0 { // git has no empty folders
		err = fmt.Errorf("the path %s is empty, as is a git submodule that is not checked out", source.Path)
	}
	return folder, cmp.Or(revision, unknownCommit), err
}

// withOverrides merges in the files in which a source's folder may set its own parameters.
func (r Folder) withOverrides(source Source, application string) (Source, error) {
	merged := source
	for _, name := range []string{".argocd-source.yaml", overrideFile(application)} {
		patch, err := r.ReadFile(name)
		if errors.Is(err, fs.ErrNotExist) {
			continue
		} else if err != nil {
			return source, err
		}
		if merged, err = mergePatch(merged, patch); err != nil {
			return source, fmt.Errorf("%s: %w", name, err)
		}
	}
	merged.RepoURL, merged.TargetRevision, merged.Path, merged.Chart = source.RepoURL, source.TargetRevision,
		source.Path, source.Chart
	return merged, nil
}

func mergePatch(source Source, patch []byte) (Source, error) {
	data, err := json.Marshal(source)
	if err != nil {
		return source, err
	}
	var merged Source
	if err := json.Unmarshal(data, &merged); err != nil {
		return source, err
	}
	if patch, err = ToJSON(patch); err != nil || string(patch) == "null" {
		return source, err
	}
	if data, err = jsonpatch.MergePatch(data, patch); err != nil {
		return source, err
	}
	// As in Argo CD, the result is read over the source, so a null removes nothing.
	err = json.Unmarshal(data, &merged)
	return merged, InPlainWords(err)
}

// tool goes by the source's own word, or else by the folder's files.
func (r Folder) tool(source Source) (Tool, error) {
	named := []bool{Directory: source.Directory != nil, Helm: source.Helm != nil, Kustomize: source.Kustomize != nil}
	tool := slices.Index(named, true)
	switch {
	case tool >= 0 && (source.Plugin != nil || slices.Contains(named[tool+1:], true)):
		return 0, errors.New("a source may have only one of helm, kustomize, directory and plugin")
	case tool >= 0:
		return Tool(tool), nil
	case r.IsKustomization() && (source.Plugin == nil || !r.Has("Chart.yaml")):
		return Kustomize, nil
	case r.Has("Chart.yaml"):
		return Helm, nil
	}
	return Directory, nil
}

// PluginError is the error for a source that another plugin than rehook's renders.
type PluginError struct{ Name string }

func (e *PluginError) Error() string {
	return fmt.Sprintf("the plugin %s renders it, and scan runs no program; "+
		"if it amounts to Helm or kustomize, say so with --plugins '%s=helm' or '%[2]s=kustomize'",
		cmp.Or(e.Name, "that Argo CD discovers"), cmp.Or(e.Name, "*"))
}

func (r *Release) readPlugin() error {
	if name := r.source.Plugin.Name; name != PluginName {
		if r.Tool, r.OtherPlugin = r.renderer.Plugins[name]; !r.OtherPlugin {
			r.Tool, r.OtherPlugin = r.renderer.Plugins["*"]
		}
		if !r.OtherPlugin {
			return &PluginError{name}
		}
		r.source.Directory = &directorySource{Recurse: true}
		if len(r.source.Plugin.Env) > 0 || len(r.source.Plugin.Parameters) > len("[]") {
			r.Notes = append(r.Notes, "It was rendered without the plugin's env and parameters.")
		}
		return nil
	}
	options, err := r.renderer.ReadPlugin(r.source.Plugin.Parameters)
	r.IsPlugin, r.helm, r.Rehook = true, options.Helm, options.Rehook
	r.source.Directory = &directorySource{Recurse: options.Recurse}
	return err
}

func (r *Release) readHelm(ctx context.Context, sources []Source) error {
	given := *cmp.Or(r.source.Helm, &helmSource{})
	if given.Version != "" && given.Version != "v3" && given.Version != "v4" {
		return fmt.Errorf("helm.version is %s, which Argo CD does not have", given.Version)
	}
	r.helm = HelmOptions{
		ValueFiles: given.ValueFiles, Values: given.Values, ReleaseName: given.ReleaseName, Namespace: given.Namespace,
		KubeVersion: withoutSuffix(given.KubeVersion), APIVersions: given.APIVersions,
		IgnoreMissingValueFiles: given.IgnoreMissingValueFiles,
		plainFiles:              !r.renderer.ArgoCD.Has(argocd.ValueFileGlobs),
		SkipCRDs:                given.SkipCRDs, SkipTests: given.SkipTests,
		SkipSchemaValidation: given.SkipSchemaValidation,
		Set:                  map[string]string{}, SetString: map[string]string{}, SetFile: map[string]string{},
		download: func(address string) ([]byte, error) { return r.renderer.Fetcher.URL(ctx, address) },
		others: func(ref string) (Folder, error) {
			i := slices.IndexFunc(sources, func(s Source) bool { return s.Ref == ref })
			if i < 0 || ref == "" || sources[i].Chart != "" {
				return Folder{}, fmt.Errorf("no git source has ref: %s", ref)
			}
			root, _, err := r.repository(ctx, sources[i].RepoURL, sources[i].TargetRevision)
			return root, err
		},
	}
	if string(given.ValuesObject) != "null" {
		r.helm.ValuesObject = string(given.ValuesObject)
	}
	for _, parameter := range given.Parameters {
		if parameter.ForceString {
			r.helm.SetString[parameter.Name] = parameter.Value
		} else {
			r.helm.Set[parameter.Name] = parameter.Value
		}
	}
	for _, parameter := range given.FileParameters {
		r.helm.SetFile[parameter.Name] = parameter.Path
	}
	return r.takeRehookParameters()
}

// takeRehookParameters does what the Helm stand-in does: Helm sees none of rehook's parameters.
func (r *Release) takeRehookParameters() error {
	take := func(sets ...map[string]string) map[string]string {
		ours := map[string]string{}
		for _, set := range sets {
			for name, value := range set {
				if argocd.IsRehookParameter(name) {
					ours[name] = value
					delete(set, name)
				}
			}
		}
		return ours
	}
	values := take(r.helm.Set, r.helm.SetString)
	for name, value := range values {
		values[name] = r.env.expand(value)
	}
	optIn, err := argocd.ReadOptIn(values, take(r.helm.SetFile))
	if err != nil || !optIn.Enabled {
		return err
	}
	if r.Rehook = optIn.Options; optIn.ConfigFile == "" {
		return nil
	}
	folder, name, err := (&Chart{Folder: r.Folder, env: r.env, options: r.helm}).place(optIn.ConfigFile)
	if err != nil {
		return err
	}
	config, err := folder.ReadFile(name)
	r.Rehook[configParameter] = string(config)
	return err
}
