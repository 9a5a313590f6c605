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

// ArgoCD is real Argo CD, with the manifests in a git folder, and automated sync with pruning and self-heal.
type ArgoCD struct {
	Version programs.ArgoCDVersion
	// SyncOptions are added to those of each release's expectations.
	SyncOptions []string
}

// Name implements [Engine].
func (a ArgoCD) Name() string {
	return strings.Join(append([]string{"Argo CD", string(a.Version)}, a.SyncOptions...), " ")
}

// DeleteEvents implements [Engine].
func (a ArgoCD) DeleteEvents() []string {
	if a.Version.AtLeast(3, 3) {
		return []string{"pre-delete", "post-delete"}
	}
	return []string{"post-delete"}
}

// Start implements [Engine].
func (a ArgoCD) Start(ctx context.Context, options testbed.Options) (*testbed.Bed, error) {
	options.ArgoCD, options.OpenSchema = a.Version, true
	return testbed.Start(ctx, options)
}

// Open implements [Engine].
func (a ArgoCD) Open(ctx context.Context, bed *testbed.Bed, plan Plan) (Driver, error) {
	// kubectl's schema check takes a third of the controller's time, and Helm runs without its own too.
	options := slices.Concat(a.SyncOptions, plan.Expectations.SyncOptions)
	if !slices.Contains(options, "Validate=true") {
		options = append(options, "Validate=false")
	}
	release, err := OpenArgoCD(ctx, bed, plan.Release.Name, options...)
	if err != nil {
		return nil, err
	}
	release.Automate()
	if plan.Expectations.Adopted {
		release.AsChart = true
		return &adoption{ArgoCDRelease: release, parameters: plan.OptIn}, nil
	}
	if !plan.Expectations.TakenOver {
		return release, nil
	}
	helm, err := Helm{}.Open(ctx, bed, plan)
	return &takeover{ArgoCDRelease: release, helm: helm}, err
}

// ArgoCDRelease is the [Driver] of [ArgoCD]. Its Application exists from Install or Create on.
type ArgoCDRelease struct {
	*argocd.Application
	Repository *argocd.Repository
	// Spec is what the Application is created with.
	Spec argocd.Spec
	// AsChart commits the manifests as a chart, which Argo CD renders with the helm on its PATH.
	AsChart bool

	bed *testbed.Bed
}

// OpenArgoCD makes the repository of a release, which is synced by hand unless Automate is called.
func OpenArgoCD(ctx context.Context, bed *testbed.Bed, name string, syncOptions ...string) (*ArgoCDRelease, error) {
	repository, err := argocd.NewRepository(ctx, bed)
	if err != nil {
		return nil, err
	}
	return &ArgoCDRelease{
		Application: argocd.Open(bed, name, name),
		Repository:  repository,
		bed:         bed,
		Spec: argocd.Spec{
			Source: new(repository.Source(".")), SyncPolicy: argocd.SyncPolicy{SyncOptions: syncOptions},
		},
	}, nil
}

// Automate has the Application created with automated sync, pruning and self-heal.
func (r *ArgoCDRelease) Automate() { r.Spec.SyncPolicy.Automate() }

// Push commits manifests and does not sync them.
func (r *ArgoCDRelease) Push(ctx context.Context, manifests manifest.Stream) error {
	if r.AsChart {
		return r.Repository.Commit(ctx, Chart(manifests))
	}
	return r.Repository.Commit(ctx, map[string]string{"release.yaml": manifests.String()})
}

// Create commits manifests and creates the Application, and does not sync it.
func (r *ArgoCDRelease) Create(ctx context.Context, manifests manifest.Stream) error {
	if err := r.Push(ctx, manifests); err != nil {
		return err
	}
	_, err := argocd.Create(ctx, r.bed, r.Name, r.Spec)
	return err
}

// Install implements [Driver].
func (r *ArgoCDRelease) Install(ctx context.Context, manifests manifest.Stream) error {
	if err := r.Create(ctx, manifests); err != nil {
		return err
	}
	return r.deliver(ctx)
}

// Upgrade implements [Driver].
func (r *ArgoCDRelease) Upgrade(ctx context.Context, manifests manifest.Stream) error {
	if err := r.Push(ctx, manifests); err != nil {
		return err
	}
	return r.deliver(ctx)
}

func (r *ArgoCDRelease) deliver(ctx context.Context) error {
	if r.Spec.SyncPolicy.Automated == nil {
		return r.Sync(ctx)
	}
	commit, err := r.Repository.Head(ctx)
	if err != nil {
		return err
	}
	return r.AwaitAutomated(ctx, commit)
}

// Rest waits until the Application is synced and no sync runs.
func (r *ArgoCDRelease) Rest(ctx context.Context) error { return r.AwaitRest(ctx) }

// Close implements [Driver].
func (r *ArgoCDRelease) Close(ctx context.Context) error { return r.Abandon(ctx) }
