package manifest

import (
	"fmt"
	"slices"
	"strings"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/client-go/kubernetes/scheme"
)

const crdKind = "CustomResourceDefinition"

// Served returns the part of stream, a render of the release before or after rehook, that goes to the cluster.
//
// It leaves out what nothing in the test bed would serve, but for the kinds of [Release.CustomKinds]. Of the
// other CRDs that an engine cannot tell apart it keeps the first, since each makes Argo CD reload the API's schema.
func (r Release) Served(stream Stream) Stream {
	kinds := r.CustomKinds()
	wanted := map[ID]bool{}
	for _, version := range []Stream{r.Objects, r.Earlier} {
		seen := map[string]bool{}
		for _, object := range version {
			if object.ID.Kind == crdKind {
				treatment := object.treatment()
				wanted[object.ID] = wanted[object.ID] || r.AllCRDs || !seen[treatment] ||
					slices.ContainsFunc(kinds, func(k CustomKind) bool { return k.DefinedBy == object.ID.Name })
				seen[treatment] = true
			}
		}
	}
	return stream.Without(func(o Object) bool {
		if keep, isCRD := wanted[o.ID]; isCRD {
			return !keep
		}
		return !o.servable() &&
			!slices.ContainsFunc(kinds, func(k CustomKind) bool { return k.GroupVersionKind == o.kind() })
	})
}

// treatment is all that decides when Helm or Argo CD applies or deletes a CRD.
func (o Object) treatment() string {
	var directives []string
	for key, value := range o.Annotations {
		if strings.HasPrefix(key, "helm.sh/") || strings.HasPrefix(key, "argocd.argoproj.io/") {
			directives = append(directives, key+"="+value)
		}
	}
	slices.Sort(directives)
	var crd struct {
		metav1.ObjectMeta `json:"metadata"`
		Spec              struct {
			PreserveUnknownFields *bool `json:"preserveUnknownFields"`
		} `json:"spec"`
	}
	neverInSync := o.Decode(&crd) == nil && crd.Spec.PreserveUnknownFields != nil
	return fmt.Sprint(o.InCRDFolder(), directives, neverInSync)
}

func (o Object) servable() bool {
	kind := o.kind()
	switch {
	case strings.Contains(kind.Version, "alpha"), strings.Contains(kind.Version, "beta"), kind.Group == "autoscaling":
		return false
	case kind.Kind == crdKind:
		return true
	}
	return scheme.Scheme.Recognizes(kind)
}

func (o Object) kind() schema.GroupVersionKind {
	return schema.FromAPIVersionAndKind(o.APIVersion, o.ID.Kind)
}
