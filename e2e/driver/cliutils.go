package driver

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/rehook/rehook/e2e/manifest"
	"github.com/rehook/rehook/e2e/programs"
	"github.com/rehook/rehook/e2e/testbed"
)

// CLIUtils is the real applier of sigs.k8s.io/cli-utils.
// It follows depends-on, waits for each set of objects and prunes.
type CLIUtils struct{}

// Name implements [Engine].
func (CLIUtils) Name() string { return "cli-utils " + programs.CLIUtilsVersion }

// DeleteEvents implements [Engine].
func (CLIUtils) DeleteEvents() []string { return nil }

// Start implements [Engine].
func (CLIUtils) Start(ctx context.Context, options testbed.Options) (*testbed.Bed, error) {
	if _, err := programs.CLIUtils.Ensure(ctx); err != nil {
		return nil, err
	}
	options.FlowControl = true
	return testbed.Start(ctx, options)
}

const inventory = `---
apiVersion: v1
kind: ConfigMap
metadata: {name: e2e-inventory, namespace: %[1]q, labels: {cli-utils.sigs.k8s.io/inventory-id: %[1]q}}
`

// Open implements [Engine].
func (CLIUtils) Open(ctx context.Context, bed *testbed.Bed, plan Plan) (Driver, error) {
	installed, err := programs.CLIUtils.Ensure(ctx)
	if err != nil {
		return nil, err
	}
	dir, environment, err := inNamespace(bed, plan.Release.Name)
	return &cliUtilsRelease{
		bed: bed, binary: installed.Bin("kapply"), name: plan.Release.Name, dir: dir, environment: environment,
	}, err
}

type cliUtilsRelease struct {
	bed               *testbed.Bed
	binary, name, dir string
	environment       testbed.Environment
}

func (r *cliUtilsRelease) Install(ctx context.Context, manifests manifest.Stream) error {
	return r.Upgrade(ctx, manifests)
}

func (r *cliUtilsRelease) Upgrade(ctx context.Context, manifests manifest.Stream) error {
	if err := os.WriteFile(filepath.Join(r.dir, "release.yaml"),
		[]byte(fmt.Sprintf(inventory, r.name)+manifests.String()), 0o600); err != nil {
		return err
	}
	// Config Sync applies on the server too.
	err := r.kapply(ctx, "apply", "--server-side", "--force-conflicts")
	// This message names no object.
	if stuck := new(testbed.StuckError); errors.As(err, &stuck) &&
		strings.Contains(stuck.Reason, "cluster-scoped but has a non-empty namespace") {
		for _, o := range manifests.Without(func(o manifest.Object) bool {
			return o.ID.Namespace != "" || !o.NamesNamespace
		}) {
			stuck.Reason += "\n" + o.ID.String() + " names a namespace"
		}
	}
	return err
}

func (r *cliUtilsRelease) Delete(ctx context.Context) error { return r.kapply(ctx, "destroy") }

func (r *cliUtilsRelease) Close(context.Context) error { return os.RemoveAll(r.dir) }

func (r *cliUtilsRelease) kapply(ctx context.Context, args ...string) error {
	output, err := r.bed.RunStep(ctx, r.name, r.environment, r.binary, append(args, r.dir)...)
	if stuck := new(testbed.StuckError); errors.As(err, &stuck) {
		stuck.Reason = strings.Join(append([]string{stuck.Reason}, unfinished(output)...), "\n")
	}
	return err
}

// unfinished returns kapply's lines on the objects that failed, or that it still waits for.
func unfinished(output string) []string {
	lines := strings.Split(output, "\n")
	return slices.DeleteFunc(slices.Clone(lines), func(line string) bool {
		if object, pending := strings.CutSuffix(line, " reconcile pending"); pending {
			return slices.Contains(lines, object+" reconcile successful")
		}
		return !strings.Contains(line, " failed") || strings.Contains(line, " result: ")
	})
}
