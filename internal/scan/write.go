package scan

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"sync"

	"k8s.io/apimachinery/pkg/util/validation"

	"github.com/rehook/rehook/internal/finding"
	"github.com/rehook/rehook/internal/host"
	"github.com/rehook/rehook/internal/output"
	"github.com/rehook/rehook/internal/pipeline"
	"github.com/rehook/rehook/internal/scan/application"
	"github.com/rehook/rehook/internal/scan/discover"
	"github.com/rehook/rehook/internal/scan/fetch"
	"github.com/rehook/rehook/internal/volatile"
	"github.com/rehook/rehook/internal/yaml"
)

// WriteRelease transforms a chart, or else the inputs, into the config's folder, and prints the findings.
type WriteRelease func(
	ctx context.Context, findings io.Writer, c pipeline.Config, chart volatile.Renderer, request volatile.Request,
	inputs []yaml.Input,
) error

// Written says what became of each Application.
type Written struct {
	results []*result
	// others are the folders of an earlier run that this one has no Application for.
	others []string
	flux   int
}

// result is one Application, or something in which one may have been missed.
type result struct {
	*Row
	folders  []string
	findings strings.Builder
	fails    bool
}

// Write gives each Application a folder in dir. One that fails keeps the folder that it had.
// If it is to be quiet, it keeps only the findings that stop rehook.
func (s *Scanner) Write(ctx context.Context, dir string, isQuiet bool, write WriteRelease) (*Written, error) {
	dir, err := s.openOutput(dir)
	if err != nil {
		return nil, fmt.Errorf("--output-dir: %w", err)
	}
	w, found, err := s.start(ctx, nil)
	if err != nil {
		return nil, err
	}
	defer w.Renderer.Close()
	written := &Written{}
	var mutex sync.Mutex
	var rows []*Row
	w.skips = func(it item, _ digest) bool {
		mutex.Lock()
		defer mutex.Unlock()
		rows = append(rows, w.newRow(it))
		return true
	}
	unread := w.all(ctx, found)
	count := map[string]int{}
	for _, row := range append(rows, unread...) {
		switch {
		case row.Kind == discover.HelmRelease || row.Kind == discover.Kustomization && row.item.Text != nil:
			written.flux++
		case row.Kind == discover.Application && !w.syncsFrom(row.item, dir):
			count[row.Name]++
			fallthrough
		case row.Kind != discover.Application && row.Error != "":
			written.results = append(written.results, &result{Row: row, fails: row.isGap()})
		}
	}
	if len(written.results) == 0 && ctx.Err() == nil {
		return nil, errors.New("found no Application to write; one that syncs from the output does not count")
	}
	slices.SortFunc(written.results, func(a, b *result) int {
		return cmp.Or(cmp.Compare(a.Name, b.Name), cmp.Compare(a.place(), b.place()))
	})
	w.each(len(written.results), func(i int) {
		if r := written.results[i]; r.Error == "" {
			base := pipeline.Config{Quiet: isQuiet, Folders: pipeline.Folders{OutputDir: filepath.Join(dir, r.Name)}}
			if err := w.writeApplication(ctx, r, base, count[r.Name], write); err != nil {
				r.Error, r.fails = w.reason(err), true
			}
		}
	})
	written.others = s.otherFolders(dir, written.results)
	return written, context.Cause(ctx)
}

func (s *Scanner) otherFolders(dir string, results []*result) (others []string) {
	hasFailed, isWritten := map[string]bool{}, map[string]bool{}
	for _, r := range results {
		hasFailed[r.Name] = r.Error != ""
		for _, folder := range r.folders {
			isWritten[folder] = true
		}
	}
	entries, _ := os.ReadDir(dir) // writing has reported it
	for _, entry := range entries {
		name, _, _ := strings.Cut(entry.Name(), sourceSeparator)
		if folder := s.display(filepath.Join(dir, entry.Name())); !isWritten[folder] && !hasFailed[name] {
			if files, _ := output.Written(folder); len(files) > 0 {
				others = append(others, folder)
			}
		}
	}
	return others
}

var globMeta = regexp.MustCompile(`[*?[\]{}\\]`)

// openOutput makes the folder, and keeps the search out of it.
func (s *Scanner) openOutput(dir string) (string, error) {
	if err := os.MkdirAll(dir, 0o777); err != nil {
		return "", err
	}
	dir, err := locate(dir)
	if err != nil {
		return "", err
	}
	if contains(dir, cmp.Or(s.target, s.root)) {
		return "", errors.New("it holds what is scanned; give the output a folder of its own")
	}
	pattern := globMeta.ReplaceAllString(filepath.ToSlash(dir), `\$0`)
	s.options.exclude = append(s.options.exclude, exclusion{s.root, pattern})
	return dir, nil
}

// syncsFrom holds for an Application whose path lies in dir, which may not exist yet.
func (w *walk) syncsFrom(it item, dir string) bool {
	app, _ := application.Decode[application.Application](it.Text) // its row reports it
	return slices.ContainsFunc(app.Spec.AllSources(), func(source application.Source) bool {
		return source.Path != "" && contains(dir, filepath.Join(w.root, source.Path))
	})
}

