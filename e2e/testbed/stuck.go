package testbed

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	batchv1 "k8s.io/api/batch/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/schema"

	"github.com/rehook/rehook/e2e/kubelet"
)

// StuckError says that a step hung or failed, as opposed to the test bed itself failing.
type StuckError struct {
	Reason string
}

func (e *StuckError) Error() string { return e.Reason }

// Stuck returns the error for a step that hung or failed, with what the namespace shows about the cause.
func (b *Bed) Stuck(namespace, reason string) *StuckError {
	lines := append([]string{strings.TrimSpace(reason)}, b.Kubelet.Pending(namespace)...)
	lines = append(lines, b.refusedPods(namespace)...)
	lines = append(lines, b.heldHooks(namespace)...)
	lines = append(lines, b.overtakenHooks(namespace)...)
	lines = append(lines, troubledRuns(b.Kubelet.Runs(namespace))...)
	return &StuckError{Reason: strings.Join(lines, "\n")}
}

// troubledRuns describes the Jobs whose last pod did not succeed, and those that ran more often than a release has
// steps.
func troubledRuns(runs []kubelet.Run) []string {
	const steps = 3
	byName := map[string][]kubelet.Run{}
	for _, run := range runs {
		byName[run.Workload.String()] = append(byName[run.Workload.String()], run)
	}
	var lines []string
	for _, name := range slices.Sorted(maps.Keys(byName)) {
		pods := byName[name]
		last, state := pods[len(pods)-1], "succeeded"
		if last.End.IsZero() {
			state = "is running"
		} else if !last.Succeeded {
			state = "failed"
		}
		if !last.Succeeded || len(pods) > steps {
			lines = append(lines,
				strings.TrimSpace(fmt.Sprintf("pod %d of %s %s\n%s", len(pods), name, state, last.Output)))
		}
	}
	return lines
}

// refusedPods says why controllers could not create pods, which is how a missing account shows.
func (b *Bed) refusedPods(namespace string) []string {
	events, err := b.Client.CoreV1().Events(namespace).List(b.life, metav1.ListOptions{
		FieldSelector: "reason=FailedCreate",
	})
	if err != nil {
		return nil
	}
	pods, err := b.Client.CoreV1().Pods(namespace).List(b.life, metav1.ListOptions{
		FieldSelector: "status.phase=Running",
	})
	if err != nil {
		return nil
	}
	var lines []string
	for _, event := range events.Items {
		// The event outlasts its cause.
		owner := &metav1.ObjectMeta{UID: event.InvolvedObject.UID}
		if !slices.ContainsFunc(pods.Items, func(pod corev1.Pod) bool { return metav1.IsControlledBy(&pod, owner) }) {
			lines = append(lines, event.InvolvedObject.Kind+"/"+event.InvolvedObject.Name+": "+event.Message)
		}
	}
	slices.Sort(lines)
	return slices.Compact(lines)
}

// heldHooks names the deleted Jobs and ConfigMaps that a finalizer keeps, since one of them stops Argo CD's whole
// deletion.
func (b *Bed) heldHooks(namespace string) []string {
	var lines []string
	for _, resource := range []schema.GroupVersionResource{
		batchv1.SchemeGroupVersion.WithResource("jobs"), corev1.SchemeGroupVersion.WithResource("configmaps"),
	} {
		list, err := b.Dynamic.Resource(resource).Namespace(namespace).List(b.life, metav1.ListOptions{})
		if err != nil {
			continue
		}
		for _, o := range list.Items {
			if o.GetDeletionTimestamp() != nil {
				lines = append(lines, o.GetKind()+"/"+o.GetName()+" is held by "+strings.Join(o.GetFinalizers(), ", "))
			}
		}
	}
	return lines
}

// Overtaken follows the name of a hook that Argo CD's own record shows as done before it was.
const Overtaken = " was taken for done before it had ended"

// overtakenHooks names the Jobs that the Application's last sync lists as succeeded, though it ended before they did.
func (b *Bed) overtakenHooks(namespace string) []string {
	live, err := b.Dynamic.Resource(ApplicationResource).Namespace(ArgoCDNamespace).
		Get(b.life, namespace, metav1.GetOptions{})
	if err != nil {
		return nil
	}
	var app struct {
		Status struct {
			OperationState struct {
				Phase      string      `json:"phase"`
				FinishedAt metav1.Time `json:"finishedAt"`
				SyncResult struct {
					Resources []struct {
						Kind     string `json:"kind"`
						Name     string `json:"name"`
						HookType string `json:"hookType"`
					} `json:"resources"`
				} `json:"syncResult"`
			} `json:"operationState"`
		} `json:"status"`
	}
	err = runtime.DefaultUnstructuredConverter.FromUnstructured(live.Object, &app)
	sync := app.Status.OperationState
	if err != nil || sync.Phase != "Succeeded" {
		return nil
	}
	var lines []string
	for _, hook := range sync.SyncResult.Resources {
		if hook.Kind != "Job" || hook.HookType == "" {
			continue
		}
		job, err := b.Client.BatchV1().Jobs(namespace).Get(b.life, hook.Name, metav1.GetOptions{})
		if err == nil && (job.Status.CompletionTime == nil || sync.FinishedAt.Before(job.Status.CompletionTime)) {
			lines = append(lines, "Job/"+hook.Name+Overtaken)
		}
	}
	return lines
}
