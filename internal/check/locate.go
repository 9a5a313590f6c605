package check

import (
	"bytes"
	"cmp"
	"os"
	"path/filepath"
	"strings"

	"go.yaml.in/yaml/v3"

	"github.com/rehook/rehook/internal/finding"
	"github.com/rehook/rehook/internal/render"
	"github.com/rehook/rehook/internal/volatile"
)

// suspects holds, for the rules on what templates call, the calls to point at.
var suspects = map[string][]volatile.Cause{
	finding.RuleChangingValue:   {volatile.Random, volatile.Clock},
	finding.RuleGeneratedSecret: {volatile.Random, volatile.Clock},
	finding.RuleLookup:          {volatile.Lookups},
	finding.RuleReleaseState:    {volatile.ReleaseState},
}

// locate gives a chart's findings the line of their object in its template, or of the call that causes them.
func (s *Subject) locate(findings []finding.Finding, chart *volatile.Probed) {
	ordinal, counts := map[finding.Object]int{}, map[[2]string]int{}
	for _, o := range s.Alone.Chart.Objects() {
		key := [2]string{o.Place.Template, o.Kind}
		ordinal[o.Describe()] = counts[key]
		counts[key]++
	}
	lines := map[[2]string][]int{}
	for i := range findings {
		f := &findings[i]
		key := [2]string{f.Object.Template, f.Object.Kind}
		if lines[key] == nil {
			lines[key] = linesOfKind(chart.Templates[f.Object.Template], f.Object.Kind)
		}
		for _, suspect := range suspects[f.Rule] {
			if use := chart.UsesOf(f.Object.Template)[suspect]; f.TemplateLine == 0 {
				f.TemplateLine, f.TemplateUses = use.Line, use.Name
			}
		}
		// A loop may repeat the last.
		f.TemplateLine = cmp.Or(f.TemplateLine, lines[key][min(ordinal[f.Object], len(lines[key])-1)])
		// Nobody has the render, so its lines say nothing.
		f.Object.File, f.Object.Line = "", 0
		related := f.Related
		f.Related = nil
		for _, o := range related {
			o.File, o.Line = "", 0
			f.Related = append(f.Related, o)
		}
	}
}

// linesOfKind returns the lines at which a template starts an object of the kind, or else its first.
func linesOfKind(template []byte, kind string) []int {
	var found []int
	number := 0
	for line := range bytes.Lines(template) {
		number++
		if value, isKind := bytes.CutPrefix(line, []byte("kind:")); isKind &&
			string(bytes.Trim(value, " \t\r\n\"'")) == kind {
			found = append(found, number)
		}
	}
	if found == nil {
		return []int{min(len(template), 1)}
	}
	return found
}

// locator finds, for one release, a file on disk for each finding.
type locator struct {
	source Source
	known  map[string]onDisk // by template
}

type onDisk struct {
	path       string
	isTemplate bool
}

// place returns a path that exists: the manifest's file, the template's, the chart's, the release's, or else the
// working directory.
func (l locator) place(f finding.Finding) (path string, line int) {
	o := f.Object
	if o.File != "" && o.File != render.StdinName && l.source.Application == nil && isFile(o.File) {
		return o.File, o.Line
	}
	if _, known := l.known[o.Template]; !known {
		l.known[o.Template] = l.find(o.Template)
	}
	switch found := l.known[o.Template]; {
	case found.isTemplate:
		return found.path, f.TemplateLine
	case isFile(l.source.File):
		return l.source.File, l.source.Line
	default:
		return cmp.Or(found.path, "."), 1
	}
}

func (l locator) find(template string) onDisk {
	name, inChart, _ := strings.Cut(template, "/")
	folders := []string{l.source.Reference}
	if l.source.Reference == "" && l.source.Application == nil && l.source.File == "" {
		// Piped input names its chart, which is often at hand.
		folders = []string{name, ".", "chart", filepath.Join("charts", name)}
	}
	for _, folder := range folders {
		if chart := readChart(folder); folder != "" && chart.Name != "" &&
			(chart.Name == name || folder == l.source.Reference) {
			return findInChart(folder, inChart)
		}
	}
	if isFile(l.source.Reference) {
		return onDisk{path: l.source.Reference}
	}
	return onDisk{}
}

// findInChart follows a template's name, which has each subchart under its alias.
// One that is a package leads to the Chart.yaml that asks for it.
func findInChart(folder, template string) onDisk {
	if rest, isSubchart := strings.CutPrefix(template, "charts/"); isSubchart {
		name, inSubchart, _ := strings.Cut(rest, "/")
		var candidates []string
		for _, dependency := range readChart(folder).Dependencies {
			if cmp.Or(dependency.Alias, dependency.Name) != name {
				continue
			}
			if path, isLocal := strings.CutPrefix(dependency.Repository, "file://"); isLocal {
				candidates = append(candidates, filepath.Join(folder, path))
			}
			name = dependency.Name
			break
		}
		entries, _ := os.ReadDir(filepath.Join(folder, "charts")) // a chart need not have the folder
		for _, entry := range entries {
			candidates = append(candidates, filepath.Join(folder, "charts", entry.Name()))
		}
		for _, candidate := range candidates {
			if readChart(candidate).Name == name {
				return findInChart(candidate, inSubchart)
			}
		}
	} else if path := filepath.Join(folder, template); filepath.IsLocal(template) && isFile(path) {
		return onDisk{path, true}
	}
	return onDisk{path: filepath.Join(folder, "Chart.yaml")}
}

type chartFile struct {
	Name         string
	Dependencies []struct{ Name, Alias, Repository string }
}

// readChart returns the zero value for a folder that is no chart.
func readChart(folder string) (chart chartFile) {
	if text, err := os.ReadFile(filepath.Join(folder, "Chart.yaml")); err != nil ||
		yaml.Unmarshal(text, &chart) != nil {
		return chartFile{}
	}
	return chart
}

func isFile(path string) bool {
	info, err := os.Stat(path)
	return err == nil && info.Mode().IsRegular()
}
