package application

import (
	"context"
	"encoding/json"
	"errors"
	"os"
	"slices"

	"github.com/rehook/rehook/internal/engine/argocd"
	"github.com/rehook/rehook/internal/render/sdk"
	"github.com/rehook/rehook/internal/scan/fetch"
)

// Renderer renders the sources of many applications, at the same time if need be. Close it at the end.
type Renderer struct {
	Fetcher *fetch.Fetcher
	// Helm is the one that Argo CD has.
	Helm   sdk.Major
	ArgoCD argocd.Version
	// IsArgoCDNamespace says whether Argo CD runs in a namespace, and whether that is more than a guess.
	IsArgoCDNamespace func(namespace string) (is, isSure bool)
	// Plugins says what other plugins than rehook's amount to, by name. The name "*" stands for all.
	Plugins map[string]Tool
	// Variables holds what Flux's substituteFrom would find in the cluster.
	Variables map[string]string
	// WorkCommand is the argument with which this program runs [Work]. Without it, templates run in this process.
	WorkCommand string
	// KubeVersion and APIVersions describe the cluster to templates.
	KubeVersion string
	APIVersions []string
	// ReadPlugin reads the parameters of rehook's own plugin.
	ReadPlugin func(parameters json.RawMessage) (PluginOptions, error)
	// Edits is read in place of the files on disk.
	Edits Edits
	// Source, if set, returns the folder to read in place of one that stands in for a repository.
	Source func(location string) string

	workers workers
	scratch fetch.Once[struct{}, string]
	staged  fetch.Once[stage, string]
	inputs  fetch.Once[summed, Inputs]
}

// PluginOptions is what an Application gives rehook's plugin.
type PluginOptions struct {
	Helm    HelmOptions
	Recurse bool
	// Rehook holds rehook's own parameters, without their prefix.
	Rehook map[string]string
}

// Repository returns the root of a git repository at a revision.
func (r *Renderer) Repository(ctx context.Context, address, revision string) (Folder, error) {
	root, _, err := (&Release{renderer: r}).repository(ctx, address, revision)
	return root, err
}

// repository also returns the commit, and notes a revision that could not be had.
func (r *Release) repository(ctx context.Context, address, revision string) (Folder, string, error) {
	tree, err := r.renderer.Fetcher.Git(ctx, address, revision)
	if err != nil {
		return Folder{}, "", err
	}
	note := "The files on disk were judged in place of the revision " + revision + ", which git does not know here."
	if tree.IsGuess && !slices.Contains(r.Notes, note) {
		r.Notes = append(r.Notes, note)
	}
	if tree.Commit == "" && r.renderer.Source != nil {
		tree.Dir = r.renderer.Source(tree.Dir)
	}
	root, err := OpenFolder(tree.Dir, r.renderer.Edits)
	return root, tree.Commit, err
}

// packaged returns the folder of a chart from a chart repository or a registry.
func (r *Renderer) packaged(ctx context.Context, reference fetch.Chart) (Folder, error) {
	dir, err := r.Fetcher.Chart(ctx, reference)
	if err != nil {
		return Folder{}, err
	}
	if r.Source != nil {
		dir = r.Source(dir)
	}
	return OpenFolder(dir, nil)
}

func (r *Renderer) temporaryFolder() (string, error) {
	scratch, err := r.scratch.Do(struct{}{}, func() (string, error) { return os.MkdirTemp("", "rehook-scan-") })
	if err != nil {
		return "", err
	}
	return os.MkdirTemp(scratch, "")
}

var errClosed = errors.New("the renderer is closed")

// Close ends the workers, and removes the temporary files.
func (r *Renderer) Close() {
	r.workers.close()
	if scratch, err := r.scratch.Do(struct{}{}, func() (string, error) { return "", errClosed }); err == nil {
		_ = os.RemoveAll(scratch)
	}
}
