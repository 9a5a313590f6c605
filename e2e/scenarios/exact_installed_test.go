package scenarios

import (
	"fmt"
	"io/fs"
	"os"
	"slices"
	"strings"
	"testing"

	"k8s.io/apimachinery/pkg/types"

	"github.com/rehook/rehook/e2e/argocd"
	"github.com/rehook/rehook/e2e/kubelet"
	"github.com/rehook/rehook/e2e/manifest"
	"github.com/rehook/rehook/e2e/must"
	"github.com/rehook/rehook/e2e/testbed"
)

// The tests of this file give Argo CD a chart, under automated sync, and ask for no sync themselves.

const webDeployment = `
apiVersion: apps/v1
kind: Deployment
metadata: {name: web}
spec:
  selector: {matchLabels: {app: web}}
  template:
    metadata: {labels: {app: web}}
    spec:
      containers: [{name: main, image: "example.org/shop:1"}]
---
apiVersion: v1
kind: Service
metadata: {name: web}
spec:
  selector: {app: web}
  ports: [{port: 80}]
`

// chartRelease is a release that Argo CD renders itself, alone until it opts in.
func chartRelease(t *testing.T, bed *testbed.Bed, name, manifests string) *release {
	t.Helper()
	r := newRelease(t, bed, inline(t, name, manifests))
	r.AsChart = true
	r.Automate()
	return r
}

// optedIn is a chartRelease that has opted in from the start.
func optedIn(t *testing.T, bed *testbed.Bed, name, manifests string) *release {
	t.Helper()
	r := chartRelease(t, bed, name, manifests)
	r.Spec.Source.Helm = &argocd.HelmSource{ReleaseName: "shop", FileParameters: argocd.OptIn()}
	return r
}

func (r *release) installChart() error { return r.Install(r.t.Context(), r.alone(1)) }

func (r *release) upgradeChart(revision int) func() error {
	return func() error { return r.Upgrade(r.t.Context(), r.alone(revision)) }
}

func (r *release) adopt() error {
	must.Succeed(r.t, r.OptIn(r.t.Context()))
	return r.AwaitAdoption(r.t.Context())
}

// commitShop commits testdata/shop, whose key is new at each render.
func (r *release) commitShop(tag int) (commit string) {
	t, chart := r.t, os.DirFS("testdata/shop")
	t.Helper()
	files := map[string]string{"values.yaml": fmt.Sprint("tag: ", tag)}
	for _, name := range []string{"Chart.yaml", "templates/state.yaml", "templates/shop.yaml"} {
		files[name] = string(must.Get(fs.ReadFile(chart, name))(t))
	}
	must.Succeed(t, r.Repository.Commit(t.Context(), files))
	return must.Get(r.Repository.Head(t.Context()))(t)
}

func TestOneCommitAdopts(t *testing.T) {
	eachArgoCD(t, func(t *testing.T, bed *testbed.Bed) {
		for _, serverSide := range []bool{false, true} {
			t.Run(fmt.Sprint("server-side=", serverSide), func(t *testing.T) {
				t.Parallel()
				adoptShop(chartRelease(t, bed, "one-commit", webDeployment), fmt.Sprint("ServerSideApply=", serverSide))
			})
		}
	})
}

func adoptShop(r *release, applyMode string) {
	t, ctx := r.t, r.t.Context()
	r.bed.Kubelet.Configure(r.Name, kubelet.Behaviour{ImmediateClaims: true})
	r.Spec.SyncPolicy.SyncOptions = []string{applyMode}
	commit := r.commitShop(1)
	must.Get(argocd.Create(ctx, r.bed, r.Name, r.Spec))(t)
	must.Succeed(t, r.AwaitAutomated(ctx, commit))
	rbac := func(kind string) manifest.ID {
		return manifest.NewID("rbac.authorization.k8s.io/v1", kind, "", "shop", r.Name)
	}
	hooks, key := map[manifest.ID]types.UID{}, keyValue(r)
	for _, id := range []manifest.ID{
		r.id("Secret", keySecret), r.id("PersistentVolumeClaim", "shop-data"), r.id("ServiceAccount", "shop"),
		rbac("Role"), rbac("RoleBinding"),
	} {
		hooks[id] = r.uid(id)
	}

	// Before 3.6 the Application must list the fields that rehook's annotation names.
	ignored := "[]"
	if !r.bed.Options.ArgoCD.AtLeast(3, 6) {
		ignored = "[{kind: Secret, name: shop-key, jsonPointers: [/data/key]}]"
	}
	r.runsJobs(func() error {
		optIn := argocd.OptIn()[0]
		must.Succeed(t, r.Patch(ctx, fmt.Sprintf(`spec:
  source: {helm: {fileParameters: [{name: %s, path: %s}], parameters: [{name: rehook.accept, value: generated-secret}]}}
  ignoreDifferences: %s
  syncPolicy: {syncOptions: [%s, RespectIgnoreDifferences=true]}`, optIn.Name, optIn.Path, ignored, applyMode)))
		return r.AwaitAdoption(ctx)
	}, "migrate")
	resources := must.Get(r.Refresh(ctx))(t).Status.Resources
	for id := range hooks {
		// A hook has no status.
		if !slices.ContainsFunc(resources, func(o argocd.Resource) bool {
			return o.Kind == id.Kind && o.Name == id.Name && o.Status == "Synced"
		}) {
			t.Errorf("%s is not tracked: %+v", id, resources)
		}
	}

	r.runsJobs(func() error { return r.AwaitAutomated(ctx, r.commitShop(2)) }, "migrate")
	if lost := lostData(r, hooks); len(lost) > 0 || keyValue(r) != key {
		t.Errorf("lost %v, and the key went from %q to %q", lost, key, keyValue(r))
	}
}

