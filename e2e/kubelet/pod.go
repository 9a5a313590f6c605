package kubelet

import (
	"context"
	"slices"
	"time"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/rehook/rehook/e2e/manifest"
)

const (
	// runTime is long enough for Jobs that start together to be seen to overlap.
	runTime = time.Second
	// recheck is how often a waiting pod looks at the kubelet's own caches.
	recheck = 100 * time.Millisecond
)

// podWorker takes one pod through its life.
type podWorker struct {
	*Kubelet
	pod      *corev1.Pod
	stop     context.CancelFunc
	waitsFor string
	ready    bool
	// failedContainer is the helper's step that failed, which a Job's failure policy may ask for.
	failedContainer string
}

func runsOnce(pod *corev1.Pod) bool { return pod.Spec.RestartPolicy != corev1.RestartPolicyAlways }

func (k *Kubelet) podChanged(ctx context.Context, pod *corev1.Pod) {
	k.mu.Lock()
	defer k.mu.Unlock()
	worker, known := k.pods[pod.UID]
	if !known {
		alive, stop := context.WithCancel(ctx)
		worker = &podWorker{Kubelet: k, pod: pod, stop: stop}
		k.pods[pod.UID] = worker
		k.workers.Go(func() { worker.live(ctx, alive) })
	}
	if pod.DeletionTimestamp == nil {
		return
	}
	worker.stop()
	// A pod that names its node stays until that node's kubelet confirms its end.
	if grace := pod.DeletionGracePeriodSeconds; grace != nil && *grace > 0 {
		confirm := metav1.DeleteOptions{
			GracePeriodSeconds: new(int64), Preconditions: &metav1.Preconditions{UID: &pod.UID},
		}
		k.workers.Go(func() {
			persist(ctx, func() error {
				return k.cluster.Client.CoreV1().Pods(pod.Namespace).Delete(ctx, pod.Name, confirm)
			})
		})
	}
}

func (k *Kubelet) podGone(pod *corev1.Pod) {
	k.mu.Lock()
	defer k.mu.Unlock()
	if worker, ok := k.pods[pod.UID]; ok {
		worker.stop()
		delete(k.pods, pod.UID)
	}
}

// live runs the pod. alive ends when the pod is deleted, ctx only with the kubelet.
func (w *podWorker) live(ctx, alive context.Context) {
	helper := isHelper(w.pod)
	// A helper reads its environment step by step, as each container starts.
	if !helper && !w.await(alive, func() string { return w.obstacle(alive) }) {
		// The Job controller lets go of a deleted pod only once it has ended.
		w.setPhase(ctx, corev1.PodFailed)
		return
	}
	if !runsOnce(w.pod) {
		w.locked(func() { w.ready = true })
		w.setPhase(ctx, corev1.PodRunning)
		return
	}

	run := w.describe(ctx)
	run.Helper = helper
	account := w.accountUID(ctx)
	w.locked(func() {
		run.Start = time.Now()
		if job, ok := w.jobs[run.UID]; ok && !job.released.IsZero() {
			run.Start = job.released
		}
		w.runs = append(w.runs, run)
	})
	w.setPhase(ctx, corev1.PodRunning)
	succeeded := w.pretend(alive, helper) && (!helper || w.runSteps(alive, run))
	rights := w.rights(ctx, account)
	w.locked(func() { run.End, run.Succeeded, run.Rights = time.Now(), succeeded, rights })
	if succeeded {
		w.setPhase(ctx, corev1.PodSucceeded)
	} else {
		w.setPhase(ctx, corev1.PodFailed)
	}
}

// pretend stands for the pod's containers, and reports whether they succeeded.
func (w *podWorker) pretend(alive context.Context, helper bool) bool {
	if !helper && !sleep(alive, runTime) {
		return false
	}
	if seconds := w.pod.Spec.ActiveDeadlineSeconds; seconds != nil {
		var cancel context.CancelFunc
		alive, cancel = context.WithTimeout(alive, time.Duration(*seconds)*time.Second)
		defer cancel()
	}
	for w.outcome(w.pod) == Hang {
		if !sleep(alive, recheck) {
			return false
		}
	}
	return w.outcome(w.pod) == Succeed
}

// await waits until nothing is in the pod's way, and reports false if the pod was deleted first.
func (w *podWorker) await(alive context.Context, obstacle func() string) bool {
	defer w.locked(func() { w.waitsFor = "" })
	for alive.Err() == nil {
		waitsFor := obstacle()
		if waitsFor == "" {
			return true
		}
		w.locked(func() { w.waitsFor = waitsFor })
		sleep(alive, recheck)
	}
	return false
}

// obstacle names what keeps the pod from starting, if anything does.
func (w *podWorker) obstacle(ctx context.Context) string {
	behaviour := w.behaviour(w.pod.Namespace)
	var missing string
	for _, need := range manifest.Needs(&w.pod.Spec, w.pod.Namespace) {
		if !w.provide(ctx, need) && !slices.Contains(behaviour.External, need) {
			missing = need.String()
		}
	}
	if missing != "" {
		return missing
	}
	for _, wait := range behaviour.Waits {
		if wait.Holds(ownerOf(w.pod), &w.pod.Spec) && !slices.ContainsFunc(w.Runs(w.pod.Namespace), func(r Run) bool {
			return r.Succeeded && (wait.WaitsFor(r.Workload.Name) || wait.WaitsFor(r.CopyOf))
		}) {
			return "Job/" + wait.Job
		}
	}
	return w.unanswered(behaviour.Calls)
}

// provide reports whether a pod can have what it needs, and binds it if it is a claim.
func (k *Kubelet) provide(ctx context.Context, need manifest.ID) bool {
	core := k.cache.Core().V1()
	switch need.Kind {
	case "Secret":
		_, err := core.Secrets().Lister().Secrets(need.Namespace).Get(need.Name)
		return err == nil
	case "ConfigMap":
		_, err := core.ConfigMaps().Lister().ConfigMaps(need.Namespace).Get(need.Name)
		return err == nil
	}
	claim, err := core.PersistentVolumeClaims().Lister().PersistentVolumeClaims(need.Namespace).Get(need.Name)
	return err == nil && claim.DeletionTimestamp == nil && k.bind(ctx, claim)
}

func (w *podWorker) describe(ctx context.Context) *Run {
	pod, client := w.pod, w.cluster.Client
	run := &Run{
		Workload:    manifest.ID{Kind: "Pod", Namespace: pod.Namespace, Name: pod.Name},
		UID:         pod.UID,
		CopyOf:      pod.Annotations[manifest.CopyOfAnnotation],
		Fingerprint: manifest.Fingerprint(&pod.Spec),
		Account:     pod.Spec.ServiceAccountName,
	}
	if owner := metav1.GetControllerOf(pod); owner != nil && owner.Kind == "Job" {
		run.Workload = manifest.NewID(owner.APIVersion, owner.Kind, pod.Namespace, owner.Name, "")
		run.UID = owner.UID
		if job, err := client.BatchV1().Jobs(pod.Namespace).Get(ctx, owner.Name, metav1.GetOptions{}); err == nil {
			run.CopyOf = job.Annotations[manifest.CopyOfAnnotation]
		}
	}
	// Read past the cache, which may lag behind the pod's.
	if probe, err := client.CoreV1().ConfigMaps(pod.Namespace).Get(ctx, manifest.ProbeName,
		metav1.GetOptions{}); err == nil {
		run.Probe = probe.Data[manifest.ProbeKey]
	}
	return run
}
