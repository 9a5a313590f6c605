package manifest

import (
	"fmt"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/client-go/kubernetes/scheme"
)

const crdKind = "CustomResourceDefinition"

// Served returns the part of stream, a render of the release before or after rehook, that goes to the cluster.
//
// It leaves out what nothing in the test bed would serve. Of the CRDs that an engine
// cannot tell apart it keeps the first, since each one makes Argo CD reload the whole API schema.
func (r Release) Served(stream Stream) Stream {
	var surplus []ID
	seen := map[string]bool{}
	for _, object := range r.Objects {
		if object.ID.Kind != crdKind || r.AllCRDs {
			continue
		}
		treatment := object.treatment()
		if seen[treatment] {
			surplus = append(surplus, object.ID)
		}
		seen[treatment] = true
	}
	return stream.Without(func(o Object) bool { return !o.servable() || slices.Contains(surplus, o.ID) })
}

// treatment is all that decides when Helm or Argo CD applies or deletes an object of a given kind.
func (o Object) treatment() string {
	var directives []string
	for key, value := range o.Annotations {
		if strings.HasPrefix(key, "helm.sh/") || strings.HasPrefix(key, "argocd.argoproj.io/") {
			directives = append(directives, key+"="+value)
		}
	}
	slices.Sort(directives)
	return fmt.Sprint(o.InCRDFolder(), directives)
}

func (o Object) servable() bool {
	kind := schema.FromAPIVersionAndKind(o.APIVersion, o.ID.Kind)
	switch {
	case strings.Contains(kind.Version, "alpha"), strings.Contains(kind.Version, "beta"), kind.Group == "autoscaling":
		return false
	case kind.Kind == crdKind:
		return true
	}
	return scheme.Scheme.Recognizes(kind)
}
