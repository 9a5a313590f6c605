package suite

import (
	"context"
	"slices"

	"github.com/rehook/rehook/e2e/driver"
	"github.com/rehook/rehook/e2e/manifest"
	"github.com/rehook/rehook/e2e/rehook"
)

// Input is a release with what is known about it.
type Input struct {
	Release      manifest.Release
	Expectations driver.Expectations
}

// Render returns what the column's engine gets for a revision of the release.
// rehook sees the whole chart; what the cluster cannot serve is left out afterwards.
func (c Column) Render(ctx context.Context, binary rehook.Binary, release manifest.Release, revision int, flags ...string) (rehook.Result, error) {
	render, err := release.Render(revision)
	result := rehook.Result{Manifests: render}
	if err == nil && c.Rehook != nil {
		result, err = binary.Transform(ctx, release.Name, render, slices.Concat(c.Rehook, flags)...)
	}
	result.Manifests = release.Served(result.Manifests)
	return result, err
}

// Plan renders both revisions, and returns rehook's result for the first.
func (c Column) Plan(ctx context.Context, binary rehook.Binary, input Input, flags ...string) (driver.Plan, rehook.Result, error) {
	install, err := c.Render(ctx, binary, input.Release, 1, flags...)
	if err != nil {
		return driver.Plan{}, install, err
	}
	upgrade, err := c.Render(ctx, binary, input.Release, 2, flags...)
	plan := driver.Plan{Release: input.Release, Expectations: input.Expectations, Install: install.Manifests, Upgrade: upgrade.Manifests}
	if flux, ok := c.Engine.(driver.Flux); ok && flux.Folders {
		plan.Rehook = binary
	}
	return plan, install, err
}
