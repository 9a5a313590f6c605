package scenarios

import (
	"net/http"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"sync/atomic"
	"testing"

	batchv1 "k8s.io/api/batch/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/rehook/rehook/e2e/argocd"
	"github.com/rehook/rehook/e2e/kubelet"
	"github.com/rehook/rehook/e2e/manifest"
	"github.com/rehook/rehook/e2e/must"
	"github.com/rehook/rehook/e2e/testbed"
)

// twoPostJobs needs a helper for their order, and the first has a deadline.
var twoPostJobs = webDeployment + hookJob("a-schema", "post-install,post-upgrade", "activeDeadlineSeconds: 900") +
	hookJob("b-seed", "post-install", "")

func gets(request *http.Request, object string) bool {
	return request.Method == http.MethodGet && strings.HasSuffix(request.URL.Path, "/"+object)
}

func TestAHelperTriesAFailedRequestAgain(t *testing.T) {
	eachArgoCD(t, func(t *testing.T, bed *testbed.Bed) {
		r := optedIn(t, bed, "blip", twoPostJobs)
		// Argo CD's own retry must not be what saves the sync.
		r.Spec.SyncPolicy.Retry.Limit = 0
		var whileRunning, whenDone, start atomic.Bool
		bed.Kubelet.SetOutcome(r.Name, "a-schema", kubelet.Hang)
		t.Cleanup(bed.Kubelet.FailRequests(r.Name, func(request *http.Request) bool {
			switch done := len(r.succeeded()) > 0; {
			case request.Method == http.MethodPatch && strings.HasSuffix(request.URL.Path, "/jobs/b-seed") && done:
				return !start.Swap(true)
			case !gets(request, "jobs/a-schema"):
				return false
			case done:
				return !whenDone.Swap(true)
			}
			// The Job ends only once a request for it has failed.
			defer bed.Kubelet.SetOutcome(r.Name, "a-schema", kubelet.Succeed)
			return !whileRunning.Swap(true)
		}))
		r.runsJobs(r.installChart, "a-schema", "b-seed")
		if !whileRunning.Load() || !whenDone.Load() || !start.Load() || len(r.runs()) != 2 {
			t.Errorf("three requests should have failed, and no hook: %+v\n%s", r.runs(), r.helperLogs())
		}
	})
}

func TestAFailedRequestIsNotTakenForAMissingObject(t *testing.T) {
	eachArgoCD(t, func(t *testing.T, bed *testbed.Bed) {
		r := chartRelease(t, bed, "unseen", webDeployment+hookJob("seed", "pre-install", ""))
		r.Spec.SyncPolicy.Retry.Limit = 0
		r.runsJobs(r.installChart, "seed")
		// The first two pods, which guess one answer each, see none of the release's objects.
		var pods atomic.Int32
		t.Cleanup(bed.Kubelet.FailRequests(r.Name, func(request *http.Request) bool {
			if gets(request, "deployments/web") {
				return pods.Add(1) <= 2
			}
			return pods.Load() <= 2 && (gets(request, "services/web") || gets(request, manifest.ProbeName))
		}))
		r.runsJobs(r.adopt)
		if pods.Load() != 3 {
			t.Errorf("%d pods asked, want 3:\n%s", pods.Load(), r.helperLogs())
		}
	})
}

func TestAHelperThatGivesUpKillsNoHook(t *testing.T) {
	eachArgoCD(t, func(t *testing.T, bed *testbed.Bed) {
		r := optedIn(t, bed, "outage", twoPostJobs)
		r.Spec.SyncPolicy.Retry.Limit = 0
		bed.Kubelet.SetOutcome(r.Name, "a-schema", kubelet.Hang)
		t.Cleanup(bed.Kubelet.FailRequests(r.Name, func(request *http.Request) bool {
			return gets(request, "jobs/a-schema") && !r.hasFailed("rehook-shop-start-a-schema")
		}))
		must.Succeed(t, r.Create(t.Context(), r.alone(1)))
		// The abort helper has had its chance once its pod has ended.
		r.drive(func() bool {
			return slices.ContainsFunc(bed.Kubelet.Runs(r.Name), func(run kubelet.Run) bool {
				return strings.Contains(run.Workload.Name, "abort") && !run.End.IsZero()
			})
		})
		bed.Kubelet.SetOutcome(r.Name, "a-schema", kubelet.Succeed)
		r.endsAsFailed()
		if runs := r.runs(); len(runs) != 1 || !runs[0].Succeeded {
			t.Errorf("only the first Job should have run, to its end: %+v", runs)
		}
	})
}

