// Package scan finds the Applications, HelmReleases and Flux Kustomizations of a repository, renders each as its
// engine would, and has package check judge it. It can add what they need to their files.
package scan

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"sync"
	"time"

	"github.com/rehook/rehook/internal/engine/argocd"
	"github.com/rehook/rehook/internal/host/cmp"
	"github.com/rehook/rehook/internal/render"
	"github.com/rehook/rehook/internal/render/sdk"
	"github.com/rehook/rehook/internal/scan/application"
	"github.com/rehook/rehook/internal/scan/appset"
	"github.com/rehook/rehook/internal/scan/discover"
	"github.com/rehook/rehook/internal/scan/fetch"
	"github.com/rehook/rehook/internal/yaml"
)

// Options describe the cluster, and say how to get at the sources.
type Options struct {
	// Flags win over the file Config, which is looked for in the repository if it is not named.
	Flags  Settings
	Config string
	Fetch  fetch.Options
	// WorkCommand is the argument with which this program runs [application.Work].
	WorkCommand string
	// Jobs is how many applications are checked at once.
	Jobs int
	// StuckAfter is how long a sync or a deletion may last.
	StuckAfter time.Duration
	// Progress, if set, is called after each application, by one goroutine at a time.
	Progress func(done, found int)

	// Open fills the rest in from the settings.
	ArgoCDVersion, KubeVersion string
	APIVersions                []string
	argoCDNamespace            string
	exclude                    []exclusion
	accept                     []acceptance
	failOn                     threshold
	since                      string
	values                     []valuesSet
	generators                 []appset.Given
	plugins                    map[string]application.Tool
	variables                  map[string]string
}

// Scanner scans one folder, file or stream. It fetches each source once, however often it scans.
type Scanner struct {
	options Options
	argoCD  argocd.Version
	fetcher *fetch.Fetcher
	// root is the repository's location, target that of the folder or the file, and here the working directory.
	root, target, here string
	isFolder           bool
	// stdin is nil unless the Applications came that way.
	stdin []byte
	// cluster holds the live objects that the user has given.
	cluster       []discover.Object
	listsClusters bool
	// live holds those files as they are, and installed their Applications that have synced.
	// That is nil if they list none.
	live      []yaml.Input
	installed map[string]bool
	// platform and readings are set by the first walk.
	platform *platform
	readings []Reading
	// now is the scanner of the working tree, if this is one of an earlier commit.
	now *Scanner
	// seeking is set while a scan only looks for the applications that these declarations make.
	seeking map[declaration]bool
	// judged holds a Row for each judgedKey, so that a scan after edits judges only what has changed.
	judged sync.Map
	// named holds the folders that an application has as its source, and its values files.
	named sync.Map
}

// Open takes a folder, a file, or "-" for stdin. With stdin, the repository is the working directory's.
func Open(ctx context.Context, path string, stdin io.Reader, options Options) (*Scanner, error) {
	options.plugins, options.variables = map[string]application.Tool{}, map[string]string{}
	options.Fetch.Folders = map[string]string{}
	s := &Scanner{options: options}
	var err error
	if s.here, err = locate("."); err != nil {
		return nil, err
	}
	dir := s.here
	if path == "-" {
		inputs, err := render.ReadFiles(stdin, []string{path})
		if err != nil {
			return nil, err
		}
		s.stdin = inputs[0].Data
	} else if dir, err = s.openPath(path); err != nil {
		return nil, err
	}
	var remotes []string
	s.root, remotes = fetch.WorkingTree(ctx, dir)
	for _, remote := range remotes {
		options.Fetch.Folders[fetch.Identity(remote)] = s.root
	}
	for _, folder := range options.Flags.Map {
		// A mapped folder is a repository of its own, wherever it lies.
		folder, err := locate(folder) // configure reports it
		if err == nil && contains(folder, dir) && (contains(s.root, folder) || s.root == dir && len(remotes) == 0) {
			s.root = folder
		}
	}
	if err := s.configure(dir); err != nil {
		return nil, err
	}
	if s.argoCD, err = argocd.ParseVersion(s.options.ArgoCDVersion); err != nil {
		return nil, fmt.Errorf("--argocd-version: %w", err)
	}
	s.fetcher = fetch.New(s.options.Fetch)
	return s, nil
}

