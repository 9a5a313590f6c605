package kubelet

import (
	"path"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/types"

	"github.com/rehook/rehook/e2e/manifest"
)

// Behaviour is what a namespace's containers would do that their manifests cannot show.
type Behaviour struct {
	// Waits keep pods unready.
	Waits []Wait `json:"waits,omitempty"`
	// External lists what pods may start without, since something outside the release provides it.
	External []manifest.ID `json:"external,omitempty"`
	// ImmediateClaims binds claims at once. Otherwise a claim binds only once a pod uses it.
	ImmediateClaims bool `json:"immediateClaims,omitempty"`
	// NoIngressAddress leaves Ingresses without an address, as in a cluster with no controller for them.
	NoIngressAddress bool `json:"noIngressAddress,omitempty"`
	// Calls keep a Job from succeeding until a pod is ready behind the Service. They follow from the manifests.
	Calls []manifest.Call `json:"-"`
}

// Wait keeps pods from starting until a Job has succeeded in their namespace.
// Each field is a pattern of [path.Match]; an empty Workload or InitContainer matches every pod but a Job's.
type Wait struct {
	// Workload is the name of a Deployment, StatefulSet, DaemonSet or Job.
	Workload string `json:"workload,omitempty"`
	// InitContainer is the name of one of the pod's init containers.
	InitContainer string `json:"initContainer,omitempty"`
	Job           string `json:"job"`
}

// WaitsFor reports whether the Job of that name ends the wait.
func (w Wait) WaitsFor(job string) bool { return matches(w.Job, job) }

// Holds reports whether the wait keeps a workload's pods from starting.
func (w Wait) Holds(workload string, pod *corev1.PodSpec) bool {
	once := pod.RestartPolicy == corev1.RestartPolicyNever || pod.RestartPolicy == corev1.RestartPolicyOnFailure
	switch {
	case w.Workload == "" && w.InitContainer == "":
		return !once
	case w.Workload != "" && !matches(w.Workload, workload), once && w.WaitsFor(workload):
		return false
	}
	return w.InitContainer == "" ||
		slices.ContainsFunc(pod.InitContainers, func(c corev1.Container) bool {
			return matches(w.InitContainer, c.Name)
		})
}

func matches(pattern, name string) bool {
	ok, _ := path.Match(pattern, name)
	return ok
}

// ownerOf returns the name of the workload that a chart wrote for the pod.
func ownerOf(pod *corev1.Pod) string {
	if len(pod.OwnerReferences) == 0 {
		return pod.Name
	}
	return strings.TrimSuffix(pod.OwnerReferences[0].Name, "-"+pod.Labels["pod-template-hash"])
}

// describeOwner returns that workload as KIND/NAME.
func describeOwner(pod *corev1.Pod) string {
	if len(pod.OwnerReferences) == 0 {
		return "Pod/" + pod.Name
	}
	return strings.Replace(pod.OwnerReferences[0].Kind, "ReplicaSet", "Deployment", 1) + "/" + ownerOf(pod)
}

// Outcome is how the pods of a Job end.
type Outcome string

// The outcomes. A pod that hangs goes on until it is deleted or its Job gets another outcome.
const (
	Succeed Outcome = "succeed"
	Fail    Outcome = "fail"
	Hang    Outcome = "hang"
)

// Configure sets a namespace's behaviour, and forgets the runs and outcomes of its earlier use.
func (k *Kubelet) Configure(namespace string, behaviour Behaviour) {
	k.mu.Lock()
	defer k.mu.Unlock()
	k.behaviours[namespace] = behaviour
	k.runs = slices.DeleteFunc(k.runs, func(r *Run) bool { return r.Workload.Namespace == namespace })
	for job := range k.outcomes {
		if job.Namespace == namespace {
			delete(k.outcomes, job)
		}
	}
}

// SetBehaviour changes a namespace's behaviour, for a new version of its release.
func (k *Kubelet) SetBehaviour(namespace string, behaviour Behaviour) {
	k.locked(func() { k.behaviours[namespace] = behaviour })
}

// SetOutcome decides how the pods of a Job, or a bare Pod, end from now on. The name is the one in the cluster.
func (k *Kubelet) SetOutcome(namespace, job string, outcome Outcome) {
	k.mu.Lock()
	defer k.mu.Unlock()
	k.outcomes[types.NamespacedName{Namespace: namespace, Name: job}] = outcome
}

func (k *Kubelet) outcome(pod *corev1.Pod) Outcome {
	k.mu.Lock()
	defer k.mu.Unlock()
	if outcome, ok := k.outcomes[types.NamespacedName{Namespace: pod.Namespace, Name: ownerOf(pod)}]; ok {
		return outcome
	}
	return Succeed
}

func (k *Kubelet) behaviour(namespace string) Behaviour {
	k.mu.Lock()
	defer k.mu.Unlock()
	return k.behaviours[namespace]
}
