// Command whole runs chart folders with every CRD, custom resource and webhook, under real Helm and as native Helm
// sources of real Argo CD, alone and behind rehook. docs/conformance.md describes the method.
package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"github.com/spf13/pflag"

	"github.com/rehook/rehook/e2e/child"
	"github.com/rehook/rehook/e2e/programs"
	"github.com/rehook/rehook/e2e/testbed"
)

var errBelowTheBar = errors.New("a chart is harmed behind rehook, or harm under Argo CD alone was not announced")

func main() {
	ctx, stop := child.Interruptible()
	err := run(ctx, os.Args[1:])
	stop()
	if err == nil || errors.Is(err, pflag.ErrHelp) {
		return
	}
	fmt.Fprintln(os.Stderr, "whole:", err)
	if errors.Is(err, errBelowTheBar) {
		os.Exit(1)
	}
	os.Exit(2)
}

func run(ctx context.Context, args []string) error {
	flags := pflag.NewFlagSet("whole [FLAG...] CHART-FOLDER...", pflag.ContinueOnError)
	var known []string
	for _, col := range columns {
		known = append(known, col.name)
	}
	names := flags.StringSlice("columns", known, "the ways to run each chart, beside Helm")
	version := flags.String("argocd", string(programs.ArgoCD3), "the version of Argo CD")
	together := flags.Bool("together", false, "run the charts side by side, on one control plane for each column")
	if err := flags.Parse(args); err != nil {
		return err
	}
	versions, err := programs.ParseArgoCDVersions(*version)
	if err != nil {
		return err
	}
	if flags.NArg() == 0 || len(versions) != 1 {
		return errors.New("give one version of Argo CD and at least one chart folder")
	}
	r := runner{version: versions[0]}
	for _, name := range *names {
		at := slices.Index(known, name)
		if at < 0 {
			return fmt.Errorf("there is no column %q: choose from %s", name, strings.Join(known, ", "))
		}
		r.columns = append(r.columns, columns[at])
	}
	var charts []*chart
	for _, dir := range flags.Args() {
		c, err := loadChart(ctx, filepath.Clean(dir), filepath.Base(dir))
		if err != nil {
			return err
		}
		charts = append(charts, c)
	}
	dir, err := os.MkdirTemp("", "rehook-build-")
	if err != nil {
		return err
	}
	defer func() { _ = os.RemoveAll(dir) }()
	if r.bin, err = buildPrograms(ctx, dir); err != nil {
		return err
	}
	size := 1
	if *together {
		size = len(charts)
	}
	for group := range slices.Chunk(charts, size) {
		if err := r.compare(ctx, group); err != nil {
			return err
		}
	}
	if r.belowTheBar {
		return errBelowTheBar
	}
	return nil
}

type runner struct {
	version     programs.ArgoCDVersion
	columns     []column
	bin         string
	belowTheBar bool
}

// compare gives each column a new control plane, since a chart's cluster-scoped objects outlive it.
func (r *runner) compare(ctx context.Context, charts []*chart) error {
	var mu sync.Mutex
	references := map[*chart]*life{}
	for _, col := range append([]column{underHelm}, r.columns...) {
		version := r.version
		if !col.argoCD {
			version = ""
		}
		s, err := startSite(ctx, testbed.Options{ArgoCD: version}, r.bin, charts)
		if err != nil {
			return err
		}
		var all sync.WaitGroup
		failures := make([]error, len(charts))
		for i, c := range charts {
			all.Go(func() {
				l, err := s.live(ctx, c, col)
				mu.Lock()
				defer mu.Unlock()
				if !col.argoCD {
					references[c] = l
				}
				if err == nil {
					err = r.report(ctx, s, c, col, l, references[c])
				}
				if err != nil {
					failures[i] = fmt.Errorf("%s, %s: %w", c.name, col.name, err)
				}
			})
		}
		all.Wait()
		s.stop()
		if err := errors.Join(failures...); err != nil {
			return err
		}
	}
	return nil
}

func (r *runner) report(ctx context.Context, s *site, c *chart, col column, l, helm *life) (err error) {
	harms, verdict := l.against(helm), "unharmed"
	var missed []harm
	if len(harms) > 0 {
		verdict = "harmed"
		if col.argoCD && !col.fixed {
			missed, err = s.unannounced(ctx, c, col, harms)
		}
		r.belowTheBar = r.belowTheBar || col.fixed || len(missed) > 0
	}
	fmt.Printf("%-30s %-19s %-9s %s\n", c.name, col.name, verdict, strings.Join(l.settings, " "))
	for _, h := range harms {
		text := h.String()
		if slices.Contains(missed, h) {
			text = "not announced: " + text
		}
		fmt.Println("    " + strings.ReplaceAll(text, "\n", "\n      "))
	}
	return err
}
