package discover

import (
	"path/filepath"
	"slices"

	"sigs.k8s.io/kustomize/api/types"

	"github.com/rehook/rehook/internal/scan/application"
)

// kustomizations knows which kustomization includes which, so that only the outermost are built:
// a base or a patch by itself is not what reaches the cluster.
type kustomizations struct {
	finder *Finder
	nodes  map[string]*kustomization // by folder
}

type kustomization struct {
	folder             application.Folder
	includes           []*kustomization
	resources, patches []string
	holdsReleases      bool
	// isOpaque says that it includes a chart or something remote, so that only a build tells what it holds.
	isOpaque   bool
	isIncluded bool
}

// roots returns those that hold what is looked for, or may, and that no other includes.
func (g *kustomizations) roots(dirs []string) []*kustomization {
	var all []*kustomization
	for _, dir := range slices.Compact(dirs) {
		if folder, err := g.finder.folder(dir); err == nil {
			all = append(all, g.node(folder))
		}
	}
	return slices.DeleteFunc(all, func(k *kustomization) bool {
		return k.isIncluded || !k.holdsReleases && !k.isOpaque
	})
}

func (g *kustomizations) node(folder application.Folder) *kustomization {
	if node := g.nodes[folder.Dir()]; node != nil {
		return node
	}
	node := &kustomization{folder: folder}
	g.nodes[folder.Dir()] = node
	k, _, err := folder.Kustomization()
	if err != nil {
		return node // its files are read by themselves
	}
	// A component is never built by itself.
	node.isIncluded = k.Kind == types.ComponentKind
	node.isOpaque = len(k.HelmCharts) > 0
	for _, entry := range slices.Concat(k.Resources, k.Components) {
		if application.IsRemote(entry) {
			node.isOpaque = true
		} else if sub, err := folder.Sub(entry); err == nil {
			included := g.node(sub)
			included.isIncluded = true
			node.includes = append(node.includes, included)
			node.holdsReleases = node.holdsReleases || included.holdsReleases
			node.isOpaque = node.isOpaque || included.isOpaque
		} else if file, err := folder.Confine(filepath.Join(folder.Dir(), entry)); err == nil {
			node.resources = append(node.resources, file)
			node.holdsReleases = node.holdsReleases || len(g.finder.objectsIn(file)) > 0
		}
	}
	for _, patch := range k.Patches {
		node.patches = append(node.patches, filepath.Join(folder.Dir(), patch.Path))
	}
	for _, patch := range k.PatchesStrategicMerge { //nolint:staticcheck // users still write it
		node.patches = append(node.patches, filepath.Join(folder.Dir(), string(patch)))
	}
	return node
}

// take marks the files that a build has read.
func (k *kustomization) take(taken map[string]bool) {
	if taken[k.folder.Dir()] {
		return
	}
	taken[k.folder.Dir()] = true
	for _, file := range k.resources {
		taken[file] = true
	}
	for _, included := range k.includes {
		included.take(taken)
	}
}
