package release

import (
	"slices"
	"strconv"
	"strings"

	"github.com/rehook/rehook/internal/yaml"
)

// filledIn lists, by kind, the fields that the cluster fills in when they are empty. Most have a default that is the
// same everywhere and that an engine knows. These are allocated, or come from an admission plugin.
var filledIn = map[string][]string{
	"Service":               {"spec.clusterIP", "spec.clusterIPs", "spec.ipFamilies", "spec.ipFamilyPolicy"},
	"PersistentVolumeClaim": {"spec.volumeName"},
	"StatefulSet":           {"spec.volumeClaimTemplates.*.spec.volumeMode"},
	"Namespace":             {"spec.finalizers"},
	"APIService":            {"spec.insecureSkipTLSVerify"},
	"Job":                   {"spec.selector", "spec.template.metadata.labels"},
	"Pod": {
		"spec.tolerations", "spec.volumes", "spec.serviceAccountName", "spec.nodeName",
		"spec.containers.*.volumeMounts", "spec.initContainers.*.volumeMounts",
	},
}

// filledInIfNull lists those in which an empty value has a meaning of its own.
var filledInIfNull = map[string][]string{
	"PersistentVolumeClaim": {"spec.storageClassName"},
	"Ingress":               {"spec.ingressClassName"},
	"Job":                   {"spec.completions", "spec.parallelism"},
	"Pod":                   {"spec.priority", "spec.preemptionPolicy"},
}

// Unstored returns the empty fields that the API server does not store as they are rendered: it drops them, fills them
// in or spells them otherwise. Writing each as it is stored does not change the object that Helm would create.
func (r *Release) Unstored(o *Object) []Field {
	switch {
	case o.IsCRD():
		return slices.Concat(o.unstoredMetadata(), o.unstoredInCRD())
	case o.IsCustom():
		return slices.Concat(o.unstoredMetadata(), r.PrunedNulls(o))
	}
	fields := o.filledIn()
	switch o.Kind {
	case "APIService":
		fields = append(fields, o.unstoredMetadata()...)
	case "Service":
		if kind := yaml.Text(o.Get("spec", "type")); kind == "NodePort" || kind == "LoadBalancer" {
			fields = append(fields, only(o.Find("spec.ports.*.nodePort", "spec.healthCheckNodePort"), Field.IsEmpty)...)
		}
	case "StatefulSet":
		for _, f := range o.Find("spec.volumeClaimTemplates.*.apiVersion") {
			if f.Stored = yaml.String("v1"); yaml.IsScalar(f.Value) && f.Value.Value != "v1" {
				fields = append(fields, f)
			}
		}
	}
	return append(fields, o.nullEntries()...)
}

func (o *Object) filledIn() []Field {
	return slices.Concat(
		only(o.Find(filledIn[o.Kind]...), Field.IsEmpty), only(o.Find(filledInIfNull[o.Kind]...), isNull))
}

// unstoredMetadata is for the kinds of which an engine has no Go type, and so cannot tell empty from absent.
func (o *Object) unstoredMetadata() []Field {
	return only(o.Find("metadata.labels", "metadata.finalizers", "metadata.ownerReferences"), isZero)
}

// nullEntries returns the nulls in maps of texts or quantities, which Helm creates as zero and an apply leaves out.
func (o *Object) nullEntries() []Field {
	texts := o.findInPod("spec.nodeSelector.*")
	if !o.Is("", "Pod") {
		texts = append(texts, o.findInPod("metadata.labels.*", "metadata.annotations.*")...)
	}
	if o.IsConfig() && o.MayHaveNull() {
		texts = o.Find("data.*", "stringData.*", "binaryData.*")
	}
	quantities := o.findInPod("spec.containers.*.resources.*.*", "spec.initContainers.*.resources.*.*")
	var fields []Field
	for stored, found := range [][]Field{texts, quantities} {
		for _, f := range only(found, isNull) {
			f.Stored = yaml.String([]string{"", "0"}[stored])
			fields = append(fields, f)
		}
	}
	return fields
}

// omittedInCRD holds the keys of a CRD, and of its schema, that are not stored if their value is zero.
var omittedInCRD = func() map[string]bool {
	keys := map[string]bool{}
	for key := range strings.FieldsSeq(`shortNames categories singular listKind deprecated additionalPrinterColumns
		selectableFields priority description title format pattern type properties required enum allOf anyOf oneOf
		nullable uniqueItems exclusiveMinimum exclusiveMaximum x-kubernetes-int-or-string x-kubernetes-embedded-resource
		x-kubernetes-list-map-keys x-kubernetes-validations message messageExpression fieldPath`) {
		keys[key] = true
	}
	return keys
}()

