package scenarios

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/rehook/rehook/e2e/checkout"
	"github.com/rehook/rehook/e2e/child"
	"github.com/rehook/rehook/e2e/driver"
	"github.com/rehook/rehook/e2e/flux"
	"github.com/rehook/rehook/e2e/manifest"
	"github.com/rehook/rehook/e2e/must"
	"github.com/rehook/rehook/e2e/testbed"
)

const keptSecret = "---\n{apiVersion: v1, kind: Secret, metadata: {name: kept, annotations: " +
	"{helm.sh/resource-policy: keep}}}\n"

// The pages all use the namespace shop, so their commands run in turn.
func TestManualWithoutArgoCD(t *testing.T) {
	t.Parallel()
	bed := sharedBed(t, "flux", testbed.Options{Flux: true})
	must.Succeed(t, driver.Prepare(t.Context(), bed, manifest.Release{Name: "shop"}, driver.Expectations{}))
	source := must.Get(flux.NewSource(bed, "flux-system"))(t)
	t.Cleanup(func() { must.Succeed(t, source.Suspend(shared.ctx)) })
	must.Succeed(t, os.CopyFS(filepath.Join(source.Dir, "chart"),
		os.DirFS(must.Get(checkout.Path("testdata/charts/shop"))(t))))

	env := testbed.Environment{Path: []string{filepath.Dir(string(binary(t)))}}
	engines := manual{t: t, bed: bed, page: "engines.md", dir: source.Dir, env: env}
	reference := manual{t: t, bed: bed, page: "reference.md", dir: source.Dir, env: env}
	shell := func(script string) string {
		t.Helper()
		cmd := bed.Command(t.Context(), env, "bash", "-e", "-c", script)
		cmd.Dir = source.Dir
		return must.Get(child.Output(cmd))(t)
	}
	wantLive := func(when string, want ...string) {
		t.Helper()
		got := strings.Fields(shell("kubectl get -n shop deployments,secrets,jobs -o jsonpath='{.items[*].kind}'"))
		if !slices.Equal(got, want) {
			t.Fatalf("%s, the namespace holds %v, want %v", when, got, want)
		}
	}
	must.Succeed(t, os.WriteFile(filepath.Join(source.Dir, "shop.yaml"),
		[]byte(shell("helm template shop ./chart -n shop")+"\n"+keptSecret), 0o600))

	engines.run("apply")
	wantLive("after the apply", "Deployment", "Secret", "Job", "Job")
	engines.run("delete")
	wantLive("after the deletion", "Secret")
	reference.run("event")
	wantLive("after the event", "Secret")

	shell("git init -q; git config user.name test; git config user.email test@example.org")
	engines.run("flux")
	must.Succeed(t, source.Publish(t.Context()))
	must.Succeed(t, bed.Await(t.Context(), "shop", func(progress *testbed.Progress) (bool, error) {
		all, err := source.Kustomizations()
		ready := all["shop-inventory"].Ready()
		progress.Note("the inventory: " + ready.Message)
		return ready.Status == metav1.ConditionTrue, err
	}))
	wantLive("once Flux is ready", "Deployment", "Secret", "Job", "Job")
}