func TestWithManualSyncAdoptionShowsAsOutOfSync(t *testing.T) {
	eachArgoCD(t, func(t *testing.T, bed *testbed.Bed) {
		r := chartRelease(t, bed, "manual", webDeployment+hookJob("seed", "pre-install", ""))
		r.Spec.SyncPolicy = argocd.SyncPolicy{}
		r.runsJobs(r.installChart, "seed")
		must.Succeed(t, r.OptIn(t.Context()))
		if state := must.Get(r.Refresh(t.Context()))(t); state.Status.Sync.Status != "OutOfSync" {
			t.Fatalf("after the commit: %s", state.Describe())
		}
		r.runsJobs(func() error { return r.Sync(t.Context()) })
		must.Succeed(t, r.AwaitHealthy(t.Context()))
	})
}

func TestTheFirstUpgradeJobOfAChartRuns(t *testing.T) {
	eachArgoCD(t, func(t *testing.T, bed *testbed.Bed) {
		r := optedIn(t, bed, "first-hook", webDeployment)
		r.runsJobs(r.installChart)
		if runs := bed.Kubelet.Runs(r.Name); len(runs) > 0 {
			t.Fatalf("a release with no hooks got a helper: %+v", runs)
		}
		jobs := hookJob("migrate", "pre-upgrade", "") + hookJob("seed", "post-install", "")
		r.chart.Objects = inline(t, r.Name, webDeployment+jobs).Release.Objects
		r.runsJobs(r.upgradeChart(2), "migrate")
	})
}

func TestAFirstSyncThatFailedToApplyIsStillAnInstall(t *testing.T) {
	eachArgoCD(t, func(t *testing.T, bed *testbed.Bed) {
		// Replace clears what the helper has recorded.
		for _, option := range []string{"Replace=false", "Replace=true"} {
			t.Run(option, func(t *testing.T) {
				t.Parallel()
				r := optedIn(t, bed, "bad-port", strings.Replace(webDeployment, "port: 80", "port: 99999", 1)+
					hookJob("migrate", "pre-upgrade", "")+hookJob("seed", "pre-install", ""))
				r.Spec.SyncPolicy.SyncOptions, r.Spec.SyncPolicy.Retry.Limit = []string{option}, 1
				if err := r.installChart(); !isStuck(t, err) || !slices.Equal(r.succeeded(), []string{"seed", "seed"}) {
					t.Fatalf("the sync and its retry ran %v: %v", r.succeeded(), err)
				}
				r.replace("port: 99999", "port: 80")
				r.runsJobs(r.upgradeChart(2), "seed")
				r.runsJobs(r.upgradeChart(3), "migrate")
			})
		}
	})
}

func TestAFirstSyncThatHungUnderArgoCDAloneIsStillAnInstall(t *testing.T) {
	eachArgoCD(t, func(t *testing.T, bed *testbed.Bed) {
		r := chartRelease(t, bed, "deadlock", webDeployment+hookJob("seed", "post-install", ""))
		bed.Kubelet.Configure(r.Name, kubelet.Behaviour{Waits: []kubelet.Wait{{Workload: "web", Job: "seed"}}})
		must.Succeed(t, r.Create(t.Context(), r.alone(1)))
		r.drive(func() bool { return len(bed.Kubelet.Pending(r.Name)) > 0 })
		must.Succeed(t, r.Terminate(t.Context()))
		r.runsJobs(r.adopt, "seed")
	})
}

func TestAnInstallBesideKeptObjectsIsAnInstall(t *testing.T) {
	eachArgoCD(t, func(t *testing.T, bed *testbed.Bed) {
		const keep = ", annotations: {helm.sh/resource-policy: keep}"
		r := optedIn(t, bed, "kept", strings.ReplaceAll(webDeployment, "{name: web}", "{name: web"+keep+"}")+
			hookJob("migrate", "pre-upgrade", "")+hookJob("seed", "post-install", ""))
		r.runsJobs(r.installChart, "seed")
		must.Succeed(t, r.Delete(t.Context()))
		if r.uid(r.id("Service", "web")) == "" {
			t.Fatal("the deletion kept nothing")
		}
		// Only the live objects still say that they were kept.
		r.chart.Objects = inline(t, r.Name, webDeployment+
			hookJob("migrate", "pre-upgrade", "")+hookJob("seed", "post-install", "")).Release.Objects
		r.runsJobs(r.installChart, "seed")
	})
}
