package release

import (
	"cmp"
	"slices"
	"strings"

	"github.com/rehook/rehook/internal/yaml"
)

// DefaultAccount is the ServiceAccount that every namespace has.
const DefaultAccount = "default"

// podPath returns where the kind keeps its pod's metadata and spec.
func (k Key) podPath() ([]string, bool) {
	switch {
	case k.Is("", "Pod"):
		return nil, true
	case k.Is("", "PodTemplate"):
		return []string{"template"}, true
	case k.Is("batch", "CronJob"):
		return []string{"spec", "jobTemplate", "spec", "template"}, true
	case k.IsWorkflow(), k.Is(GroupArgo, "CronWorkflow"):
		return nil, false
	case k.IsJob(), k.IsWorkload():
		return []string{"spec", "template"}, true
	}
	return nil, false
}

// PodTemplate returns the node that holds the pod's metadata and spec, or nil.
func (o *Object) PodTemplate() *yaml.Node {
	if path, ok := o.podPath(); ok {
		return o.Get(path...)
	}
	return nil
}

// PodSpec returns the pod's spec, or nil. A Workflow's spec has the same fields for references.
func (o *Object) PodSpec() *yaml.Node {
	switch {
	case o.Is(GroupArgo, "Workflow", "WorkflowTemplate"):
		return o.Get("spec")
	case o.Is(GroupArgo, "CronWorkflow"):
		return o.Get("spec", "workflowSpec")
	}
	return yaml.Get(o.PodTemplate(), "spec")
}

// Account returns the ServiceAccount that the object's pods run as.
func (o *Object) Account() (Key, bool) {
	spec := o.PodSpec()
	name := cmp.Or(yaml.Text(spec, "serviceAccountName"), yaml.Text(spec, "serviceAccount"), DefaultAccount)
	return Key{Kind: "ServiceAccount", Namespace: o.Namespace, Name: name}, spec != nil
}

// InitContainers returns the pod's init containers.
func (o *Object) InitContainers() []*yaml.Node { return yaml.Items(o.PodSpec(), "initContainers") }

// Containers returns all containers of the object's pods.
func (o *Object) Containers() []*yaml.Node {
	all := containers(o.PodSpec())
	for _, template := range yaml.Items(o.PodSpec(), "templates") {
		all = append(all, containers(template)...)
	}
	return all
}

// StartsPods reports whether applying the object is certain to start a pod.
func (o *Object) StartsPods() bool {
	if o.PodSpec() == nil || !o.IsRunnable() && !o.IsWorkload() || strings.HasPrefix(o.Kind, "Cron") {
		return false
	}
	for _, field := range []string{"replicas", "parallelism"} {
		if count, set := yaml.Number(o.Get("spec", field)); set && count == 0 {
			return false
		}
	}
	return !yaml.True(o.Get("spec", "suspend"))
}

// Script returns what a container is told: its command, arguments and literal environment.
func Script(container *yaml.Node) string {
	words := slices.Concat(yaml.Texts(container, "command"), yaml.Texts(container, "args"))
	for _, variable := range yaml.Items(container, "env") {
		words = append(words, yaml.Text(variable, "value"))
	}
	return strings.Join(words, " ")
}

// containers serves a pod's spec and a Workflow's template.
func containers(spec *yaml.Node) []*yaml.Node {
	all := slices.Concat(yaml.Items(spec, "initContainers"), yaml.Items(spec, "containers"),
		yaml.Items(spec, "ephemeralContainers"),
		yaml.Items(spec, "sidecars"), yaml.Items(spec, "containerSet", "containers"))
	for _, field := range []string{"container", "script"} {
		if container := yaml.Get(spec, field); container != nil {
			all = append(all, container)
		}
	}
	return all
}

func (in *refReader) pod(spec *yaml.Node) {
	if yaml.Text(spec, "serviceAccountName") == "" && yaml.Text(spec, "serviceAccount") == "" {
		in.refs = append(in.refs, Ref{Target: in.key("", "ServiceAccount", DefaultAccount), Relation: Requires})
	}
	in.podFields(spec)
	for _, template := range yaml.Items(spec, "templates") {
		in.podFields(template)
		for _, group := range yaml.Items(template, "steps") {
			for _, step := range yaml.Items(group) {
				in.workflowTemplate(yaml.Get(step, "templateRef"))
			}
		}
		for _, task := range yaml.Items(template, "dag", "tasks") {
			in.workflowTemplate(yaml.Get(task, "templateRef"))
		}
	}
	in.workflowTemplate(yaml.Get(spec, "workflowTemplateRef"))
}

