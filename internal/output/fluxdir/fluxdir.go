// Package fluxdir lays a transformed stream out as folders, with the Flux
// Kustomizations that apply them in order:
//
//	kustomization.yaml, flux.yaml  the root Kustomization, which applies stages/
//	stages/                        a Kustomization for each folder below
//	pre-*/, release/, post-*/      the objects
//	inventory/                     all of them once more, to prune
//
// No stage prunes. Flux would delete an object that leaves one stage before a
// later one has taken it over, and so would a stage that goes away.
package fluxdir

import (
	"cmp"
	"fmt"
	"path/filepath"

	"github.com/rehook/rehook/internal/output"
	"github.com/rehook/rehook/internal/release"
	"github.com/rehook/rehook/internal/yaml"
)

// Write makes dir hold the release, which is the output of the engine flux.
func Write(dir string, r *release.Release, options Options) error {
	c, err := newChain(dir, r, options)
	if err != nil {
		return err
	}
	files, err := c.files()
	if err := cmp.Or(err, c.refuseRenaming(dir)); err != nil {
		return err
	}
	return output.Folder{Path: dir, ReleaseName: options.ReleaseName}.Sync(r, files)
}

// refuseRenaming guards the release: Flux would prune the old root Kustomization, and all objects with it.
func (c *chain) refuseRenaming(dir string) error {
	file := filepath.Join(dir, rootFile)
	old, err := readYAML(file)
	if err != nil || !isOwn(old) {
		return err // Sync reports a file that is not rehook's
	}
	name, namespace := yaml.Text(old, "metadata", "name"), yaml.Text(old, "metadata", "namespace")
	if name != c.name || namespace != c.namespace {
		return fmt.Errorf("%s names the release %s in %s. As %s in %s, Flux would delete it and install it anew. "+
			"Keep it with --flux-name %[2]s --flux-namespace %[3]s, or delete that file first",
			file, name, namespace, c.name, c.namespace)
	}
	return nil
}

func isOwn(root *yaml.Node) bool {
	return yaml.Text(root, "metadata", "labels", release.ManagedByLabel) == release.ManagedByRehook
}
