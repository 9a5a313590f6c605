package kubelet

import (
	"context"
	"fmt"
	"regexp"

	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
)

// environment resolves a container's variables as a kubelet does. An error means that it cannot start yet.
func (w *podWorker) environment(ctx context.Context, container corev1.Container) (map[string]string, error) {
	env := map[string]string{}
	for _, from := range container.EnvFrom {
		var data map[string]string
		var err error
		if ref := from.ConfigMapRef; ref != nil {
			data, err = w.configMap(ctx, ref.Name, ref.Optional)
		} else if ref := from.SecretRef; ref != nil {
			data, err = w.secret(ctx, ref.Name, ref.Optional)
		}
		if err != nil {
			return nil, err
		}
		for key, value := range data {
			env[from.Prefix+key] = value
		}
	}
	for _, variable := range container.Env {
		if variable.ValueFrom == nil {
			env[variable.Name] = expandVariables(variable.Value, env)
			continue
		}
		value, found, err := w.valueFrom(ctx, variable.ValueFrom)
		if err != nil {
			return nil, fmt.Errorf("variable %s: %w", variable.Name, err)
		}
		if found {
			env[variable.Name] = value
		}
	}
	return env, nil
}

func (w *podWorker) valueFrom(ctx context.Context, source *corev1.EnvVarSource) (value string, found bool, err error) {
	var (
		data     map[string]string
		key      string
		optional *bool
	)
	switch {
	case source.ConfigMapKeyRef != nil:
		key, optional = source.ConfigMapKeyRef.Key, source.ConfigMapKeyRef.Optional
		data, err = w.configMap(ctx, source.ConfigMapKeyRef.Name, optional)
	case source.SecretKeyRef != nil:
		key, optional = source.SecretKeyRef.Key, source.SecretKeyRef.Optional
		data, err = w.secret(ctx, source.SecretKeyRef.Name, optional)
	case source.FieldRef != nil:
		key, data = source.FieldRef.FieldPath, podFields(w.pod)
	}
	value, found = data[key]
	if err == nil && !found && !isSet(optional) {
		err = fmt.Errorf("no key %q", key)
	}
	return value, found, err
}

func podFields(pod *corev1.Pod) map[string]string {
	fields := map[string]string{
		"metadata.name":           pod.Name,
		"metadata.namespace":      pod.Namespace,
		"metadata.uid":            string(pod.UID),
		"spec.serviceAccountName": pod.Spec.ServiceAccountName,
	}
	for key, value := range pod.Labels {
		fields["metadata.labels['"+key+"']"] = value
	}
	for key, value := range pod.Annotations {
		fields["metadata.annotations['"+key+"']"] = value
	}
	return fields
}

func (w *podWorker) configMap(ctx context.Context, name string, optional *bool) (map[string]string, error) {
	configMap, err := w.cluster.Client.CoreV1().ConfigMaps(w.pod.Namespace).Get(ctx, name, metav1.GetOptions{})
	if err != nil {
		return nil, unlessOptional(err, optional)
	}
	return configMap.Data, nil
}

func (w *podWorker) secret(ctx context.Context, name string, optional *bool) (map[string]string, error) {
	secret, err := w.cluster.Client.CoreV1().Secrets(w.pod.Namespace).Get(ctx, name, metav1.GetOptions{})
	if err != nil {
		return nil, unlessOptional(err, optional)
	}
	data := map[string]string{}
	for key, value := range secret.Data {
		data[key] = string(value)
	}
	return data, nil
}

func unlessOptional(err error, optional *bool) error {
	if apierrors.IsNotFound(err) && isSet(optional) {
		return nil
	}
	return err
}

func isSet(flag *bool) bool { return flag != nil && *flag }

var variableReference = regexp.MustCompile(`\$\$|\$\([^)]*\)`)

// expandVariables replaces $(NAME) where NAME is set, and $$ with $. Values are not expanded again.
func expandVariables(text string, env map[string]string) string {
	return variableReference.ReplaceAllStringFunc(text, func(reference string) string {
		if reference == "$$" {
			return "$"
		}
		if value, ok := env[reference[2:len(reference)-1]]; ok {
			return value
		}
		return reference
	})
}
