package application

import (
	"context"
	"maps"
	"time"

	"github.com/rehook/rehook/internal/render/sdk"
	"github.com/rehook/rehook/internal/scan/fetch"
	"github.com/rehook/rehook/internal/volatile"
)

type renderFunc = func(context.Context, volatile.Request) (volatile.Rendered, error)

// Build is a kustomization that the plugin builds. It renders helmCharts with the SDK, and runs no function.
type Build struct {
	release Release
	// installed holds each chart's first render.
	installed []volatile.Rendered
}

// Kustomize prepares the kustomization in the folder. Close it after the last render.
func (r Folder) Kustomize(env Environment, helm sdk.Major) (*Build, error) {
	renderer := &Renderer{Helm: helm}
	cache, err := renderer.temporaryFolder()
	if err != nil {
		renderer.Close()
		return nil, err
	}
	// Argo CD gives a plugin 90 seconds in all.
	renderer.Fetcher = fetch.New(fetch.Options{Cache: cache, Timeout: time.Minute})
	return &Build{release: Release{Folder: r, Tool: Kustomize, renderer: renderer, env: env}}, nil
}

// Render implements [source.Renderer]. Each chart obeys the request's IsUpgrade and Pinned.
// If the request has a Cluster, a chart's lookup finds its own first render, since kustomize may have renamed the
// objects. The first call must end before another starts.
func (b *Build) Render(ctx context.Context, request volatile.Request) (volatile.Rendered, error) {
	all, position := volatile.Rendered{Templates: map[string][]byte{}}, 0
	release := b.release
	release.aroundChart = func(c *Chart) renderFunc {
		return func(ctx context.Context, own volatile.Request) (volatile.Rendered, error) {
			own.IsUpgrade, own.Pinned = request.IsUpgrade, request.Pinned
			if request.Cluster != nil {
				own.Cluster = volatile.Installed(b.installed[position], own.Namespace)
			}
			rendered, err := c.Render(ctx, own)
			if position++; position > len(b.installed) {
				b.installed = append(b.installed, rendered)
			}
			all.Varies, all.LooksUp = all.Varies || rendered.Varies, all.LooksUp || rendered.LooksUp
			maps.Copy(all.Templates, rendered.Templates)
			return rendered, err
		}
	}
	built, err := release.kustomize(ctx)
	if err != nil {
		return volatile.Rendered{}, err
	}
	all.Manifests = built.Files[0].Data
	return all, nil
}

// Close removes the temporary files.
func (b *Build) Close() { b.release.renderer.Close() }
