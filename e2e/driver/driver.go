// Package driver takes a release through install, upgrade and deletion with a real engine.
// To add an engine, implement [Engine] in a new file.
package driver

import (
	"context"
	"errors"

	"github.com/rehook/rehook/e2e/argocd"
	"github.com/rehook/rehook/e2e/manifest"
	"github.com/rehook/rehook/e2e/rehook"
	"github.com/rehook/rehook/e2e/testbed"
	"github.com/rehook/rehook/e2e/trace"
)

// Engine is a program that deploys releases.
type Engine interface {
	// Name holds the version and every setting that could change a trace, since reuse goes by it.
	Name() string
	// DeleteEvents returns those of Helm's delete events that it has.
	DeleteEvents() []string
	// Start starts a test bed with all that the engine needs. options holds the user's choices.
	Start(ctx context.Context, options testbed.Options) (*testbed.Bed, error)
	// Open returns the driver for one release, whose namespaces exist.
	Open(ctx context.Context, bed *testbed.Bed, plan Plan) (Driver, error)
}

// Driver deploys one release. Each step returns when the engine is done with it,
// with a [*testbed.StuckError] if it hung or failed.
type Driver interface {
	Install(ctx context.Context, manifests manifest.Stream) error
	Upgrade(ctx context.Context, manifests manifest.Stream) error
	Delete(ctx context.Context) error
	// Close stops the engine's work on the release, in whatever state that is.
	Close(ctx context.Context) error
}

// rester is the driver of an engine that goes on working between steps.
type rester interface {
	// Rest has the engine look at the unchanged release again, and is stuck if it finds no end.
	Rest(ctx context.Context) error
}

// adopter is a driver that puts rehook in front of a running release, between install and upgrade.
type adopter interface {
	Adopt(ctx context.Context) error
}

// Plan is a release with the manifests that an engine gets for it.
type Plan struct {
	Release          manifest.Release
	Expectations     Expectations
	Install, Upgrade manifest.Stream
	// OptIn holds the stand-in's parameters, for a release that is adopted.
	OptIn []argocd.NameValue
	// Rehook is set where the driver or the engine runs rehook itself.
	Rehook rehook.Binary
}

// Prepare creates the release's namespaces and tells the simulated kubelet about it.
func Prepare(ctx context.Context, bed *testbed.Bed, release manifest.Release, expectations Expectations) error {
	behaviour, err := expectations.behaviour(release, 1)
	if err != nil {
		return err
	}
	bed.Kubelet.Configure(release.Name, behaviour)
	if err := bed.ServeKinds(ctx, release.CustomKinds()); err != nil {
		return err
	}
	for _, namespace := range release.Namespaces() {
		if release.All().Has(manifest.ID{Kind: "Namespace", Name: namespace}) && namespace != release.Name {
			continue
		}
		if err := bed.CreateNamespace(ctx, namespace); err != nil {
			return err
		}
	}
	return nil
}

// Run takes a release through its life, as far as the first step that is stuck.
func Run(ctx context.Context, bed *testbed.Bed, engine Engine, plan Plan) (_ trace.Trace, err error) {
	if err := Prepare(ctx, bed, plan.Release, plan.Expectations); err != nil {
		return trace.Trace{}, err
	}
	recorder, err := trace.NewRecorder(bed, plan.Release, plan.Install, plan.Upgrade)
	if err != nil {
		return trace.Trace{}, err
	}
	driver, err := engine.Open(ctx, bed, plan)
	if err != nil {
		return trace.Trace{}, err
	}
	defer func() { err = errors.Join(err, driver.Close(ctx)) }()
	recorder.Trace.DeleteEvents = engine.DeleteEvents()
	if resting, ok := driver.(rester); ok {
		recorder.Rest = resting.Rest
	}
	upgraded, err := plan.Expectations.behaviour(plan.Release, 2)
	if err != nil {
		return trace.Trace{}, err
	}
	for _, step := range []struct {
		name    trace.StepName
		perform func() error
	}{
		{trace.Install, func() error { return driver.Install(ctx, plan.Install) }},
		{trace.Upgrade, func() error {
			bed.Kubelet.SetBehaviour(plan.Release.Name, upgraded)
			return driver.Upgrade(ctx, plan.Upgrade)
		}},
		{trace.Delete, func() error { return driver.Delete(ctx) }},
	} {
		recorded, err := recorder.Record(ctx, step.name, step.perform)
		if err != nil || recorded.Stuck != "" || step.name == plan.Expectations.Until {
			return recorder.Trace, err
		}
		if adopting, ok := driver.(adopter); ok && step.name == trace.Install {
			recorded, err := recorder.Record(ctx, trace.Adopt, func() error { return adopting.Adopt(ctx) })
			if err != nil || recorded.Stuck != "" {
				return recorder.Trace, err
			}
		}
	}
	return recorder.Trace, nil
}
