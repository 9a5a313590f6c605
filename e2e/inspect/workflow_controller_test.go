package inspect

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/rehook/rehook/e2e/argocd"
	"github.com/rehook/rehook/e2e/driver"
	"github.com/rehook/rehook/e2e/manifest"
	"github.com/rehook/rehook/e2e/must"
	"github.com/rehook/rehook/e2e/programs"
	"github.com/rehook/rehook/e2e/rehook"
	"github.com/rehook/rehook/e2e/testbed"
)

// The command keeps the controller from asking a registry for the image's own.
const hookWorkflow = `apiVersion: argoproj.io/v1alpha1
kind: Workflow
metadata:
  name: migrate
  annotations: {helm.sh/hook: "pre-install,pre-upgrade"}
spec:
  entrypoint: main
  ttlStrategy: {secondsAfterCompletion: 0}
  templates:
  - name: schema
    metadata:
      annotations: {linkerd.io/inject: disabled}
    container: {image: example.org/shop:1, command: [migrate]}
  - name: announce
    http: {url: "https://chat.example.org/notify"}
  - name: main
    steps:
    - - name: schema
        template: schema
`

// No container runs in the test bed, so no agent ever makes this request.
const pendingHTTPHook = `        hooks:
          done: {expression: steps.schema.status == "Succeeded", template: announce}
`

const shortDeadline = 12 * time.Second

// TestWorkflowController runs hooks that are Workflows under Argo CD and the real controller of Argo Workflows.
func TestWorkflowController(t *testing.T) {
	if os.Getenv("REHOOK_E2E_WORKFLOWS") == "" {
		t.Skip("builds Argo Workflows; set REHOOK_E2E_WORKFLOWS=1")
	}
	versions := argoCDVersions(t)
	binary, bed := build(t), startBed(t, testbed.Options{ArgoCD: versions[len(versions)-1]})
	startWorkflowController(t, bed)
	sooner := strings.NewReplacer("activeDeadlineSeconds: 3600",
		fmt.Sprint("activeDeadlineSeconds: ", shortDeadline.Seconds()))

	t.Run("the TTL deletes a Workflow that is left as it is", func(t *testing.T) {
		w := workflow{t: t, bed: bed, namespace: "alone"}
		must.Succeed(t, bed.CreateNamespace(t.Context(), w.namespace))
		w.kubectl(hookWorkflow, "create", "-f", "-")
		w.await("it is gone", func() bool { return w.get("workflow", ".metadata.name") == "" })
	})
	t.Run("it ends, and outlives its TTL", func(t *testing.T) {
		w := syncWorkflow(t, bed, binary, "ends", hookWorkflow, nil)
		w.awaitEnd("Succeeded")
	})
	t.Run("the deadline fails a pending step", func(t *testing.T) {
		pending := strings.Replace(hookWorkflow, "command: [migrate]",
			"command: [migrate], envFrom: [{secretRef: {name: absent}}]", 1)
		w := syncWorkflow(t, bed, binary, "step", pending, sooner)
		w.await("the step has a pod", func() bool { return w.get("pod", ".metadata.name") != "" })
		w.resyncAfterDeadline()
		w.awaitEnd("Failed")
	})
	// A lifecycle hook that fails does not fail a Workflow whose steps have succeeded.
	t.Run("the deadline ends a pending HTTP hook", func(t *testing.T) {
		w := syncWorkflow(t, bed, binary, "deadline", hookWorkflow+pendingHTTPHook, sooner)
		w.awaitHTTPHook()
		w.resyncAfterDeadline()
		w.awaitEnd("Succeeded")
	})
	t.Run("a pending HTTP hook can be stopped", func(t *testing.T) {
		w := syncWorkflow(t, bed, binary, "stop", hookWorkflow+pendingHTTPHook, nil)
		w.awaitHTTPHook()
		w.kubectl("", "patch", "workflow", "migrate", "--type=merge", "-p", `{"spec": {"shutdown": "Stop"}}`)
		w.awaitEnd("Succeeded")
	})
}

