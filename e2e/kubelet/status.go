package kubelet

import (
	"context"
	"encoding/json"
	"time"

	corev1 "k8s.io/api/core/v1"
	networkingv1 "k8s.io/api/networking/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"
)

// The Job controller counts its back-off from a failed container's end, so an end
// in the past lets a failing Job use up its retries in seconds.
const backdating = 15 * time.Minute

// addressPatch gives a Service or an Ingress an address that nothing will call.
var addressPatch = []byte(`{"status":{"loadBalancer":{"ingress":[{"hostname":"stand-in.invalid"}]}}}`)

func (w *podWorker) setPhase(ctx context.Context, phase corev1.PodPhase) {
	var patch struct {
		// The UID keeps the patch off a later pod of the same name.
		Metadata struct {
			UID types.UID `json:"uid"`
		} `json:"metadata"`
		Status corev1.PodStatus `json:"status"`
	}
	patch.Metadata.UID, patch.Status = w.pod.UID, podStatus(w.pod, phase, w.failedContainer)
	data, err := json.Marshal(patch)
	if err != nil {
		panic(err)
	}
	persist(ctx, func() error {
		_, err := w.cluster.Client.CoreV1().Pods(w.pod.Namespace).Patch(ctx, w.pod.Name, types.MergePatchType, data,
			metav1.PatchOptions{}, "status")
		return err
	})
}

func podStatus(pod *corev1.Pod, phase corev1.PodPhase, failedContainer string) corev1.PodStatus {
	now := metav1.Now()
	ready := corev1.ConditionFalse
	if phase == corev1.PodRunning {
		ready = corev1.ConditionTrue
	}
	// Dated back, so that minReadySeconds does not hold up a rollout.
	since := metav1.NewTime(now.Add(-backdating))
	status := corev1.PodStatus{Phase: phase, StartTime: &now, Conditions: []corev1.PodCondition{
		{Type: corev1.PodReady, Status: ready, LastTransitionTime: since},
	}}
	failures := func(containers []corev1.Container, all bool) []corev1.ContainerStatus {
		var statuses []corev1.ContainerStatus
		for _, container := range containers {
			if all || container.Name == failedContainer {
				statuses = append(statuses, corev1.ContainerStatus{
					Name: container.Name, Image: container.Image,
					State: corev1.ContainerState{
						Terminated: &corev1.ContainerStateTerminated{ExitCode: 1, Reason: "Error", FinishedAt: since},
					},
				})
			}
		}
		return statuses
	}
	if phase == corev1.PodFailed {
		status.InitContainerStatuses = failures(pod.Spec.InitContainers, false)
		status.ContainerStatuses = failures(pod.Spec.Containers, failedContainer == "")
	}
	return status
}

// persist repeats a write until it is done or its object is gone or replaced.
func persist(ctx context.Context, write func() error) {
	for {
		err := write()
		if err == nil || apierrors.IsNotFound(err) || apierrors.IsInvalid(err) || apierrors.IsConflict(err) ||
			!sleep(ctx, time.Second) {
			return
		}
	}
}

func (k *Kubelet) claimChanged(ctx context.Context, claim *corev1.PersistentVolumeClaim) {
	if k.behaviour(claim.Namespace).ImmediateClaims {
		k.bind(ctx, claim)
	}
}

func (k *Kubelet) bind(ctx context.Context, claim *corev1.PersistentVolumeClaim) bool {
	if claim.Status.Phase == corev1.ClaimBound {
		return true
	}
	_, err := k.cluster.Client.CoreV1().PersistentVolumeClaims(claim.Namespace).Patch(ctx, claim.Name,
		types.MergePatchType, []byte(`{"status":{"phase":"Bound"}}`), metav1.PatchOptions{}, "status")
	return err == nil
}

func (k *Kubelet) addressService(ctx context.Context, service *corev1.Service) {
	if service.Spec.Type != corev1.ServiceTypeLoadBalancer || len(service.Status.LoadBalancer.Ingress) > 0 {
		return
	}
	persist(ctx, func() error {
		_, err := k.cluster.Client.CoreV1().Services(service.Namespace).Patch(ctx, service.Name, types.MergePatchType,
			addressPatch, metav1.PatchOptions{}, "status")
		return err
	})
}

func (k *Kubelet) addressIngress(ctx context.Context, ingress *networkingv1.Ingress) {
	if len(ingress.Status.LoadBalancer.Ingress) > 0 || k.behaviour(ingress.Namespace).NoIngressAddress {
		return
	}
	persist(ctx, func() error {
		_, err := k.cluster.Client.NetworkingV1().Ingresses(ingress.Namespace).Patch(ctx, ingress.Name,
			types.MergePatchType, addressPatch, metav1.PatchOptions{}, "status")
		return err
	})
}