// openPath returns the folder that the path is, or is in.
func (s *Scanner) openPath(path string) (dir string, err error) {
	if s.target, err = locate(path); err != nil {
		return "", err
	}
	info, err := os.Stat(s.target)
	if err != nil {
		return "", err
	}
	if s.isFolder = info.IsDir(); s.isFolder {
		return s.target, nil
	}
	return filepath.Dir(s.target), nil
}

func locate(path string) (string, error) {
	if _, err := os.Stat(path); err != nil {
		return "", err
	}
	path, err := filepath.Abs(path)
	if err != nil {
		return "", err
	}
	return filepath.EvalSymlinks(path)
}

func contains(folder, location string) bool {
	relative, err := filepath.Rel(folder, location)
	return err == nil && filepath.IsLocal(relative)
}

// display returns a location as the user would type it.
func (s *Scanner) display(location string) string {
	if relative, err := filepath.Rel(s.here, location); err == nil &&
		(filepath.IsLocal(relative) || contains(s.root, s.here)) {
		return filepath.ToSlash(relative)
	}
	return location
}

var errNothingFound = errors.New("found no Application, ApplicationSet or HelmRelease, and no Flux Kustomization; " +
	"for rendered manifests, use rehook check")

// Scan checks every application. What cannot be checked is a row that says so, and no error.
func (s *Scanner) Scan(ctx context.Context) (*Report, error) { return s.scan(ctx, nil) }

func (s *Scanner) scan(ctx context.Context, edits application.Edits) (*Report, error) {
	w, found, err := s.start(ctx, edits)
	if err != nil {
		return nil, err
	}
	defer w.Renderer.Close()
	rows := w.all(ctx, found)
	if err := context.Cause(ctx); err != nil {
		return nil, err
	}
	if len(rows) == 0 && len(w.leftOut()) == 0 {
		return nil, errNothingFound
	}
	return w.report(rows), nil
}

func (w *walk) report(rows []*Row) *Report {
	report := &Report{
		ArgoCDVersion: w.platform.Version, Rows: append([]*Row{}, rows...), Excluded: w.leftOut(), Read: w.readings,
		failOn: w.options.failOn,
	}
	report.sort()
	return report
}

// start finds what the files themselves hold. Close the walk's renderer at the end.
func (s *Scanner) start(ctx context.Context, edits application.Edits) (*walk, discover.Found, error) {
	var found discover.Found
	repository, err := application.OpenFolder(s.root, edits)
	if err != nil {
		return nil, found, err
	}
	o := s.options
	w := &walk{Scanner: s, seen: map[identity]map[discover.Place]bool{}}
	w.Finder = &discover.Finder{
		Repository: repository, Timeout: o.Fetch.Timeout, Cluster: s.cluster, ListsClusters: s.listsClusters,
		Excludes: w.excludesPath,
		Renderer: &application.Renderer{
			Fetcher: s.fetcher, Helm: sdk.HelmOfArgoCD(o.ArgoCDVersion), ArgoCD: s.argoCD, Edits: edits,
			KubeVersion: o.KubeVersion, APIVersions: o.APIVersions, IsArgoCDNamespace: w.isArgoCDNamespace,
			ReadPlugin: cmp.ReadParameters, Plugins: o.plugins, Variables: o.variables, WorkCommand: o.WorkCommand,
			Source: s.source,
		},
	}
	w.advance(0, 0)
	switch data, isEdited := edits[s.target]; {
	case s.stdin != nil:
		found.Objects, err = discover.Read(render.StdinName, s.stdin)
	case s.isFolder:
		found = w.InFolder(ctx, s.target)
	default:
		if !isEdited {
			data, err = os.ReadFile(s.target)
		}
		if err == nil {
			found.Objects, err = discover.Read(s.target, data)
		}
	}
	if err == nil {
		err = w.learn(ctx, found)
	}
	if err != nil {
		w.Renderer.Close()
	}
	return w, found, err
}

func (w *walk) isArgoCDNamespace(namespace string) (is, isSure bool) {
	if given := w.options.argoCDNamespace; given != "" {
		return namespace == given, true
	}
	return w.IsArgoCDNamespace(namespace)
}
