package manifest

import (
	"cmp"
	"fmt"
	"strings"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/kustomize/kyaml/yaml"
)

const modernCRDSpec = `group: %q
scope: %q
names: {kind: %q, plural: %q}
versions:
- name: %q
  served: true
  storage: true
  schema:
    openAPIV3Schema: {type: object, x-kubernetes-preserve-unknown-fields: true}
`

// modernCRD turns a v1beta1 CRD, which Kubernetes no longer serves, into a v1 CRD with an open schema.
// Leaving it out would hide what engines do to CRDs that are hooks, which mostly old charts have.
func modernCRD(o Object) (Object, error) {
	if o.ID.Kind != crdKind || o.APIVersion != "apiextensions.k8s.io/v1beta1" {
		return o, nil
	}
	var old struct {
		metav1.ObjectMeta `json:"metadata"`
		Spec              struct {
			Group, Scope, Version string
			Names                 struct{ Kind, Plural string }
		} `json:"spec"`
	}
	if err := o.Decode(&old); err != nil {
		return o, err
	}
	spec := yaml.MustParse(fmt.Sprintf(modernCRDSpec, old.Spec.Group, cmp.Or(old.Spec.Scope, "Namespaced"),
		old.Spec.Names.Kind, old.Spec.Names.Plural, cmp.Or(old.Spec.Version, "v1")))
	o.APIVersion = "apiextensions.k8s.io/v1"
	edits := []yaml.Filter{
		yaml.Tee(yaml.SetField("apiVersion", yaml.NewStringRNode(o.APIVersion))),
		yaml.Tee(yaml.SetField("spec", spec)),
		yaml.Tee(yaml.Clear("status")),
	}
	if strings.HasSuffix(old.Spec.Group, ".k8s.io") || strings.HasSuffix(old.Spec.Group, ".kubernetes.io") {
		edits = append(edits, yaml.SetAnnotation("api-approved.kubernetes.io", "unapproved"))
	}
	return o.Edit(edits...)
}
