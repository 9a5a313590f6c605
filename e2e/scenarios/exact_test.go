package scenarios

import (
	"slices"
	"strings"
	"testing"

	"github.com/rehook/rehook/e2e/argocd"
	"github.com/rehook/rehook/e2e/kubelet"
	"github.com/rehook/rehook/e2e/manifest"
	"github.com/rehook/rehook/e2e/must"
	"github.com/rehook/rehook/e2e/testbed"
)

// exact returns a revision with helpers, for the release "shop".
func (r *release) exact(revision int) manifest.Stream {
	r.t.Helper()
	return r.rehooked(revision, "--release-name=shop").Manifests
}

// runsJobs fails the test unless the step succeeds and runs just these Jobs of the chart, in this order.
func (r *release) runsJobs(step func() error, want ...string) {
	r.t.Helper()
	earlier := len(r.succeeded())
	if err := step(); err != nil {
		r.t.Fatalf("%v\n%s", err, r.helperLogs())
	}
	if ran := r.succeeded()[earlier:]; !slices.Equal(ran, want) {
		r.t.Fatalf("ran %v, want %v\n%s", ran, want, r.helperLogs())
	}
}

func (r *release) installs(want ...string) {
	r.t.Helper()
	r.runsJobs(func() error { return r.Install(r.t.Context(), r.exact(1)) }, want...)
}

func (r *release) upgrades(revision int, want ...string) {
	r.t.Helper()
	r.runsJobs(func() error { return r.Upgrade(r.t.Context(), r.exact(revision)) }, want...)
}

func (r *release) helperLogs() string {
	var logs strings.Builder
	for _, run := range r.bed.Kubelet.Runs(r.Name) {
		logs.WriteString(run.Output)
	}
	return logs.String()
}

func (r *release) started(job string) bool {
	return slices.ContainsFunc(r.runs(), func(run kubelet.Run) bool { return run.Workload.Name == job })
}

// failsToInstall expects Argo CD itself to end the sync as failed, not to hang.
func (r *release) failsToInstall() {
	r.t.Helper()
	err := r.Install(r.t.Context(), r.exact(1))
	if phase := must.Get(r.Get(r.t.Context()))(r.t).Status.OperationState.Phase; !isStuck(r.t, err) ||
		phase != "Failed" {
		r.t.Fatalf("the sync is %s, want Failed: %v\n%s", phase, err, r.helperLogs())
	}
}

func TestExactTellsInstallFromUpgrade(t *testing.T) {
	eachArgoCD(t, func(t *testing.T, bed *testbed.Bed) {
		r := newRelease(t, bed, loadCase(t, "upgrade-only-job"))
		r.installs("create-admin")
		r.upgrades(2, "check-upgrade")
		r.upgrades(3, "check-upgrade")
		must.Succeed(t, r.Delete(t.Context()))
		r.installs("create-admin")
	})
}

func TestExactRetriesAFailedFirstSyncAsAnInstall(t *testing.T) {
	eachArgoCD(t, func(t *testing.T, bed *testbed.Bed) {
		r := newRelease(t, bed, loadCase(t, "upgrade-only-job"))
		bed.Kubelet.SetOutcome(r.Name, "create-admin", kubelet.Fail)
		r.failsToInstall()
		bed.Kubelet.SetOutcome(r.Name, "create-admin", kubelet.Succeed)
		r.upgrades(2, "create-admin")
	})
}

func TestExactRetriesAFirstSyncThatNeverBecameHealthyAsAnInstall(t *testing.T) {
	eachArgoCD(t, func(t *testing.T, bed *testbed.Bed) {
		r := newRelease(t, bed, loadCase(t, "upgrade-only-job"))
		bed.Kubelet.Configure(r.Name, kubelet.Behaviour{Waits: []kubelet.Wait{{Job: "never"}}})
		must.Succeed(t, r.Create(t.Context(), r.exact(1)))
		must.Succeed(t, r.StartSync(t.Context()))
		r.await("the workload's pod waits", func() bool { return len(bed.Kubelet.Pending(r.Name)) > 0 })
		must.Succeed(t, r.Terminate(t.Context()))
		bed.Kubelet.Configure(r.Name, kubelet.Behaviour{})
		r.upgrades(2, "create-admin")
	})
}

