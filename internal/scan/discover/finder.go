package discover

import (
	"context"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"sigs.k8s.io/kustomize/api/konfig"

	"github.com/rehook/rehook/internal/scan/application"
	"github.com/rehook/rehook/internal/scan/fetch"
)

// Finder searches one repository.
type Finder struct {
	Repository application.Folder
	Renderer   *application.Renderer
	// Timeout limits each build of a kustomization or a chart.
	Timeout time.Duration
	// Cluster holds the live objects that the user has given.
	// ListsClusters says that no cluster Secret is missing there.
	Cluster       []Object
	ListsClusters bool
	// Excludes says whether a file or a folder is to be passed over.
	Excludes func(location string) bool

	files      fetch.Once[string, []Object]
	keys       fetch.Once[string, []string]
	referables fetch.Once[struct{}, referables]
}

// Found is what a folder holds.
type Found struct {
	Objects []Object
	// Charts may make Applications. They are best rendered with the values of the
	// Application that names them, so that is left to the caller.
	Charts []Chart
	// Opaque are the kustomizations that may hold Applications in a chart or a remote base.
	Opaque []application.Folder
}

// listing is the locations that a walk came across.
type listing struct {
	files, kustomizations, charts []string
	outsideCharts                 []string
	unreadable                    []Object
}

// InFolder searches a folder of the repository, and builds the kustomizations there that hold what is looked for.
func (f *Finder) InFolder(ctx context.Context, dir string) Found {
	all := f.list(dir)
	found := Found{Objects: all.unreadable}
	graph := kustomizations{finder: f, nodes: map[string]*kustomization{}}
	taken := map[string]bool{}
	for _, root := range graph.roots(all.kustomizations) {
		if !root.holdsReleases {
			found.Opaque = append(found.Opaque, root.folder)
			continue
		}
		built := f.Build(ctx, root.folder, application.Kustomize)
		// What a failed build would have read is still worth a look by itself.
		if len(built) != 1 || built[0].Kind != Kustomization || built[0].Err == nil {
			root.take(taken)
		}
		found.Objects = append(found.Objects, built...)
	}
	for _, node := range graph.nodes {
		for _, patch := range node.patches {
			taken[patch] = true
		}
	}
	for _, file := range all.files {
		if !taken[file] {
			found.Objects = append(found.Objects, f.objectsIn(file)...)
		}
	}
	for _, dir := range all.charts {
		if chart, ok := f.chart(dir, all); ok {
			found.Charts = append(found.Charts, chart)
		}
	}
	return found
}

// Build renders a kustomization, or a chart with values files, and returns the objects among its manifests.
func (f *Finder) Build(
	ctx context.Context, folder application.Folder, tool application.Tool, values ...string,
) []Object {
	kind, file := KindChart, "Chart.yaml"
	if tool == application.Kustomize {
		kind = Kustomization
		_, file, _ = folder.Kustomization() // the build gives the error
	}
	file = filepath.Join(folder.Dir(), file)
	place := Place{File: file, Line: 1, Index: -1, Via: "the " + strings.ToLower(kind) + " " + folder.Name()}
	if len(values) > 0 {
		place.File = values[len(values)-1]
	}
	release := f.Renderer.Local(folder, tool, values...)
	rendered, err := fetch.Within(ctx, f.Timeout, release.Render)
	objects := f.InRender(release, rendered, place)
	if err != nil {
		objects = []Object{unreadable(kind, place.File, err)}
		objects[0].Name = nameOf(folder)
	}
	for i := range objects {
		objects[i].From = file
	}
	return objects
}

func (f *Finder) list(root string) listing {
	var all listing
	charts, inChart := map[string]bool{}, map[string]bool{}
	_ = filepath.WalkDir(root, func(location string, entry fs.DirEntry, err error) error {
		name, dir := filepath.Base(location), filepath.Dir(location)
		switch {
		case f.Excludes(location):
			if entry != nil && entry.IsDir() {
				return filepath.SkipDir
			}
		case err != nil:
			all.unreadable = append(all.unreadable, unreadable("Folder", location, err))
		case entry.IsDir() && (name == ".git" || name == "templates" && charts[dir]):
			return filepath.SkipDir
		case entry.IsDir():
			if _, err := os.Lstat(filepath.Join(location, "Chart.yaml")); err == nil {
				// A subchart is rendered only as part of its parent.
				if name := filepath.Base(dir); name != "charts" || !charts[filepath.Dir(dir)] {
					all.charts = append(all.charts, location)
				}
				charts[location] = true
			}
			inChart[location] = inChart[dir] || charts[location]
		case slices.Contains(konfig.RecognizedKustomizationFileNames(), name):
			all.kustomizations = append(all.kustomizations, dir)
		case slices.Contains([]string{".yaml", ".yml", ".json"}, strings.ToLower(filepath.Ext(name))):
			all.files = append(all.files, location)
			if !inChart[dir] && isYAML(name) {
				all.outsideCharts = append(all.outsideCharts, location)
			}
		}
		return nil
	})
	return all
}

func (f *Finder) folder(location string) (application.Folder, error) {
	relative, err := filepath.Rel(f.Repository.Dir(), location)
	if err != nil {
		return application.Folder{}, err
	}
	return f.Repository.Sub(relative)
}

// content returns a file and its location without links.
func (f *Finder) content(location string) ([]byte, string, error) {
	resolved, err := f.Repository.Confine(location)
	if err != nil {
		return nil, location, err
	}
	if info, err := os.Stat(resolved); err != nil || !info.Mode().IsRegular() {
		return nil, resolved, err
	}
	data, err := f.Repository.ReadFile("/" + filepath.ToSlash(strings.TrimPrefix(resolved, f.Repository.Root())))
	return data, resolved, err
}

func (f *Finder) objectsIn(file string) []Object {
	objects, _ := f.files.Do(file, func() ([]Object, error) {
		data, resolved, err := f.content(file)
		if err != nil && !errors.Is(err, fs.ErrNotExist) {
			return []Object{unreadable(KindFile, file, err)}, nil
		}
		return inFile(resolved, data), nil
	})
	return objects
}