// endsAsFailed waits for automated sync to give up on the last commit, and fails the test if it hangs or succeeds.
func (r *release) endsAsFailed() {
	t := r.t
	t.Helper()
	err := r.AwaitAutomated(t.Context(), must.Get(r.Repository.Head(t.Context()))(t))
	if phase := must.Get(r.Get(t.Context()))(t).Status.OperationState.Phase; !isStuck(t, err) || phase != "Failed" {
		t.Fatalf("the sync is %s, want Failed: %v\n%s", phase, err, r.helperLogs())
	}
}

func TestAFailedApplyShowsItsErrorAndItsRetriesAreClean(t *testing.T) {
	eachArgoCD(t, func(t *testing.T, bed *testbed.Bed) {
		r := optedIn(t, bed, "bad-apply", twoPostJobs)
		r.Spec.SyncPolicy.Retry.Limit = 1
		r.runsJobs(r.installChart, "a-schema", "b-seed")
		earlier := len(bed.Kubelet.Runs(r.Name))
		if earlier != 6 {
			t.Errorf("want two Jobs, three helpers and one wrong guess, got %d pods:\n%s", earlier, r.helperLogs())
		}
		r.replace("port: 80", "port: 99999")
		must.Succeed(t, r.Push(t.Context(), r.alone(2)))
		r.endsAsFailed()
		message := must.Get(r.Get(t.Context()))(t).Status.OperationState.Message
		if !strings.Contains(message, "99999") {
			t.Errorf("the sync does not show the error: %s", message)
		}
		for _, run := range bed.Kubelet.Runs(r.Name)[earlier:] {
			if strings.Contains(run.Output, "Forbidden") || strings.Contains(run.Output, "Unauthorized") {
				t.Errorf("%s lost its rights:\n%s", run.Workload, run.Output)
			}
		}
		r.replace("port: 99999", "port: 81")
		must.Succeed(t, r.upgradeChart(3)())
		if ran := r.succeeded(); slices.Contains(ran[2:], "b-seed") || ran[len(ran)-1] != "a-schema" {
			t.Errorf("ran %v", ran)
		}
	})
}

func TestAJobsNeedThatFailsToApplyFailsTheSync(t *testing.T) {
	eachArgoCD(t, func(t *testing.T, bed *testbed.Bed) {
		for name, c := range map[string]struct{ events, annotations string }{
			"ordinary": {"post-install", ""},
			"hook":     {"pre-install,pre-upgrade", `helm.sh/hook: "pre-install,pre-upgrade", helm.sh/hook-weight: "-5"`},
		} {
			t.Run(name, func(t *testing.T) {
				t.Parallel()
				// Only the API server refuses such a key, so the dry run passes.
				config := "---\napiVersion: v1\nkind: ConfigMap\n" +
					"metadata: {name: schema, annotations: {" + c.annotations + "}}\ndata: {bad key: a}\n"
				job := strings.Replace(hookJob("migrate", c.events, ""), "args:",
					"envFrom: [{configMapRef: {name: schema}}]\n        args:", 1)
				r := optedIn(t, bed, "bad-need-"+name, webDeployment+config+job)
				r.Spec.SyncPolicy.Retry.Limit = 1
				if err := r.installChart(); !isStuck(t, err) {
					t.Fatal("the install has succeeded")
				}
				sync := must.Get(r.Get(t.Context()))(t).Status.OperationState
				if sync.Phase != "Failed" || !strings.Contains(sync.Message, "bad key") {
					t.Fatalf("the sync is %s: %s", sync.Phase, sync.Message)
				}
				r.replace("bad key", "key")
				r.runsJobs(r.upgradeChart(1), "migrate")
			})
		}
	})
}

