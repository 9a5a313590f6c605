package manifest

import (
	"cmp"
	"slices"
	"strings"
)

// ID is an object's identity in a cluster.
type ID struct {
	Group     string `json:"group,omitempty"`
	Kind      string `json:"kind"`
	Namespace string `json:"namespace,omitempty"`
	Name      string `json:"name"`
}

var clusterScoped = []string{
	"APIService", "CSIDriver", "ClusterRole", "ClusterRoleBinding", "CustomResourceDefinition",
	"IngressClass", "MutatingAdmissionPolicy", "MutatingAdmissionPolicyBinding", "MutatingWebhookConfiguration",
	"Namespace", "Node", "PersistentVolume", "PriorityClass", "RuntimeClass", "StorageClass",
	"ValidatingAdmissionPolicy", "ValidatingAdmissionPolicyBinding", "ValidatingWebhookConfiguration",
	"VolumeAttributesClass",
}

// NewID returns the identity that an object has once it is applied to the namespace fallback.
func NewID(apiVersion, kind, namespace, name, fallback string) ID {
	id := ID{Kind: kind, Name: name}
	if group, _, ok := strings.Cut(apiVersion, "/"); ok {
		id.Group = group
	}
	if !slices.Contains(clusterScoped, kind) {
		id.Namespace = cmp.Or(namespace, fallback)
	}
	return id
}

// Named returns the identity of an object of the same kind and namespace.
func (id ID) Named(name string) ID {
	id.Name = name
	return id
}

func (id ID) String() string { return id.Kind + "/" + id.Name }
