package scenarios

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/rehook/rehook/e2e/argocd"
	"github.com/rehook/rehook/e2e/kubelet"
	"github.com/rehook/rehook/e2e/must"
	"github.com/rehook/rehook/e2e/rehook"
	"github.com/rehook/rehook/e2e/testbed"
)

// hookJob writes a Job that passes the restricted Pod Security level, with more fields for its spec.
func hookJob(name, events, spec string) string {
	return fmt.Sprintf(`---
apiVersion: batch/v1
kind: Job
metadata:
  name: %[1]s
  annotations: {helm.sh/hook: %[2]q}
spec:
  %[3]s
  template:
    spec:
      restartPolicy: Never
      securityContext: {runAsNonRoot: true, seccompProfile: {type: RuntimeDefault}}
      containers:
      - name: main
        image: example.org/shop:1
        args: [%[1]s]
        securityContext: {allowPrivilegeEscalation: false, capabilities: {drop: [ALL]}}
`, name, events, spec)
}

func TestExactHandlesUnusualJobsUnderRestrictedPodSecurity(t *testing.T) {
	eachArgoCD(t, func(t *testing.T, bed *testbed.Bed) {
		r := newRelease(t, bed, inline(t, "unusual",
			hookJob("a-shards", "pre-install", "completions: 2\n  parallelism: 2")+
				hookJob("b-bounded", "pre-upgrade", "activeDeadlineSeconds: 900")+
				hookJob("c-v1.2", "post-upgrade", "")))
		must.Get(bed.Kubectl(t.Context(), "", "label", "namespace", r.Name,
			"pod-security.kubernetes.io/enforce=restricted"))(t)
		r.installs("a-shards", "a-shards")
		r.upgrades(2, "b-bounded", "c-v1-2")
	})
}

func TestExactKeepsAHeldJobsDeadline(t *testing.T) {
	eachArgoCD(t, func(t *testing.T, bed *testbed.Bed) {
		r := newRelease(t, bed, inline(t, "deadline", hookJob("slow", "pre-install", "activeDeadlineSeconds: 5")))
		bed.Kubelet.SetOutcome(r.Name, "slow", kubelet.Hang)
		r.failsToInstall()
	})
}

func TestExactServesAJobInAnotherNamespace(t *testing.T) {
	eachArgoCD(t, func(t *testing.T, bed *testbed.Bed) {
		const other = "exact-elsewhere"
		must.Succeed(t, bed.CreateNamespace(t.Context(), other))
		r := newRelease(t, bed, inline(t, "near", strings.Replace(hookJob("far", "pre-upgrade", ""), "metadata:\n",
			"metadata:\n  namespace: "+other+"\n", 1)))
		r.installs()
		if runs := bed.Kubelet.Runs(other); len(runs) > 0 {
			t.Fatalf("it ran at install: %+v", runs)
		}
		r.upgrades(2)
		if runs := bed.Kubelet.Runs(other); len(runs) != 1 || !runs[0].Succeeded {
			t.Errorf("it should have run once at upgrade: %+v", runs)
		}
	})
}

func TestExactSaysThatABarePodRunsAtInstallToo(t *testing.T) {
	eachArgoCD(t, func(t *testing.T, bed *testbed.Bed) {
		r := newRelease(t, bed, inline(t, "bare", `
apiVersion: v1
kind: Pod
metadata:
  name: probe
  annotations: {helm.sh/hook: pre-upgrade}
spec:
  restartPolicy: Never
  containers: [{name: main, image: example.org/shop:1}]
`))
		if findings := r.rehooked(1).Findings; !slices.ContainsFunc(findings, func(f rehook.Finding) bool {
			return f.Rule == "exact" && strings.Contains(f.Message, "a Pod starts as soon as it is created")
		}) {
			t.Errorf("no finding says why: %+v", findings)
		}
		r.installs("probe")
	})
}

