package driver

import (
	"context"
	"slices"
	"strings"

	"github.com/rehook/rehook/e2e/argocd"
	"github.com/rehook/rehook/e2e/manifest"
	"github.com/rehook/rehook/e2e/programs"
	"github.com/rehook/rehook/e2e/testbed"
)

// ArgoCD is real Argo CD, with the manifests in a git folder and one full sync a step.
type ArgoCD struct {
	Version programs.ArgoCDVersion
	// SyncOptions are added to those of each release's expectations.
	SyncOptions []string
}

// Name implements [Engine].
func (a ArgoCD) Name() string {
	return strings.Join(append([]string{"Argo CD", string(a.Version)}, a.SyncOptions...), " ")
}

// Start implements [Engine].
func (a ArgoCD) Start(ctx context.Context, options testbed.Options) (*testbed.Bed, error) {
	options.ArgoCD = a.Version
	return testbed.Start(ctx, options)
}

// Open implements [Engine].
func (a ArgoCD) Open(ctx context.Context, bed *testbed.Bed, plan Plan) (Driver, error) {
	// kubectl's schema check takes a third of the controller's time, and Helm runs without its own too.
	options := slices.Concat(a.SyncOptions, plan.Expectations.SyncOptions)
	if !slices.Contains(options, "Validate=true") {
		options = append(options, "Validate=false")
	}
	return OpenArgoCD(ctx, bed, plan.Release.Name, options...)
}

// ArgoCDRelease is the [Driver] of [ArgoCD]. Its Application exists from Install or Create on.
type ArgoCDRelease struct {
	*argocd.Application
	Repository *argocd.Repository

	bed  *testbed.Bed
	spec argocd.Spec
}

// OpenArgoCD makes the repository of a release.
func OpenArgoCD(ctx context.Context, bed *testbed.Bed, name string, syncOptions ...string) (*ArgoCDRelease, error) {
	repository, err := argocd.NewRepository(ctx, bed)
	if err != nil {
		return nil, err
	}
	return &ArgoCDRelease{
		Application: argocd.Open(bed, name, name),
		Repository:  repository,
		bed:         bed,
		spec:        argocd.Spec{Source: new(repository.Source(".")), SyncPolicy: argocd.SyncPolicy{SyncOptions: syncOptions}},
	}, nil
}

// Push commits manifests and does not sync them.
func (r *ArgoCDRelease) Push(ctx context.Context, manifests manifest.Stream) error {
	return r.Repository.Commit(ctx, map[string]string{"release.yaml": manifests.String()})
}

// Create commits manifests and creates the Application, and does not sync it.
func (r *ArgoCDRelease) Create(ctx context.Context, manifests manifest.Stream) error {
	if err := r.Push(ctx, manifests); err != nil {
		return err
	}
	_, err := argocd.Create(ctx, r.bed, r.Name, r.spec)
	return err
}

// Install implements [Driver].
func (r *ArgoCDRelease) Install(ctx context.Context, manifests manifest.Stream) error {
	if err := r.Create(ctx, manifests); err != nil {
		return err
	}
	return r.Sync(ctx)
}

// Upgrade implements [Driver].
func (r *ArgoCDRelease) Upgrade(ctx context.Context, manifests manifest.Stream) error {
	if err := r.Push(ctx, manifests); err != nil {
		return err
	}
	return r.Sync(ctx)
}

// Close implements [Driver].
func (r *ArgoCDRelease) Close(ctx context.Context) error { return r.Abandon(ctx) }
