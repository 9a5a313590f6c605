package driver

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"

	"github.com/rehook/rehook/e2e/argocd"
	"github.com/rehook/rehook/e2e/manifest"
	"github.com/rehook/rehook/e2e/testbed"
)

// OptIn changes the Application as the commit that adopts does, with more of the stand-in's parameters.
// It asks for no sync and no hard refresh.
func (r *ArgoCDRelease) OptIn(ctx context.Context, parameters ...argocd.NameValue) error {
	source, err := json.Marshal(argocd.HelmSource{FileParameters: argocd.OptIn(), Parameters: parameters})
	if err != nil {
		return err
	}
	return r.Patch(ctx, fmt.Sprintf(`{"spec": {"source": {"helm": %s}}}`, source))
}

// AwaitAdoption waits for automated sync to act on [ArgoCDRelease.OptIn].
func (r *ArgoCDRelease) AwaitAdoption(ctx context.Context) error {
	if err := r.AwaitRest(ctx); err != nil {
		return err
	}
	state, err := r.Get(ctx)
	if err == nil && state.Status.OperationState.Phase != "Succeeded" {
		return r.bed.Stuck(r.Namespace, state.Describe())
	}
	return err
}

// adoption is a chart that Argo CD alone installs, and whose Application then opts in.
type adoption struct {
	*ArgoCDRelease
	parameters []argocd.NameValue
}

// Install adopts at once where Argo CD alone hangs, as its user would.
func (a *adoption) Install(ctx context.Context, manifests manifest.Stream) error {
	err := a.ArgoCDRelease.Install(ctx, manifests)
	if stuck := new(testbed.StuckError); !errors.As(err, &stuck) {
		return err
	}
	if err := a.Terminate(ctx); err != nil {
		return err
	}
	return a.Adopt(ctx)
}

func (a *adoption) Adopt(ctx context.Context) error {
	if err := a.OptIn(ctx, a.parameters...); err != nil {
		return err
	}
	return a.AwaitAdoption(ctx)
}
