package hosts

import (
	"fmt"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/rehook/rehook/e2e/must"
	"github.com/rehook/rehook/e2e/testbed"
)

func TestPostRendererKeepsHelmsBehaviour(t *testing.T) {
	t.Parallel()
	users := map[string]*user{"3": newUser(t, "3").withRehook(), "4": newUser(t, "4").withRehook().withPostRenderer()}
	bed := must.Get(testbed.Start(t.Context(), testbed.Options{}))(t)
	defer bed.Stop()
	must.Succeed(t, bed.CreateNamespace(t.Context(), "shop"))

	// life takes the chart through a release, and says what ran with which rights and what there was after each step.
	life := func(u *user, install string) (story []string) {
		u.env = append(u.env, "KUBECONFIG="+bed.Kubeconfig)
		// Under Helm, a post-delete Job cannot need the release's own objects; rehook would mend that.
		u.run(`sed -i.bak '/^        envFrom:/,$d' shop/templates/cleanup.yaml && rm shop/templates/*.bak`)
		const list = `kubectl get -n shop ` +
			`serviceaccounts,configmaps,deployments,jobs,clusterroles,clusterrolebindings -o name | grep shop || true`
		for _, step := range []string{install, strings.Replace(install, "install", "upgrade --set greeting=hi",
			1), "helm uninstall shop -n shop"} {
			before := len(bed.Kubelet.Runs("shop"))
			u.run(step)
			for _, run := range bed.Kubelet.Runs("shop")[before:] {
				story = append(story, fmt.Sprint("ran ", run.Workload.Name, run.Succeeded, run.Rights))
			}
			story = append(story, u.run(list))
		}
		u.run("kubectl delete jobs --all -n shop")
		return story
	}
	for helm, step := range map[string]string{"3": "step: post-render-3", "4": "step: post-render-4"} {
		u := users[helm]
		want := life(u, "helm install shop ./shop -n shop")
		wantText(t, strings.Join(want, "\n"), "ran shop-warm", "ran shop-migrate", "list persistentvolumes")
		if diff := cmp.Diff(want, life(u, block(t, "hosts.md", step))); diff != "" {
			t.Errorf("Helm %s (-alone +with rehook):\n%s", helm, diff)
		}
	}

	// Helm 3 sends its post-renderer nothing of such a chart.
	u := users["3"]
	u.run(`rm shop/templates/{app,jobs}.yaml`)
	u.follow("hosts.md", "post-render-3")
	u.run("helm uninstall shop -n shop")
}

func TestOnlyHelm4ShowsHooksToThePostRenderer(t *testing.T) {
	t.Parallel()
	wantText(t, newUser(t, "3").withRehook().run(`helm template ./shop --post-renderer rehook --post-renderer-args `+
		`post-render`), "ttlSecondsAfterFinished: 30\n")
	wantText(t, newUser(t, "4").withRehook().withPostRenderer().
		run(`helm template ./shop --post-renderer rehook-post-renderer`), "ttlSecondsAfterFinished: 600\n")
}
