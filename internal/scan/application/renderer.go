package application

import (
	"context"
	"encoding/json"
	"errors"
	"os"

	"github.com/rehook/rehook/internal/render/sdk"
	"github.com/rehook/rehook/internal/scan/fetch"
)

// Renderer renders the sources of many applications, at the same time if need be. Close it at the end.
type Renderer struct {
	Fetcher *fetch.Fetcher
	// Helm is the one that the engine has.
	Helm sdk.Major
	// KubeVersion and APIVersions describe the cluster to templates.
	KubeVersion string
	APIVersions []string
	// ReadPlugin reads the parameters of rehook's own plugin.
	ReadPlugin func(parameters json.RawMessage) (PluginOptions, error)
	// Edits is read in place of the files on disk.
	Edits Edits

	scratch fetch.Once[struct{}, string]
	staged  fetch.Once[stage, string]
}

// PluginOptions is what an Application gives rehook's plugin.
type PluginOptions struct {
	Helm    HelmOptions
	Recurse bool
	// Rehook holds rehook's own parameters, without their prefix.
	Rehook map[string]string
}

// Repository returns the root of a git repository at a revision, and its commit.
func (r *Renderer) Repository(ctx context.Context, address, revision string) (Folder, string, error) {
	tree, err := r.Fetcher.Git(ctx, address, revision)
	if err != nil {
		return Folder{}, "", err
	}
	root, err := OpenFolder(tree.Dir, r.Edits)
	return root, tree.Commit, err
}

// packaged returns the folder of a chart from a chart repository or a registry.
func (r *Renderer) packaged(ctx context.Context, reference fetch.Chart) (Folder, error) {
	dir, err := r.Fetcher.Chart(ctx, reference)
	if err != nil {
		return Folder{}, err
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

// Close removes the temporary files.
func (r *Renderer) Close() {
	if scratch, err := r.scratch.Do(struct{}{}, func() (string, error) { return "", errors.New("the renderer is closed") }); err == nil {
		_ = os.RemoveAll(scratch)
	}
}