func startWorkflowController(t *testing.T, bed *testbed.Bed) {
	t.Helper()
	installed := must.Get(programs.WorkflowController.Ensure(t.Context()))(t)
	must.Get(bed.Kubectl(t.Context(), "", "create", "--validate=false", "-f", filepath.Join(string(installed), "crds")))(t)
	must.Get(bed.Kubectl(t.Context(), "", "create", "configmap", "-n", "default", "workflow-controller-configmap"))(t)
	must.Succeed(t, bed.AwaitStart("the Workflows API", func() error {
		_, err := bed.Kubectl(t.Context(), "", "get", "workflows,workflowtasksets,workflowtaskresults")
		return err
	}))
	must.Succeed(t, bed.Serve("workflow-controller", testbed.Environment{Env: []string{"DEFAULT_REQUEUE_TIME=1s"}},
		installed.Bin("workflow-controller")))
}

// workflow is the Workflow "migrate" of a namespace.
type workflow struct {
	t         *testing.T
	bed       *testbed.Bed
	namespace string
	release   *driver.ArgoCDRelease
}

// syncWorkflow starts a sync of rehook's output, after an edit if one is given.
func syncWorkflow(
	t *testing.T, bed *testbed.Bed, binary rehook.Binary, namespace, input string, edit *strings.Replacer,
) workflow {
	t.Helper()
	must.Succeed(t, bed.CreateNamespace(t.Context(), namespace))
	output := must.Get(binary.Transform(t.Context(), namespace, must.Get(manifest.Parse(input, namespace))(t),
		"--argocd-version", bed.Options.ArgoCD.Minor()))(t).Manifests
	if edit != nil {
		output = must.Get(manifest.Parse(edit.Replace(output.String()), namespace))(t)
	}
	release := must.Get(driver.OpenArgoCD(t.Context(), bed, namespace))(t)
	must.Succeed(t, release.Create(t.Context(), output))
	must.Succeed(t, release.StartSync(t.Context()))
	return workflow{t, bed, namespace, release}
}

func (w workflow) kubectl(stdin string, args ...string) string {
	w.t.Helper()
	return must.Get(w.bed.Kubectl(w.t.Context(), stdin, append(args, "-n", w.namespace)...))(w.t)
}

// get returns a field of each of the namespace's objects of a kind.
func (w workflow) get(kind, path string) string {
	w.t.Helper()
	return w.kubectl("", "get", kind, "-o", "jsonpath={.items[*]"+path+"}")
}

func (w workflow) await(what string, condition func() bool) {
	w.t.Helper()
	must.Succeed(w.t, w.bed.Await(w.t.Context(), w.namespace, func(progress *testbed.Progress) (bool, error) {
		progress.Note("waiting until " + what)
		return condition(), nil
	}))
}

// awaitHTTPHook also checks that the agent's pod has the opt-out that only the step had.
func (w workflow) awaitHTTPHook() {
	w.t.Helper()
	w.await("the agent has a pod", func() bool { return strings.Contains(w.get("pod", ".metadata.name"), "-agent") })
	if got := w.get("pod", `.metadata.annotations.linkerd\.io/inject`); got != "disabled disabled" {
		w.t.Errorf("the pods of the step and the agent have the opt-outs %q", got)
	}
	w.wantPhase("Running")
}

// resyncAfterDeadline stands for the controller's resync, which comes every 20 minutes. The controller's timer for the
// deadline is replaced by any earlier one, so it does not look at an idle Workflow sooner.
func (w workflow) resyncAfterDeadline() {
	w.t.Helper()
	time.Sleep(shortDeadline)
	w.kubectl("", "annotate", "workflow", "migrate", "example.org/resync=1")
}

// awaitEnd waits until the sync has ended, and checks that the Workflow has too.
func (w workflow) awaitEnd(phase string) {
	w.t.Helper()
	state := must.Get(w.release.Await(w.t.Context(), func(s *argocd.State) bool {
		return s.Status.OperationState.Ended()
	}))(w.t)
	if got := state.Status.OperationState.Phase; got != phase {
		w.t.Errorf("the sync is %q, want %s: %s", got, phase, state.Describe())
	}
	w.wantPhase(phase)
}

func (w workflow) wantPhase(want string) {
	w.t.Helper()
	if got := w.get("workflow", ".status.phase"); got != want {
		w.t.Errorf("the Workflow is %q, want %s", got, want)
	}
}
