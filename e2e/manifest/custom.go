package manifest

import (
	"fmt"
	"slices"
	"strings"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/client-go/kubernetes/scheme"
)

// CustomKind is a kind of custom resource that goes to the cluster.
type CustomKind struct {
	schema.GroupVersionKind
	// DefinedBy names the release's own CRD for it, if it has one.
	DefinedBy string
}

// IsCustom reports whether the kind is not one of Kubernetes' own.
func (id ID) IsCustom() bool {
	return !scheme.Scheme.IsGroupRegistered(id.Group) && id.Group != "apiextensions.k8s.io" &&
		id.Group != "apiregistration.k8s.io"
}

// CustomKinds returns the kinds of the custom resources that are hooks, or that Helm is told to keep.
// Argo's own kinds are left out: they mean nothing without their controllers.
func (r Release) CustomKinds() []CustomKind {
	var kinds []CustomKind
	all := r.All()
	for _, object := range all {
		special := object.IsHelmHook() || object.Annotations["helm.sh/resource-policy"] != ""
		if !special || !object.ID.IsCustom() || object.ID.Group == "argoproj.io" {
			continue
		}
		kind := CustomKind{GroupVersionKind: object.kind()}
		if i := slices.IndexFunc(all, func(o Object) bool { return o.defines(object.ID) }); i >= 0 {
			kind.DefinedBy = all[i].ID.Name
		}
		if !slices.Contains(kinds, kind) {
			kinds = append(kinds, kind)
		}
	}
	return kinds
}

func (o Object) defines(resource ID) bool {
	if o.ID.Kind != crdKind || !strings.HasSuffix(o.ID.Name, "."+resource.Group) {
		return false
	}
	var crd struct {
		metav1.ObjectMeta `json:"metadata"`
		Spec              struct{ Names struct{ Kind string } } `json:"spec"`
	}
	return o.Decode(&crd) == nil && crd.Spec.Names.Kind == resource.Kind
}

// OpenCRD returns a namespaced CRD for the kind, which takes any field.
func (k CustomKind) OpenCRD() string {
	plural := strings.ToLower(k.Kind) + "s"
	crd := fmt.Sprintf(`apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata: {name: %s.%s, annotations: {api-approved.kubernetes.io: unapproved}}
`, plural, k.Group)
	return crd + "spec:\n  " + strings.ReplaceAll(fmt.Sprintf(modernCRDSpec, k.Group, "Namespaced", k.Kind, plural,
		k.Version), "\n", "\n  ") + "\n"
}