func TestExactKeepsReleasesApart(t *testing.T) {
	eachArgoCD(t, func(t *testing.T, bed *testbed.Bed) {
		r := newRelease(t, bed, inline(t, "two", hookJob("first", "pre-install", "")))
		r.installs("first")

		// The same name in another namespace is an install of its own.
		newRelease(t, bed, inline(t, "two", hookJob("first", "pre-install", ""))).installs("first")

		// So is another name in the same namespace.
		r.replace("first", "second")
		repository := must.Get(argocd.NewRepository(t.Context(), bed))(t)
		neighbour := r.rehooked(1, "--release-name=blog").Manifests.String()
		must.Succeed(t, repository.Commit(t.Context(), map[string]string{
			"blog/all.yaml": strings.ReplaceAll(neighbour, "e2e-probe", "blog-probe"),
		}))
		spec, source := must.Get(r.Get(t.Context()))(t).Spec, repository.Source("blog")
		spec.Source = &source
		blog := must.Get(argocd.Create(t.Context(), bed, r.Name+"-blog", spec))(t)
		r.runsJobs(func() error { return blog.Sync(t.Context()) }, "second")
		must.Succeed(t, blog.Delete(t.Context()))
		r.runsJobs(func() error { return r.Sync(t.Context()) })
	})
}

func TestAHelpersAccountIsRefusedOnOtherObjects(t *testing.T) {
	eachArgoCD(t, func(t *testing.T, bed *testbed.Bed) {
		r := newRelease(t, bed, inline(t, "refused",
			hookJob("a-given", "pre-install", "")+hookJob("b-other", "pre-install,pre-upgrade", "")))
		// The account lasts until the sync ends.
		bed.Kubelet.SetOutcome(r.Name, "b-other", kubelet.Hang)
		must.Succeed(t, r.Create(t.Context(), r.exact(1)))
		must.Succeed(t, r.StartSync(t.Context()))
		r.await("the second Job has started", func() bool { return r.started("b-other") })
		asHelper := func(args ...string) error {
			_, err := bed.Kubectl(t.Context(), "",
				append(args, "-n", r.Name, "--as=system:serviceaccount:"+r.Name+":rehook-shop-sync")...)
			return err
		}
		must.Succeed(t, asHelper("get", "job", "a-given"))
		for _, args := range [][]string{
			{"patch", "job", "b-other", `--patch={"spec":{"parallelism":0}}`}, {"get", "jobs"},
			{"delete", "job", "a-given"}, {"create", "job", "new", "--image=example.org/shop:1"},
		} {
			if err := asHelper(args...); err == nil || !strings.Contains(strings.ToLower(err.Error()), "forbidden") {
				t.Errorf("kubectl %v should be forbidden: %v", args, err)
			}
		}
	})
}

func TestOnChangeRunsAJobOncePerChange(t *testing.T) {
	const chart = `
apiVersion: v1
kind: ConfigMap
metadata: {name: schema}
data: {version: one}
---
apiVersion: batch/v1
kind: Job
metadata:
  name: migrate-1
  annotations: {rehook/run: on-change}
spec:
  template:
    spec:
      restartPolicy: Never
      containers:
      - {name: main, image: "example.org/shop:1", envFrom: [{configMapRef: {name: schema}}]}
`
	eachArgoCD(t, func(t *testing.T, bed *testbed.Bed) {
		r := newRelease(t, bed, inline(t, "on-change", chart))
		must.Succeed(t, r.Create(t.Context(), r.rehooked(1).Manifests))
		for i, step := range []struct {
			old, with string
			runs      int
		}{{"one", "one", 1}, {"one", "one", 1}, {"version: one", "version: two", 2}, {"shop:1", "shop:2", 3}} {
			r.replace(step.old, step.with)
			must.Succeed(t, r.Upgrade(t.Context(), r.rehooked(i+1).Manifests))
			must.Succeed(t, r.AwaitHealthy(t.Context()))
			if ran := r.succeeded(); len(ran) != step.runs {
				t.Fatalf("after sync %d it has run as %v, want %d times", i+1, ran, step.runs)
			}
		}
	})
}
