package manifest

import (
	"maps"
	"regexp"
	"slices"
	"strings"

	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/labels"
)

// Call is a Job that names a Service of its release.
type Call struct {
	Job, Service ID
	Selector     map[string]string
	// Workloads are those whose pods are behind the Service.
	Workloads []ID
}

// Calls returns each ordinary Service with a workload behind it that a Job names
// in its commands, its environment or the ConfigMaps and Secrets that it reads.
func (s Stream) Calls() ([]Call, error) {
	services, err := s.services()
	if err != nil {
		return nil, err
	}
	var calls []Call
	for _, job := range s.Without(func(o Object) bool { return o.ID.Kind != "Job" || o.ID.Group != "batch" }) {
		text, err := s.readBy(job)
		if err != nil {
			return nil, err
		}
		for _, call := range services {
			// A host name stands alone, or before its namespace; a part of a path or of a longer name is none.
			host := regexp.MustCompile(`(^|[^\w./-]|//)` + regexp.QuoteMeta(call.Service.Name) + `($|[^\w.-]|\.` +
				regexp.QuoteMeta(call.Service.Namespace) + `\b)`)
			if call.Service.Namespace == job.ID.Namespace && host.MatchString(text) {
				call.Job = job.InputID()
				calls = append(calls, call)
			}
		}
	}
	return calls, nil
}

// IsWorkload reports whether the object is an ordinary Deployment, StatefulSet or DaemonSet.
func (o Object) IsWorkload() bool {
	return o.ID.Group == "apps" && o.podSpecPath() != nil && !o.IsHelmHook()
}

func (s Stream) services() ([]Call, error) {
	var calls []Call
	for _, object := range s.Without(func(o Object) bool {
		return o.ID.Kind != "Service" || o.ID.Group != "" || o.IsHelmHook()
	}) {
		var service corev1.Service
		if err := object.Decode(&service); err != nil {
			return nil, err
		}
		calls = append(calls, Call{Service: object.ID, Selector: service.Spec.Selector})
	}
	for _, object := range s.Without(func(o Object) bool { return !o.IsWorkload() }) {
		// All three kinds hold replicas and template where a ReplicaSet does.
		var workload appsv1.ReplicaSet
		if err := object.Decode(&workload); err != nil {
			return nil, err
		}
		if replicas := workload.Spec.Replicas; replicas != nil && *replicas == 0 {
			continue
		}
		for i, call := range calls {
			if call.Service.Namespace == object.ID.Namespace && len(call.Selector) > 0 &&
				call.Selects(workload.Spec.Template.Labels) {
				calls[i].Workloads = append(calls[i].Workloads, object.ID)
			}
		}
	}
	return slices.DeleteFunc(calls, func(c Call) bool { return len(c.Workloads) == 0 }), nil
}

// Selects reports whether a pod with these labels is behind the Service.
func (c Call) Selects(podLabels map[string]string) bool {
	return labels.SelectorFromValidatedSet(c.Selector).Matches(labels.Set(podLabels))
}

// readBy returns all the text that a Job's containers are given.
func (s Stream) readBy(job Object) (string, error) {
	spec, err := job.PodSpec()
	if err != nil {
		return "", err
	}
	var words []string
	whole := needs{namespace: job.ID.Namespace}
	keys := map[ID][]string{}
	for _, volume := range spec.Volumes {
		whole.addVolume(volume)
	}
	for _, container := range slices.Concat(spec.InitContainers, spec.Containers) {
		words = slices.Concat(words, container.Command, container.Args)
		whole.addEnvironment(corev1.Container{EnvFrom: container.EnvFrom})
		for _, env := range container.Env {
			words = append(words, env.Value)
			if from := env.ValueFrom; from != nil && from.SecretKeyRef != nil {
				id := ID{Kind: "Secret", Namespace: job.ID.Namespace, Name: from.SecretKeyRef.Name}
				keys[id] = append(keys[id], from.SecretKeyRef.Key)
			} else if from != nil && from.ConfigMapKeyRef != nil {
				id := ID{Kind: "ConfigMap", Namespace: job.ID.Namespace, Name: from.ConfigMapKeyRef.Name}
				keys[id] = append(keys[id], from.ConfigMapKeyRef.Key)
			}
		}
	}
	for _, object := range s {
		all := slices.Contains(whole.ids, object.ID)
		if !all && keys[object.ID] == nil {
			continue
		}
		data, err := object.data()
		if err != nil {
			return "", err
		}
		for key, value := range data {
			if all || slices.Contains(keys[object.ID], key) {
				words = append(words, value)
			}
		}
	}
	return strings.Join(words, "\n"), nil
}

func (o Object) data() (map[string]string, error) {
	if o.ID.Kind != "Secret" {
		var configMap corev1.ConfigMap
		err := o.Decode(&configMap)
		return configMap.Data, err
	}
	var secret corev1.Secret
	err := o.Decode(&secret)
	data := map[string]string{}
	for key, value := range secret.Data {
		data[key] = string(value)
	}
	maps.Copy(data, secret.StringData)
	return data, err
}
