package suite

import (
	"context"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/rehook/rehook/e2e/argocd"
	"github.com/rehook/rehook/e2e/driver"
	"github.com/rehook/rehook/e2e/manifest"
	"github.com/rehook/rehook/e2e/rehook"
)

// Render returns what the column's engine gets for a revision of the release.
// rehook sees the whole chart; what the cluster cannot serve is left out afterwards.
func (c Column) Render(
	ctx context.Context, binary rehook.Binary, release manifest.Release, revision int, flags ...string,
) (rehook.Result, error) {
	render, err := release.Render(revision)
	result := rehook.Result{Manifests: render}
	if err == nil && c.Rehook != nil {
		result, err = binary.Transform(ctx, release.Name, render, slices.Concat(c.Rehook, flags)...)
	}
	result.Manifests = release.Served(result.Manifests)
	return result, err
}

// Plan returns what the column's engine gets for an input, and what rehook said of it.
func (c Column) Plan(
	ctx context.Context, binary rehook.Binary, input Input, flags ...string,
) (driver.Plan, rehook.Result, error) {
	release := input.Release
	plan := driver.Plan{Release: release, Expectations: input.Expectations}
	if _, isHelm := c.Engine.(driver.Helm); isHelm {
		// One trace of Helm's then serves each condition that differs only in these.
		plan.Expectations.SyncOptions, plan.Expectations.TakenOver, plan.Expectations.Until = nil, false, ""
	}
	plan.Expectations.Adopted = plan.Expectations.Adopted && c.Rehook != nil
	if _, isArgoCD := c.Engine.(driver.ArgoCD); isArgoCD {
		flags = slices.Concat([]string{"--release-name", release.Name}, flags)
	}
	var said rehook.Result
	for i, stream := range []*manifest.Stream{&plan.Install, &plan.Upgrade} {
		column := c
		if i == 0 && plan.Expectations.TakenOver {
			column = Column{}
		}
		result, err := column.Render(ctx, binary, release, i+1, flags...)
		if *stream = result.Manifests; err == nil && c.inFolders() {
			plan.Rehook = binary
			result, err = folderFindings(ctx, binary, release, i+1, flags)
		}
		if err != nil {
			return plan, result, err
		}
		said.Merge(result)
	}
	if !plan.Expectations.Adopted {
		return plan, said, nil
	}
	// The stand-in filters the chart in the repo server.
	chart, _, err := Column{Engine: c.Engine}.Plan(ctx, binary, input)
	plan.Install, plan.Upgrade, plan.Rehook = chart.Install, chart.Upgrade, binary
	if len(said.Accepted) > 0 {
		plan.OptIn = append(plan.OptIn, argocd.NameValue{
			Name: "rehook.accept", Value: strings.Join(said.Accepted, ","),
		})
	}
	if slices.Contains(c.Rehook, noHelpers) {
		plan.OptIn = append(plan.OptIn, argocd.NameValue{Name: "rehook.exact", Value: "false"})
	}
	return plan, said, err
}

func (c Column) inFolders() bool {
	flux, ok := c.Engine.(driver.Flux)
	return ok && flux.Folders
}

// folderFindings returns what rehook says under --output-dir, which is less than of a single stream.
func folderFindings(
	ctx context.Context, binary rehook.Binary, release manifest.Release, revision int, flags []string,
) (rehook.Result, error) {
	dir, err := os.MkdirTemp("", "rehook-folders-")
	if err != nil {
		return rehook.Result{}, err
	}
	defer func() { _ = os.RemoveAll(dir) }()
	return Column{Rehook: driver.FolderFlags(release.Name, filepath.Join(dir, "app"))}.Render(ctx, binary, release,
		revision, flags...)
}