func (o *Object) unstoredInCRD() []Field {
	if !o.MayHaveZero(omittedInCRD) {
		return nil
	}
	var fields []Field
	// A schema has thousands of fields, so their paths share one array until one is found.
	var visit func(parent *yaml.Node, path []string)
	visit = func(parent *yaml.Node, path []string) {
		for i, item := range yaml.Items(parent) {
			visit(item, append(path, strconv.Itoa(i)))
		}
		for key, value := range yaml.Fields(parent) {
			switch {
			case omittedInCRD[key] && yaml.IsZero(value):
				fields = append(fields, Field{Path: append(slices.Clone(path), key), Value: value, parent: parent})
			case key == "properties":
				// Its keys are the author's own words.
				for name, property := range yaml.Fields(value) {
					visit(property, append(path, key, name))
				}
			case key != "default" && key != "example" && key != "enum":
				visit(value, append(path, key))
			}
		}
	}
	visit(o.Get("spec"), append(make([]string, 0, 64), "spec"))
	return fields
}

// typedGroups are much-used APIs in which no field may be null, for a release that lacks their CRDs.
var typedGroups = []string{"monitoring.coreos.com", groupCerts, "gateway.networking.k8s.io", "keda.sh"}

// PrunedNulls returns the nulls in a custom resource that its schema does not allow. The API server drops them from
// what Helm creates, and refuses them in a server-side apply. Without the schema, a null may have a meaning.
func (r *Release) PrunedNulls(o *Object) []Field {
	isTyped := slices.Contains(typedGroups, o.Group)
	if !o.IsCustom() || !isTyped && len(r.crds[o.Group]) == 0 || !o.MayHaveNull() {
		return nil
	}
	return only(o.Scalars(), func(f Field) bool {
		if !isNull(f) || f.Path[0] == "metadata" {
			return false
		}
		if crd := r.Definition(o); crd != nil {
			schema := schemaAt(crd, o, f.Path)
			return schema != nil && !yaml.True(schema, "nullable")
		}
		return isTyped
	})
}

// schemaAt returns the schema of a resource's field, or nil if its CRD does not describe it.
func schemaAt(crd, resource *Object, path []string) *yaml.Node {
	var schema *yaml.Node
	for _, version := range yaml.Items(crd.Get("spec", "versions")) {
		if resource.Group+"/"+yaml.Text(version, "name") == resource.origin.APIVersion {
			schema = yaml.Get(version, "schema", "openAPIV3Schema")
		}
	}
	for _, step := range path {
		parent := schema
		schema = yaml.Get(parent, "properties", step)
		for _, key := range []string{"items", "additionalProperties"} {
			if other := yaml.Get(parent, key); schema == nil && yaml.IsMap(other) {
				schema = other
			}
		}
	}
	return schema
}

// ClaimTemplateDefaults returns what the API server adds to a StatefulSet's claim templates: their type and, with all,
// the rest. That is for Kubernetes 1.34 and later, which store no creationTimestamp there.
func (o *Object) ClaimTemplateDefaults(all bool) []Field {
	if !o.Is("apps", "StatefulSet") {
		return nil
	}
	var fields []Field
	for _, template := range o.Find("spec.volumeClaimTemplates.*") {
		fill := func(stored *yaml.Node, path ...string) {
			parent := yaml.Get(template.Value, path[:len(path)-1]...)
			if yaml.IsMap(parent) && (Field{Value: yaml.Get(template.Value, path...)}).IsEmpty() {
				fields = append(fields, Field{Path: slices.Concat(template.Path, path), Stored: stored, parent: parent})
			}
		}
		fill(yaml.String("v1"), "apiVersion")
		fill(yaml.String("PersistentVolumeClaim"), "kind")
		if all {
			fill(yaml.String("Filesystem"), "spec", "volumeMode")
			fill(yaml.Map("phase", "Pending"), "status")
		}
	}
	if all {
		fields = append(fields, o.Find("spec.volumeClaimTemplates.*.metadata.creationTimestamp")...)
	}
	return fields
}

// RefusedOrReset returns those unstored fields that harm a server-side apply too: the pruned nulls, and what the
// cluster has filled in and the next apply would try to clear.
func (r *Release) RefusedOrReset(o *Object) []Field {
	switch {
	case o.IsCustom():
		return r.PrunedNulls(o)
	case o.IsClaim(), o.IsIngress(), o.IsRunnable():
		return o.filledIn()
	}
	return nil
}

// ShowsInDiff is false for a null of a custom resource outside any list, which a merge patch takes for absent.
func (f Field) ShowsInDiff(o *Object) bool {
	return !o.IsCustom() || !isNull(f) || slices.ContainsFunc(f.Path, func(step string) bool {
		_, err := strconv.Atoi(step)
		return err == nil
	})
}
