package discover

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"io/fs"
	"maps"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	goyaml "go.yaml.in/yaml/v3"
	helmchart "helm.sh/helm/v3/pkg/chart"

	"github.com/rehook/rehook/internal/scan/application"
	"github.com/rehook/rehook/internal/scan/fetch"
	"github.com/rehook/rehook/internal/yaml"
)

// Chart is a chart of the repository that makes Applications, or whose dependencies may.
type Chart struct {
	application.Folder
	// IsAppOfApps says that its own templates or values hold Applications.
	IsAppOfApps bool
	// candidates are the YAML files in its folder, and those in no chart's.
	candidates, outside []string
}

// These pass over a template that only has an annotation of Argo CD's, and a CRD.
var (
	templateOfRelease = regexp.MustCompile(`(?m)(?:^(?:- | {0,2})|[{,] *)"?kind"?: *["']?` + releaseKinds + `\b`)
	releaseInValues   = regexp.MustCompile(`(?m)^[ -]*apiVersion: *\S*(?:argoproj|fluxcd)\S*\s+kind: *["']?` +
		releaseKinds + `\b`)
	hasDependencies = regexp.MustCompile(`\bdependencies"?:`)
)

func isTemplateOfRelease(name string, data []byte) bool {
	isTemplate := strings.Contains("/"+filepath.ToSlash(name), "/templates/")
	return isTemplate && mentionsRelease(data) && templateOfRelease.Match(data)
}

// chart reports false for one that can make no Application.
func (f *Finder) chart(dir string, all listing) (Chart, bool) {
	folder, err := f.folder(dir)
	if err != nil {
		return Chart{}, false
	}
	c := Chart{Folder: folder, outside: all.outsideCharts}
	var metadata struct{ Type string }
	text, _ := folder.ReadFile("Chart.yaml") // a render reports it
	if _ = goyaml.Unmarshal(text, &metadata); metadata.Type == "library" {
		return c, false
	}
	_ = filepath.WalkDir(dir, func(location string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() {
			return nil //nolint:nilerr // the listing has reported it
		}
		name := filepath.ToSlash(location[len(dir)+1:])
		top, _, _ := strings.Cut(name, "/")
		isValues := isYAML(name) && !slices.Contains(notValues, top) && !f.Excludes(location)
		if isValues && name != "values.yaml" {
			c.candidates = append(c.candidates, location)
		}
		if !c.IsAppOfApps && (isValues || strings.Contains(name, "templates/")) {
			data, _, _ := f.content(location)
			c.IsAppOfApps = isTemplateOfRelease(name, data) ||
				isValues && mentionsRelease(data) && releaseInValues.Match(data) && !topLevel.Match(data)
		}
		return nil
	})
	return c, c.IsAppOfApps || hasDependencies.Match(text) || folder.Has("requirements.yaml") || folder.Has("charts")
}

// notValues are Helm's own files and folders in a chart, and those of its test tools.
var notValues = []string{"Chart.yaml", "requirements.yaml", "templates", "charts", "crds", "ci", "tests", ".git"}

func isYAML(name string) bool { return filepath.Ext(name) == ".yaml" || filepath.Ext(name) == ".yml" }

// MakesReleases says whether a template of the chart, or of a dependency, is that of an Application.
func (f *Finder) MakesReleases(ctx context.Context, c Chart) (bool, error) {
	if c.IsAppOfApps {
		return true, nil
	}
	return fetch.Within(ctx, f.Timeout, func(ctx context.Context) (bool, error) {
		loaded, err := f.Renderer.WithDependencies(ctx, c.Folder)
		return err == nil && hasTemplateOfRelease(loaded), err
	})
}

func hasTemplateOfRelease(chart *helmchart.Chart) bool {
	isOne := func(file *helmchart.File) bool { return isTemplateOfRelease(file.Name, file.Data) }
	return slices.ContainsFunc(chart.Templates, isOne) ||
		slices.ContainsFunc(chart.Dependencies(), hasTemplateOfRelease)
}

// HasOtherFiles says whether the chart's folder holds more YAML than values.yaml.
func (c Chart) HasOtherFiles() bool { return len(c.candidates) > 0 }

var (
	usedKey       = regexp.MustCompile(`\.Values\.(\w+)`)
	dependencyKey = regexp.MustCompile(`\b(?:name|alias)"?: *["']?([\w-]+)`)
	valuesPath    = regexp.MustCompile(`(?i)values|env|cluster`)
)

// ValuesFiles returns the locations of the repository's values files for a chart, besides values.yaml. In its folder,
// a file is one if its name starts so or the chart knows half of its keys. Elsewhere the chart must know them all.
func (f *Finder) ValuesFiles(c Chart) (files []string) {
	isKnown := f.keysOf(c)
	count := func(keys []string) (known, unknown int) {
		for _, key := range keys {
			if isKnown[key] {
				known++
			} else if key != "global" {
				unknown++
			}
		}
		return known, unknown
	}
	for _, file := range c.candidates {
		keys, err := f.topKeys(file)
		if errors.Is(err, errNoValues) {
			continue
		}
		// The render of a broken file says what is wrong with it.
		known, unknown := count(keys)
		if err != nil || strings.HasPrefix(filepath.Base(file), "values") || known > 0 && known >= unknown {
			files = append(files, file)
		}
	}
	for _, file := range c.outside {
		if !valuesPath.MatchString(file[len(c.Root()):]) {
			continue
		}
		keys, _ := f.topKeys(file)
		if known, unknown := count(keys); known > 0 && unknown == 0 {
			files = append(files, file)
		}
	}
	return files
}

// keysOf returns the top-level keys of the values that a chart knows, but for global.
func (f *Finder) keysOf(c Chart) map[string]bool {
	known := map[string]bool{}
	defaults, _ := f.topKeys(filepath.Join(c.Dir(), "values.yaml"))
	for _, key := range defaults {
		known[key] = true
	}
	add := func(pattern *regexp.Regexp, text []byte) {
		for _, match := range pattern.FindAllSubmatch(text, -1) {
			known[string(match[1])] = true
		}
	}
	metadata, _ := c.ReadFile("Chart.yaml")
	_, dependencies, _ := bytes.Cut(metadata, []byte("dependencies"))
	add(dependencyKey, dependencies)
	_ = filepath.WalkDir(filepath.Join(c.Dir(), "templates"), func(location string, _ fs.DirEntry, _ error) error {
		template, _, _ := f.content(location)
		add(usedKey, template)
		return nil
	})
	delete(known, "global")
	return known
}

var errNoValues = errors.New("it is a manifest, or is encrypted")

// topKeys returns the top-level keys of a file that may hold values. A list and a template have none.
func (f *Finder) topKeys(file string) ([]string, error) {
	return f.keys.Do(file, func() ([]string, error) {
		data, _, _ := f.content(file)
		text, err := yaml.Decode(yaml.Input{Data: data})
		var top map[string]goyaml.Node
		if err = cmp.Or(err, goyaml.Unmarshal(text, &top)); err != nil {
			if bytes.Contains(text, []byte("{{")) || goyaml.Unmarshal(text, new([]goyaml.Node)) == nil {
				return nil, nil
			}
			return nil, err
		}
		keys := slices.Collect(maps.Keys(top))
		if slices.Contains(keys, "apiVersion") && slices.Contains(keys, "kind") || slices.Contains(keys, "sops") {
			return nil, errNoValues
		}
		return keys, nil
	})
}