// sourceSeparator is in no Application's name.
const sourceSeparator = "_"

func (w *walk) writeApplication(
	ctx context.Context, r *result, base pipeline.Config, namesakes int, write WriteRelease,
) error {
	switch {
	case namesakes > 1:
		return fmt.Errorf("%d Applications have this name, and would share a folder; "+
			"write each environment by itself, chosen by its path or with --values", namesakes)
	case len(validation.IsDNS1123Subdomain(r.Name)) > 0:
		return errors.New("its name is not valid in Kubernetes")
	}
	_, releases, err := w.open(ctx, r.item)
	if err != nil {
		return err
	}
	for i, release := range releases {
		c := base
		if i > 0 {
			c.OutputDir += fmt.Sprint(sourceSeparator, i+1)
		}
		if c.Options, err = w.optionsInArgoCD(r.Row, release); err != nil {
			return err
		}
		c.OutputDir = w.display(c.OutputDir)
		c.Accept, c.AllowEmpty = slices.Concat(c.Accept, r.accepted), c.AllowEmpty && release.Rehook != nil
		if release.Rehook == nil {
			c.Host = finding.CommandLine
		}
		if err := w.writeSource(ctx, r, release, c, write); errors.Is(err, pipeline.ErrFindings) {
			return fmt.Errorf("rehook stops on a finding, and leaves %s as it was", c.OutputDir)
		} else if err != nil {
			return err
		}
		r.folders = append(r.folders, c.OutputDir)
	}
	return nil
}

// optionsInArgoCD is optionsOf with what a host would learn from Argo CD.
func (w *walk) optionsInArgoCD(row *Row, release *application.Release) (pipeline.Options, error) {
	options, err := w.optionsOf(row, release)
	host.InArgoCD(&options, w.options.APIVersions)
	return options, err
}

func (w *walk) writeSource(
	ctx context.Context, r *result, release *application.Release, c pipeline.Config, write WriteRelease,
) error {
	// Unlike fetch.Within, this leaves nothing behind that could still write.
	ctx, cancel := context.WithTimeoutCause(ctx, w.Timeout, &fetch.TimeoutError{Limit: w.Timeout})
	defer cancel()
	if release.Tool != application.Helm {
		manifests, err := w.steadyRender(ctx, release)
		if err != nil {
			return err
		}
		return write(ctx, &r.findings, c, nil, volatile.Request{}, manifests)
	}
	chart, err := release.OpenChart(ctx, c.Lifecycle == "upgrade")
	if err != nil {
		return err
	}
	defer chart.Close()
	c.Previous, c.MayBeRunning = c.OutputDir, true
	return write(ctx, &r.findings, c, chart, chart.Request, nil)
}

// steadyRender refuses what differs between two renders, since only a Helm source gets its last values back.
func (w *walk) steadyRender(ctx context.Context, release *application.Release) ([]yaml.Input, error) {
	first, err := fetch.Within(ctx, w.Timeout, release.Render)
	if err != nil {
		return nil, err
	}
	second, err := fetch.Within(ctx, w.Timeout, release.Render)
	isSame := func(a, b application.File) bool { return bytes.Equal(a.Data, b.Data) }
	if err == nil && !slices.EqualFunc(first.Files, second.Files, isSame) {
		err = errors.New("a chart of its kustomization generates values, which each run would replace; " +
			"set them yourself, or make that chart a Helm source")
	}
	return inputs(first), err
}

// Fails says whether an Application was not written, or may have been missed.
func (w *Written) Fails() bool {
	return slices.ContainsFunc(w.results, func(r *result) bool { return r.fails })
}

// Print writes the findings to one writer, and what was written to the other.
func (w *Written) Print(out, findings io.Writer) error {
	var details, lines strings.Builder
	count := 0
	for _, r := range w.results {
		if r.findings.Len() > 0 {
			fmt.Fprintf(&details, "== %s\n\n%s\n", output.Printable(r.Name), &r.findings)
		}
		var parts []string
		if len(r.folders) > 0 {
			parts = append(parts, "written to "+strings.Join(r.folders, ", "))
		}
		if r.Error != "" {
			parts = append(parts, fmt.Sprintf("not written (%s): %s", r.place(), r.Error))
		} else {
			count++
		}
		fmt.Fprintln(&lines, output.Printable(r.Name+": "+strings.Join(parts, "; the rest is ")))
	}
	fmt.Fprintf(&lines, "\n%d of %d written.\n", count, len(w.results))
	if w.flux > 0 {
		fmt.Fprintf(&lines, "Left out, since Flux applies them: %d.\n", w.flux)
	}
	if len(w.others) > 0 {
		names := output.Names(w.others)
		fmt.Fprintf(&lines, "Left as they were, since no Application of this run has them: %s.\n", names)
	}
	_, detailsErr := io.WriteString(findings, details.String())
	_, err := io.WriteString(out, lines.String())
	return errors.Join(detailsErr, err)
}
