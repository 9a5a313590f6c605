package manifest

import (
	"crypto/sha256"
	"fmt"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
)

var templatedKinds = []string{"DaemonSet", "Deployment", "Job", "ReplicaSet", "StatefulSet"}

// podSpecPath returns where the object holds a pod's spec, or nil.
func (o Object) podSpecPath() []string {
	switch {
	case o.ID.Kind == "Pod" && o.ID.Group == "":
		return []string{"spec"}
	case slices.Contains(templatedKinds, o.ID.Kind) && (o.ID.Group == "apps" || o.ID.Group == "batch"):
		return []string{"spec", "template", "spec"}
	}
	return nil
}

// PodSpec returns the spec of the object's pods, or nil if it makes none.
func (o Object) PodSpec() (*corev1.PodSpec, error) {
	switch len(o.podSpecPath()) {
	case 0:
		return nil, nil
	case 1:
		var pod corev1.Pod
		return &pod.Spec, o.Decode(&pod)
	}
	var workload struct {
		metav1.ObjectMeta `json:"metadata"`
		Spec              struct {
			Template corev1.PodTemplateSpec `json:"template"`
		} `json:"spec"`
	}
	return &workload.Spec.Template.Spec, o.Decode(&workload)
}

// Fingerprint tells pods apart by what their containers do, which a renamed copy keeps.
// It ignores white space: cli-utils writes manifests again, and its YAML library adds blank lines to some folded
// scalars.
func Fingerprint(spec *corev1.PodSpec) string {
	sum := sha256.New()
	for _, c := range slices.Concat(spec.InitContainers, spec.Containers) {
		_, _ = fmt.Fprintf(sum, "%q %q\n", c.Image, strings.Fields(strings.Join(slices.Concat(c.Command, c.Args), " ")))
	}
	return fmt.Sprintf("%.8x", sum.Sum(nil))
}

// Needs returns the Secrets, ConfigMaps and claims without which a kubelet would not start the pod.
func Needs(spec *corev1.PodSpec, namespace string) []ID {
	n := needs{namespace: namespace}
	for _, volume := range spec.Volumes {
		n.addVolume(volume)
	}
	for _, container := range slices.Concat(spec.InitContainers, spec.Containers) {
		n.addEnvironment(container)
	}
	return n.ids
}

type needs struct {
	namespace string
	ids       []ID
}

func (n *needs) add(kind, name string, optional *bool) {
	id := ID{Kind: kind, Namespace: n.namespace, Name: name}
	if (optional == nil || !*optional) && !slices.Contains(n.ids, id) {
		n.ids = append(n.ids, id)
	}
}

func (n *needs) addVolume(volume corev1.Volume) {
	switch {
	case volume.Secret != nil:
		n.add("Secret", volume.Secret.SecretName, volume.Secret.Optional)
	case volume.ConfigMap != nil:
		n.add("ConfigMap", volume.ConfigMap.Name, volume.ConfigMap.Optional)
	case volume.PersistentVolumeClaim != nil:
		n.add("PersistentVolumeClaim", volume.PersistentVolumeClaim.ClaimName, nil)
	case volume.Projected != nil:
		for _, source := range volume.Projected.Sources {
			if source.Secret != nil {
				n.add("Secret", source.Secret.Name, source.Secret.Optional)
			}
			// Every cluster has this ConfigMap, from a controller that the test bed leaves off.
			if source.ConfigMap != nil && source.ConfigMap.Name != "kube-root-ca.crt" {
				n.add("ConfigMap", source.ConfigMap.Name, source.ConfigMap.Optional)
			}
		}
	}
}

func (n *needs) addEnvironment(container corev1.Container) {
	for _, from := range container.EnvFrom {
		if from.SecretRef != nil {
			n.add("Secret", from.SecretRef.Name, from.SecretRef.Optional)
		}
		if from.ConfigMapRef != nil {
			n.add("ConfigMap", from.ConfigMapRef.Name, from.ConfigMapRef.Optional)
		}
	}
	for _, env := range container.Env {
		if env.ValueFrom == nil {
			continue
		}
		if ref := env.ValueFrom.SecretKeyRef; ref != nil {
			n.add("Secret", ref.Name, ref.Optional)
		}
		if ref := env.ValueFrom.ConfigMapKeyRef; ref != nil {
			n.add("ConfigMap", ref.Name, ref.Optional)
		}
	}
}