func TestAClusterThatAdmitsNoHelperStopsTheSyncBeforeAnyChange(t *testing.T) {
	const tooSmall = `{apiVersion: v1, kind: LimitRange, metadata: {name: floor},
spec: {limits: [{type: Container, min: {memory: 64Mi}}]}}`
	eachArgoCD(t, func(t *testing.T, bed *testbed.Bed) {
		for name, test := range map[string]struct {
			refuse func(*release) (admit func())
			during func(*release)
			cause  string
		}{
			"its pod is refused": {func(r *release) func() {
				kubectl := func(verb string) {
					must.Get(bed.Kubectl(r.t.Context(), tooSmall, "-n", r.Name, verb, "-f", "-"))(r.t)
				}
				kubectl("create")
				return func() { kubectl("delete") }
			}, (*release).skipToDeadline, "could not start"},
			"its requests fail": {func(r *release) func() {
				return bed.Kubelet.FailRequests(r.Name, func(*http.Request) bool { return true })
			}, func(*release) {}, "API server"},
		} {
			t.Run(name, func(t *testing.T) {
				t.Parallel()
				r := optedIn(t, bed, "refused-helper", twoPostJobs)
				r.Spec.SyncPolicy.Retry.Limit = 0
				admit := test.refuse(r)
				must.Succeed(t, r.Create(t.Context(), r.alone(1)))
				test.during(r)
				r.endsAsFailed()
				if r.uid(r.id("Service", "web")) != "" || len(r.runs()) > 0 {
					t.Errorf("the sync has changed something: %+v", r.runs())
				}
				report := r.scanLive()
				for _, want := range []string{"rehook-shop-prepare", test.cause, "rehook.exact"} {
					if !strings.Contains(report, want) {
						t.Errorf("scan does not say %q:\n%s", want, report)
					}
				}
				r.runsJobs(r.setExact(false), "a-schema", "b-seed")
				// What the failed sync has left must not make the next one with helpers an install.
				admit()
				r.runsJobs(r.setExact(true), "a-schema")
			})
		}
	})
}

func (r *release) setExact(on bool) func() error {
	return func() error {
		must.Succeed(r.t, r.OptIn(r.t.Context(), argocd.NameValue{Name: "rehook.exact", Value: strconv.FormatBool(on)}))
		return r.AwaitAdoption(r.t.Context())
	}
}

func (r *release) job(name string) *batchv1.Job {
	job, err := r.bed.Client.BatchV1().Jobs(r.Name).Get(shared.ctx, name, metav1.GetOptions{})
	if err != nil {
		return nil
	}
	return job
}

func (r *release) hasFailed(name string) bool {
	job := r.job(name)
	failed := func(c batchv1.JobCondition) bool { return c.Type == batchv1.JobFailed }
	return job != nil && slices.ContainsFunc(job.Status.Conditions, failed)
}

// skipToDeadline spares the test the five minutes that the first helper is given.
func (r *release) skipToDeadline() {
	const helper = "rehook-shop-prepare"
	r.t.Helper()
	r.drive(func() bool { return r.job(helper) != nil })
	if seconds := r.job(helper).Spec.ActiveDeadlineSeconds; seconds == nil || *seconds > 5*60 {
		r.t.Fatalf("the helper's deadline is %v", seconds)
	}
	patch := `--patch={"spec": {"activeDeadlineSeconds": 2}}`
	must.Get(r.bed.Kubectl(r.t.Context(), "", "-n", r.Name, "patch", "job", helper, "--type=merge", patch))(r.t)
}

// scanLive returns what scan says of the live Application.
func (r *release) scanLive() string {
	t := r.t
	t.Helper()
	get := []string{"-n", testbed.ArgoCDNamespace, "get", "application", r.Name, "-o=yaml"}
	live := must.Get(r.bed.Kubectl(t.Context(), "", get...))(t)
	file := filepath.Join(t.TempDir(), "live.yaml")
	must.Succeed(t, os.WriteFile(file, []byte(live), 0o600))
	scan := r.bed.Command(t.Context(), testbed.Environment{}, string(program(t, "helm-rehook")), "scan", file)
	report, err := scan.CombinedOutput()
	if err == nil {
		t.Errorf("scan exits with 0:\n%s", report)
	}
	return strings.Join(strings.Fields(string(report)), " ")
}
