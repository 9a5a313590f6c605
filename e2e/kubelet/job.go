package kubelet

import (
	"cmp"
	"time"

	batchv1 "k8s.io/api/batch/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/rehook/rehook/e2e/manifest"
)

// job is what the kubelet knows of a Job.
type job struct {
	// name is the one in the chart.
	name string
	// released is when it was first seen free to start a pod.
	released time.Time
}

func (k *Kubelet) jobChanged(live *batchv1.Job) {
	k.mu.Lock()
	defer k.mu.Unlock()
	known := k.jobs[live.UID]
	known.name = cmp.Or(live.Annotations[manifest.CopyOfAnnotation], live.GenerateName, live.Name)
	if held := isSet(live.Spec.Suspend) || live.Spec.Parallelism != nil && *live.Spec.Parallelism == 0; !held &&
		known.released.IsZero() {
		known.released = time.Now()
	}
	k.jobs[live.UID] = known
}

// unanswered names a Service that the pod's Job talks to, and that has no ready pod behind it.
// Waiting stands for a Job that fails and is tried again.
func (w *podWorker) unanswered(calls []manifest.Call) string {
	owner := metav1.GetControllerOf(w.pod)
	if len(calls) == 0 || owner == nil || owner.Kind != "Job" {
		return ""
	}
	w.mu.Lock()
	defer w.mu.Unlock()
	job, known := w.jobs[owner.UID]
	if !known {
		return "the stand-in to see its Job"
	}
	for _, call := range calls {
		if call.Job.Name == job.name && !w.answers(call) {
			return "a pod behind " + call.Service.String()
		}
	}
	return ""
}

func (k *Kubelet) answers(call manifest.Call) bool {
	if _, err := k.cache.Core().V1().Services().Lister().Services(call.Service.Namespace).
		Get(call.Service.Name); err != nil {
		return false
	}
	for _, worker := range k.pods {
		if worker.ready && worker.pod.Namespace == call.Service.Namespace && call.Selects(worker.pod.Labels) {
			return true
		}
	}
	return false
}
