package scenarios

import (
	"slices"
	"strings"
	"testing"

	"github.com/rehook/rehook/e2e/argocd"
	"github.com/rehook/rehook/e2e/driver"
	"github.com/rehook/rehook/e2e/kubelet"
	"github.com/rehook/rehook/e2e/manifest"
	"github.com/rehook/rehook/e2e/must"
	"github.com/rehook/rehook/e2e/suite"
	"github.com/rehook/rehook/e2e/testbed"
)

// The tests of the helpers have the failures of the hooks that they hold.
func TestFailedHookThenRecovery(t *testing.T) {
	eachCase(t, func(t *testing.T, bed *testbed.Bed, input suite.Input) {
		column := suite.WithoutHelpers(driver.ArgoCD{Version: bed.Options.ArgoCD})
		jobs := syncJobs(must.Get(column.Render(t.Context(), binary(t), input.Release, 1))(t).Manifests)
		for _, job := range jobs {
			t.Run(job, func(t *testing.T) {
				t.Parallel()
				r := newRelease(t, bed, input)
				bed.Kubelet.SetOutcome(r.Name, job, kubelet.Fail)
				err := r.Install(t.Context(), r.rehooked(1, "--exact=false").Manifests)
				if phase := must.Get(r.Get(t.Context()))(t).Status.OperationState.Phase; !isStuck(t, err) ||
					phase != "Failed" {
					t.Fatalf("the sync is %s, want Failed: %v", phase, err)
				}

				bed.Kubelet.SetOutcome(r.Name, job, kubelet.Succeed)
				earlier := len(r.succeeded())
				must.Succeed(t, r.Upgrade(t.Context(), r.rehooked(2, "--exact=false").Manifests))
				must.Succeed(t, r.AwaitHealthy(t.Context()))
				if ran := slices.Sorted(slices.Values(r.succeeded()[earlier:])); !slices.Equal(ran, jobs) {
					t.Errorf("the second sync ran %v, want %v", ran, jobs)
				}
				must.Succeed(t, r.Delete(t.Context()))
			})
		}
	})
}

func TestHungHookThenRecovery(t *testing.T) {
	eachArgoCD(t, func(t *testing.T, bed *testbed.Bed) {
		r := newRelease(t, bed, loadCase(t, "shared-account"))
		bed.Kubelet.SetOutcome(r.Name, "prepare", kubelet.Hang)
		must.Succeed(t, r.Create(t.Context(), r.rehooked(1).Manifests))
		must.Succeed(t, r.StartSync(t.Context()))
		must.Get(r.Await(t.Context(), func(*argocd.State) bool { return len(r.runs()) > 0 }))(t)
		must.Succeed(t, r.Terminate(t.Context()))
		if ran := r.succeeded(); len(ran) > 0 {
			t.Fatalf("%v succeeded while it should hang", ran)
		}

		bed.Kubelet.SetOutcome(r.Name, "prepare", kubelet.Succeed)
		must.Succeed(t, r.Sync(t.Context()))
		must.Succeed(t, r.AwaitHealthy(t.Context()))
		if last := r.runs()[len(r.runs())-1]; !last.Succeeded || len(last.Rights) == 0 {
			t.Errorf("the hook's last run: %+v", last)
		}
	})
}

// The finalizer is put on by hand, since the race that leaves it cannot be called up.
func TestLeftoverFinalizerThenRecovery(t *testing.T) {
	eachArgoCD(t, func(t *testing.T, bed *testbed.Bed) {
		r := newRelease(t, bed, loadCase(t, "shared-account"))
		must.Succeed(t, r.Install(t.Context(), r.rehooked(1).Manifests))
		job := manifest.NewID("batch/v1", "Job", "", "prepare", r.Name)
		must.Get(bed.Kubectl(t.Context(), "", "-n", r.Name, "patch", "job", job.Name,
			"--type", "merge", "-p", `{"metadata": {"finalizers": ["argocd.argoproj.io/hook-finalizer"]}}`))(t)
		must.Get(bed.Kubectl(t.Context(), "", "-n", r.Name, "delete", "job", job.Name, "--wait=false"))(t)
		gone := func() bool { return must.Get(bed.Lookup(t.Context(), job))(t) == nil }
		if gone() {
			t.Fatal("the finalizer did not hold the Job")
		}

		env := testbed.Environment{Env: []string{"NAMESPACE=" + r.Name, "JOB=" + job.Name}}
		manual{t: t, bed: bed, page: "troubleshooting.md", dir: t.TempDir(), env: env}.run("finalizer")
		r.await("the Job is gone", gone)
		must.Succeed(t, r.Upgrade(t.Context(), r.rehooked(2).Manifests))
	})
}

// syncJobs returns the sorted names of the Jobs that are hooks of a sync.
func syncJobs(manifests manifest.Stream) []string {
	var jobs []string
	for _, object := range manifests {
		if object.ID.Kind == "Job" && strings.Contains(object.Annotations["argocd.argoproj.io/hook"], "Sync") {
			jobs = append(jobs, object.ID.Name)
		}
	}
	slices.Sort(jobs)
	return jobs
}
