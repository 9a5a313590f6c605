package application

import (
	"context"
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"io/fs"
	"maps"
	"path/filepath"
	"regexp"
	"slices"

	helmchart "helm.sh/helm/v3/pkg/chart"
)

// Inputs sums up all that a source is rendered from, without a render.
// It does not depend on where the repository lies.
type Inputs struct {
	Digest [sha256.Size]byte
	// MayMakeReleases is false if the manifests surely hold no Application, no release of Flux's and no cluster Secret.
	MayMakeReleases bool
}

var releaseKind = regexp.MustCompile(`\b(?:Application|ApplicationSet|HelmRelease|Kustomization)\b`)

// Add takes in more data.
func (in *Inputs) Add(name string, data []byte) {
	in.join(Inputs{
		sha256.Sum256(fmt.Appendf(nil, "%q %x", name, sha256.Sum256(data))),
		Mentions(data, "argocd.argoproj.io/secret-type") ||
			(Mentions(data, "argoproj.io/v1alpha1") || Mentions(data, "toolkit.fluxcd.io/v")) &&
				(releaseKind.Match(data) || slices.Contains(data, 0)),
	})
}

func (in *Inputs) join(other Inputs) {
	in.Digest = sha256.Sum256(append(in.Digest[:], other.Digest[:]...))
	in.MayMakeReleases = in.MayMakeReleases || other.MayMakeReleases
}

// addFile takes in a file that a source names. The render reports one that cannot be read.
func (in *Inputs) addFile(folder Folder, name string) {
	data, _ := folder.ReadFile(name)
	in.Add(name, data)
}

// Inputs reads the source's files. It is not for a Flux Kustomization, whose build may read any file.
func (r *Release) Inputs(ctx context.Context) (in Inputs, err error) {
	settings, err := json.Marshal(struct {
		Source         Source
		Helm           HelmOptions
		Inline, RawSet []string
		Rehook         map[string]string
	}{r.source, r.helm, r.helm.inline, r.helm.rawSet, r.Rehook})
	if err != nil {
		return in, err
	}
	in.Add("", settings)
	if name := r.Rehook["configFile"]; name != "" {
		in.addFile(r.Folder, name)
	}
	switch r.Tool {
	case Helm:
		err = r.addHelm(ctx, &in)
	case Kustomize:
		var components []string
		if r.source.Kustomize != nil {
			components = r.source.Kustomize.Components
		}
		err = r.addKustomization(ctx, &in, r.Folder, components, map[string]bool{})
	default:
		var rendered Rendered
		rendered, err = r.Render(ctx)
		for _, file := range rendered.Files {
			in.Add(file.Name, file.Data)
		}
	}
	return in, err
}

func (r *Release) addHelm(ctx context.Context, in *Inputs) error {
	chart, err := r.renderer.chartInputs(ctx, r.Folder, true)
	in.join(chart)
	files, finder := r.ValueFiles(), &Chart{Folder: r.Folder, env: r.env, options: r.helm}
	finder.options.download = nil
	for _, key := range slices.Sorted(maps.Keys(r.helm.SetFile)) {
		found, _ := finder.files(r.helm.SetFile[key], false) // the render reports it
		files = append(files, found...)
	}
	for _, location := range files {
		data, _ := r.read(location)
		in.Add("", data)
	}
	return err
}

// summed is a folder of which the inputs have been read, and in which way.
type summed struct {
	dir                       string
	isChart, withDependencies bool
}

func (r *Renderer) chartInputs(ctx context.Context, folder Folder, withDependencies bool) (Inputs, error) {
	return r.inputs.Do(summed{folder.source, true, withDependencies}, func() (in Inputs, err error) {
		chart, err := folder.load()
		if err != nil {
			return in, err
		}
		in.addChart(chart)
		if !withDependencies {
			return in, nil
		}
		for _, dependency := range missingDependencies(chart) {
			var own Inputs
			sub, err := r.dependencyFolder(ctx, folder, dependency)
			if err == nil {
				own, err = r.chartInputs(ctx, sub, false)
			}
			if err != nil {
				return in, err
			}
			in.join(own)
		}
		return in, nil
	})
}

// addChart also takes in the subcharts, since they may be packed.
func (in *Inputs) addChart(chart *helmchart.Chart) {
	for _, file := range chart.Raw {
		in.Add(file.Name, file.Data)
	}
	for _, subchart := range chart.Dependencies() {
		var own Inputs
		own.addChart(subchart)
		in.MayMakeReleases = in.MayMakeReleases || own.MayMakeReleases
	}
}

// addKustomization takes in the folder, which is all that kustomize lets it read, and what it includes.
func (r *Release) addKustomization(
	ctx context.Context, in *Inputs, folder Folder, more []string, seen map[string]bool,
) error {
	if seen[folder.source] {
		return nil
	}
	seen[folder.source] = true
	k, _, err := folder.Kustomization()
	if err != nil {
		return err
	}
	in.join(r.renderer.TreeInputs(folder, folder.source))
	for _, given := range k.HelmCharts {
		for _, name := range append([]string{given.ValuesFile}, given.AdditionalValuesFiles...) {
			in.addFile(folder, name)
		}
		var own Inputs
		chart, err := r.renderer.chartOf(ctx, folder, given, k)
		if err == nil {
			own, err = r.renderer.chartInputs(ctx, chart, true)
		}
		if in.join(own); err != nil {
			return err
		}
	}
	for _, entry := range slices.Concat(k.Resources, k.Components, k.Generators, k.Transformers, k.Validators, more) {
		if err := r.addEntry(ctx, in, folder, entry, seen); err != nil {
			return err
		}
	}
	return nil
}

func (r *Release) addEntry(ctx context.Context, in *Inputs, folder Folder, entry string, seen map[string]bool) error {
	if !IsRemote(entry) {
		if sub, err := folder.Sub(entry); err == nil {
			return r.addKustomization(ctx, in, sub, nil, seen)
		}
		in.addFile(folder, entry)
		return nil
	}
	base, isGit := parseRemoteBase(entry)
	if !isGit {
		data, err := r.renderer.Fetcher.URL(ctx, entry)
		in.Add(entry, data)
		return err
	}
	// It may lie in this very repository.
	sub, err := r.renderer.Repository(ctx, base.repository, base.revision)
	if err == nil {
		sub, err = sub.Sub(base.path)
	}
	if err != nil {
		return err
	}
	return r.addKustomization(ctx, in, sub, nil, seen)
}

// TreeInputs reads the file at a location of a repository, or all that lie below it.
func (r *Renderer) TreeInputs(repository Folder, location string) Inputs {
	all, _ := r.inputs.Do(summed{dir: location}, func() (in Inputs, _ error) {
		_ = filepath.WalkDir(location, func(at string, entry fs.DirEntry, err error) error {
			switch {
			case err != nil:
			case entry.Name() == ".git" && entry.IsDir():
				return filepath.SkipDir
			case entry.Name() != ".git" && (entry.Type().IsRegular() || entry.Type() == fs.ModeSymlink):
				in.addFile(repository, "/"+repository.name(at))
			}
			return nil
		})
		return in, nil
	})
	return all
}