func (in *refReader) workflowTemplate(ref *yaml.Node) {
	kind := "WorkflowTemplate"
	if yaml.True(ref, "clusterScope") {
		kind = "ClusterWorkflowTemplate"
	}
	in.add(Requires, GroupArgo, kind, yaml.Get(ref, "name"))
}

func (in *refReader) podFields(spec *yaml.Node) {
	in.add(Requires, "", "ServiceAccount", yaml.Get(spec, "serviceAccountName"))
	in.add(Requires, "", "ServiceAccount", yaml.Get(spec, "serviceAccount"))
	in.add(Requires, groupPriority, "PriorityClass", yaml.Get(spec, "priorityClassName"))
	in.add(Requires, groupPriority, "PriorityClass", yaml.Get(spec, "podPriorityClassName"))
	in.add(Requires, "node.k8s.io", "RuntimeClass", yaml.Get(spec, "runtimeClassName"))
	in.each(Requires, "Secret", yaml.Get(spec, "imagePullSecrets"))
	for _, claim := range yaml.Items(spec, "resourceClaims") {
		in.add(Requires, "resource.k8s.io", "ResourceClaim", yaml.Get(claim, "resourceClaimName"))
		in.add(Requires, "resource.k8s.io", "ResourceClaimTemplate", yaml.Get(claim, "resourceClaimTemplateName"))
	}
	for _, container := range containers(spec) {
		for _, variable := range yaml.Items(container, "env") {
			in.source("Secret", yaml.Get(variable, "valueFrom", "secretKeyRef"), "name")
			in.source("ConfigMap", yaml.Get(variable, "valueFrom", "configMapKeyRef"), "name")
		}
		for _, source := range yaml.Items(container, "envFrom") {
			in.source("Secret", yaml.Get(source, "secretRef"), "name")
			in.source("ConfigMap", yaml.Get(source, "configMapRef"), "name")
		}
	}
	for _, volume := range yaml.Items(spec, "volumes") {
		in.volume(volume)
	}
}

func (in *refReader) volume(volume *yaml.Node) {
	in.source("Secret", yaml.Get(volume, "secret"), "secretName")
	in.source("ConfigMap", yaml.Get(volume, "configMap"), "name")
	in.source("PersistentVolumeClaim", yaml.Get(volume, "persistentVolumeClaim"), "claimName")
	in.source("Secret", yaml.Get(volume, "azureFile"), "secretName")
	in.source("Secret", yaml.Get(volume, "csi", "nodePublishSecretRef"), "name")
	in.add(Requires, "secrets-store.csi.x-k8s.io", "SecretProviderClass",
		yaml.Get(volume, "csi", "volumeAttributes", "secretProviderClass"))
	in.claim(yaml.Get(volume, "ephemeral", "volumeClaimTemplate", "spec"))
	for _, source := range yaml.Items(volume, "projected", "sources") {
		in.source("Secret", yaml.Get(source, "secret"), "name")
		in.source("ConfigMap", yaml.Get(source, "configMap"), "name")
	}
	// The drivers built into Kubernetes (rbd, cephfs, iscsi and more) share this field.
	for _, driver := range yaml.Fields(volume) {
		in.source("Secret", yaml.Get(driver, "secretRef"), "name")
	}
}

func (in *refReader) source(kind string, source *yaml.Node, nameField string) {
	relation := Requires
	if yaml.True(source, "optional") {
		relation = MayUse
	}
	in.add(relation, "", kind, yaml.Get(source, nameField))
}

// RemovePriorityClass lets the object's pods run at the default priority.
func (r *Release) RemovePriorityClass(o *Object) {
	o.Edit()
	yaml.Delete(o.PodSpec(), "priorityClassName")
	r.Refresh(o)
}
