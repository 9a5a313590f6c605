package driver

import (
	"context"
	"fmt"
	"os"
	"path/filepath"

	"github.com/rehook/rehook/e2e/flux"
	"github.com/rehook/rehook/e2e/manifest"
	"github.com/rehook/rehook/e2e/programs"
	"github.com/rehook/rehook/e2e/rehook"
	"github.com/rehook/rehook/e2e/testbed"
)

// Flux is the real kustomize-controller, with one revision of the source a step.
type Flux struct {
	// Folders has rehook lay the manifests out with --output-dir. Otherwise one Kustomization applies them.
	Folders bool
}

// Name implements [Engine].
func (f Flux) Name() string {
	name := "kustomize-controller " + programs.FluxVersion
	if f.Folders {
		name += " with folders"
	}
	return name
}

// DeleteEvents implements [Engine].
func (Flux) DeleteEvents() []string { return nil }

// Start implements [Engine].
func (Flux) Start(ctx context.Context, options testbed.Options) (*testbed.Bed, error) {
	options.Flux = true
	return testbed.Start(ctx, options)
}

// Open implements [Engine].
func (Flux) Open(_ context.Context, bed *testbed.Bed, plan Plan) (Driver, error) {
	return OpenFlux(bed, plan.Release.Name, plan.Rehook)
}

// FluxRelease is the [Driver] of [Flux].
type FluxRelease struct {
	*flux.Source
	bed      *testbed.Bed
	rehook   rehook.Binary
	upgraded bool
}

// OpenFlux makes the source of a release. With no binary, one Kustomization applies all manifests.
func OpenFlux(bed *testbed.Bed, name string, binary rehook.Binary) (*FluxRelease, error) {
	source, err := flux.NewSource(bed, name)
	return &FluxRelease{Source: source, bed: bed, rehook: binary}, err
}

const singleKustomization = `apiVersion: kustomize.toolkit.fluxcd.io/v1
kind: Kustomization
metadata: {name: %[1]q, namespace: flux-system}
spec: {sourceRef: {kind: GitRepository, name: %[1]q}, path: ./app, interval: 10m, prune: true, wait: true}
`

const singleFolder = `resources: [release.yaml]
transformers:
- '{apiVersion: builtin, kind: NamespaceTransformer, metadata: {name: unset, namespace: %q}, unsetOnly: true}'
`

// FolderFlags has rehook lay a release out in dir, the folder app of its source.
func FolderFlags(name, dir string) []string {
	return []string{
		"--engine=flux", "--output-dir=" + dir, "--flux-path=app", "--flux-source=" + name, "--flux-name=" + name,
	}
}

// Push publishes manifests, and does not wait for them. rehook leaves its own output as it is, and only lays it out.
func (r *FluxRelease) Push(ctx context.Context, manifests manifest.Stream) error {
	dir := filepath.Join(r.Dir, "app")
	if r.rehook != "" {
		if _, err := r.rehook.Transform(ctx, r.Name, manifests, FolderFlags(r.Name, dir)...); err != nil {
			return err
		}
		return r.Publish(ctx)
	}
	if err := os.MkdirAll(dir, 0o755); err != nil {
		return err
	}
	for name, content := range map[string]string{
		"release.yaml": manifests.String(), "kustomization.yaml": fmt.Sprintf(singleFolder, r.Name),
		"flux.yaml": fmt.Sprintf(singleKustomization, r.Name),
	} {
		if err := os.WriteFile(filepath.Join(dir, name), []byte(content), 0o644); err != nil {
			return err
		}
	}
	return r.Publish(ctx)
}

// Create publishes manifests and creates the first Kustomization, and does not wait for it.
func (r *FluxRelease) Create(ctx context.Context, manifests manifest.Stream) error {
	if err := r.Push(ctx, manifests); err != nil {
		return err
	}
	_, err := r.bed.Kubectl(ctx, "", "create", "--validate=false", "-f", filepath.Join(r.Dir, "app", "flux.yaml"))
	return err
}

// Install implements [Driver].
func (r *FluxRelease) Install(ctx context.Context, manifests manifest.Stream) error {
	if err := r.Create(ctx, manifests); err != nil {
		return err
	}
	return r.Await(ctx)
}

// Upgrade implements [Driver].
func (r *FluxRelease) Upgrade(ctx context.Context, manifests manifest.Stream) error {
	if err := r.Push(ctx, manifests); err != nil {
		return err
	}
	r.upgraded = true
	return r.Await(ctx)
}

// Rest has every Kustomization reconcile once more with no change.
// That takes as long as a step, so it is done only after the upgrade.
func (r *FluxRelease) Rest(ctx context.Context) error {
	if !r.upgraded {
		return nil
	}
	if err := r.Publish(ctx); err != nil {
		return err
	}
	return r.Await(ctx)
}

// Close implements [Driver].
func (r *FluxRelease) Close(ctx context.Context) error { return r.Suspend(ctx) }
