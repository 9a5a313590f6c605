package driver

import (
	"context"
	"os"
	"path/filepath"
	"slices"

	"github.com/rehook/rehook/e2e/manifest"
	"github.com/rehook/rehook/e2e/testbed"
)

// keepAnnotation marks what the engine plain tells users to leave out when they delete.
const keepAnnotation = "cli-utils.sigs.k8s.io/on-remove"

// clientSideLimit is the most that the annotation of a client-side apply may hold.
const clientSideLimit = 256 << 10

// Kubectl is `kubectl apply`, client-side unless an object is too large for that.
// It deletes all that it has applied, except what is marked to be kept.
type Kubectl struct{}

// Name implements [Engine].
func (Kubectl) Name() string { return "kubectl apply" }

// DeleteEvents implements [Engine].
func (Kubectl) DeleteEvents() []string { return nil }

// Start implements [Engine].
func (Kubectl) Start(ctx context.Context, options testbed.Options) (*testbed.Bed, error) {
	return testbed.Start(ctx, options)
}

// Open implements [Engine].
func (Kubectl) Open(_ context.Context, bed *testbed.Bed, plan Plan) (Driver, error) {
	dir, environment, err := inNamespace(bed, plan.Release.Name)
	return &kubectlRelease{bed: bed, name: plan.Release.Name, dir: dir, environment: environment}, err
}

// inNamespace makes a folder with a kubeconfig for the namespace.
// With --namespace, kubectl would refuse objects that name another.
func inNamespace(bed *testbed.Bed, namespace string) (string, testbed.Environment, error) {
	dir, err := os.MkdirTemp(bed.Dir, "apply-")
	if err != nil {
		return "", testbed.Environment{}, err
	}
	file := filepath.Join(dir, "context")
	config := "{apiVersion: v1, kind: Config, current-context: release, contexts: [{name: release, context: " +
		"{cluster: bed, user: bed, namespace: '" + namespace + "'}}]}"
	return dir, testbed.Environment{Env: []string{"KUBECONFIG=" + file + string(os.PathListSeparator) +
		bed.Kubeconfig}}, os.WriteFile(file, []byte(config), 0o600)
}

type kubectlRelease struct {
	bed         *testbed.Bed
	name, dir   string
	environment testbed.Environment
	applied     manifest.Stream
}

func (r *kubectlRelease) Install(ctx context.Context, manifests manifest.Stream) error {
	return r.Upgrade(ctx, manifests)
}

func (r *kubectlRelease) Upgrade(ctx context.Context, manifests manifest.Stream) error {
	r.applied = slices.Concat(r.applied.Without(func(o manifest.Object) bool { return manifests.Has(o.ID) }), manifests)
	args := []string{"apply", "--validate=false"}
	if slices.ContainsFunc(manifests, func(o manifest.Object) bool { return len(o.Text) > clientSideLimit }) {
		args = append(args, "--server-side")
	}
	return r.kubectl(ctx, manifests, args...)
}

func (r *kubectlRelease) Delete(ctx context.Context) error {
	return r.kubectl(ctx,
		r.applied.Without(func(o manifest.Object) bool { return o.Annotations[keepAnnotation] == "keep" }),
		"delete", "--ignore-not-found", "--wait=false")
}

func (r *kubectlRelease) Close(context.Context) error { return os.RemoveAll(r.dir) }

func (r *kubectlRelease) kubectl(ctx context.Context, manifests manifest.Stream, args ...string) error {
	file := filepath.Join(r.dir, "release.yaml")
	if err := os.WriteFile(file, []byte(manifests.String()), 0o600); err != nil {
		return err
	}
	_, err := r.bed.RunStep(ctx, r.name, r.environment, "kubectl", append(args, "-f", file)...)
	return err
}