func TestExactStopsPostHooksAtAFailure(t *testing.T) {
	eachArgoCD(t, func(t *testing.T, bed *testbed.Bed) {
		r := newRelease(t, bed, loadCase(t, "wait-for-migration"))
		// Argo CD also waits for the Deployment before it reports anything, so here that does not wait for the Job.
		bed.Kubelet.Configure(r.Name, kubelet.Behaviour{})
		bed.Kubelet.SetOutcome(r.Name, "run-migrations", kubelet.Fail)
		r.failsToInstall()
		if r.started("load-fixtures") {
			t.Error("the second Job started after the first had failed")
		}
		bed.Kubelet.SetOutcome(r.Name, "run-migrations", kubelet.Succeed)
		r.upgrades(2, "run-migrations", "load-fixtures")
	})
}

func TestExactStopsDeleteHooksAtAFailure(t *testing.T) {
	eachArgoCD(t, func(t *testing.T, bed *testbed.Bed) {
		r := newRelease(t, bed, loadCase(t, "delete-order"))
		r.installs()
		bed.Kubelet.SetOutcome(r.Name, "export-data", kubelet.Fail)
		retries := !strings.HasPrefix(string(bed.Options.ArgoCD), "2.")
		if retries {
			must.Succeed(t, r.StartDelete(t.Context()))
			must.Get(r.Await(t.Context(), func(state *argocd.State) bool {
				return slices.ContainsFunc(state.Status.Conditions, func(c argocd.Condition) bool {
					return strings.Contains(c.Message, "export-data")
				})
			}))(t)
		} else {
			r.runsJobs(func() error { return r.Delete(t.Context()) })
		}
		if !r.started("export-data") || r.started("drop-database") {
			t.Fatalf("only the export should have started: %+v", r.runs())
		}
		if retries {
			bed.Kubelet.SetOutcome(r.Name, "export-data", kubelet.Succeed)
			r.runsJobs(func() error { return r.AwaitGone(t.Context()) }, "export-data", "drop-database")
		}
	})
}

func TestExactLeavesNoRightsAfterDeletion(t *testing.T) {
	eachArgoCD(t, func(t *testing.T, bed *testbed.Bed) {
		r := newRelease(t, bed, loadCase(t, "post-delete-cluster-rbac"))
		r.installs()
		r.runsJobs(func() error { return r.Delete(t.Context()) }, "shop-cleanup")
		for _, object := range r.rendered {
			if r.uid(object.ID) != "" {
				t.Errorf("%s is left\n%s", object.ID, r.helperLogs())
			}
		}
	})
}

func TestExactNoticesAChangeToAHookAlone(t *testing.T) {
	eachArgoCD(t, func(t *testing.T, bed *testbed.Bed) {
		r := newRelease(t, bed, inline(t, "digest", `
apiVersion: v1
kind: Secret
metadata:
  name: token
  annotations: {helm.sh/hook: pre-install, helm.sh/hook-delete-policy: hook-succeeded}
stringData: {token: first}
`+hookJob("migrate", "pre-install,pre-upgrade", "")))
		r.installs("migrate")
		for _, change := range []struct{ old, with, want string }{
			{"token: first", "token: second", "Synced"}, {"example.org/shop:1", "example.org/shop:2", "OutOfSync"},
		} {
			r.replace(change.old, change.with)
			must.Succeed(t, r.Push(t.Context(), r.exact(1)))
			if got := must.Get(r.HardRefresh(t.Context()))(t).Status.Sync.Status; got != change.want {
				t.Errorf("with %s the application is %s, want %s", change.with, got, change.want)
			}
		}
	})
}
