package driver

import (
	"context"
	"errors"

	"github.com/rehook/rehook/e2e/manifest"
)

// takeover is a release that Helm installs, and whose upgrade is the first sync of a new Application.
type takeover struct {
	*ArgoCDRelease
	helm    Driver
	created bool
}

func (t *takeover) Install(ctx context.Context, manifests manifest.Stream) error {
	return t.helm.Install(ctx, manifests)
}

func (t *takeover) Upgrade(ctx context.Context, manifests manifest.Stream) error {
	t.created = true
	return t.ArgoCDRelease.Install(ctx, manifests)
}

func (t *takeover) Rest(ctx context.Context) error {
	if !t.created {
		return nil
	}
	return t.ArgoCDRelease.Rest(ctx)
}

func (t *takeover) Close(ctx context.Context) error {
	return errors.Join(t.helm.Close(ctx), t.ArgoCDRelease.Close(ctx))
}
