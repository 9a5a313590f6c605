package argocd

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/rehook/rehook/internal/release"
	"github.com/rehook/rehook/internal/yaml"
)

// HelperOptions is what users add to helpers, mostly for their admission policies. Each fragment is a merge patch.
type HelperOptions struct {
	// Labels and Annotations go on every helper object, and on the Jobs' pods.
	Labels, Annotations yaml.Fragment
	// Resources and ContainerPatch go into each container, and Patch into each Job.
	Resources, ContainerPatch, Patch yaml.Fragment
	// OpenShift leaves the user ID to the cluster, which refuses a fixed one.
	OpenShift bool
}

// HelperCustom is Options, checked and parsed. The zero value changes nothing.
type HelperCustom struct {
	metadata, container, job *yaml.Node
	assignedUser             bool
}

// Parse refuses what would keep a helper from doing its work. An error names the option.
func (o HelperOptions) Parse() (HelperCustom, error) {
	c := HelperCustom{metadata: yaml.Map(), container: yaml.Map(), job: yaml.Map(), assignedUser: o.OpenShift}
	for _, part := range []struct {
		option   string
		fragment yaml.Fragment
		into     *yaml.Node
		key      string
		check    func(*yaml.Node) error
	}{
		{"helperLabels", o.Labels, c.metadata, "labels", checkMetadata},
		{"helperAnnotations", o.Annotations, c.metadata, "annotations", checkMetadata},
		{"helperContainerPatch", o.ContainerPatch, c.container, "", checkContainer},
		{"helperResources", o.Resources, c.container, "resources", checkResources},
		{"helperPatch", o.Patch, c.job, "", checkJob},
	} {
		given, err := part.fragment.Parse()
		if given != nil && err == nil {
			if part.key != "" {
				given = with(yaml.Map(), part.key, given)
			}
			err = part.check(given)
		}
		if err != nil {
			return HelperCustom{}, fmt.Errorf("option %s: %w", part.option, err)
		}
		for key, value := range yaml.Fields(given) {
			yaml.Set(part.into, key, value)
		}
	}
	return c, nil
}

// Apply changes a helper object.
func (c HelperCustom) Apply(root *yaml.Node) {
	yaml.Merge(yaml.Get(root, "metadata"), c.metadata)
	if yaml.Text(root, "kind") != "Job" {
		return
	}
	template := yaml.Get(root, "spec", "template")
	yaml.Merge(yaml.Ensure(template, "metadata"), c.metadata)
	pod := yaml.Get(template, "spec")
	if c.assignedUser {
		yaml.Delete(yaml.Ensure(pod, "securityContext"), "runAsUser")
	}
	for _, container := range slices.Concat(yaml.Items(pod, "initContainers"), yaml.Items(pod, "containers")) {
		c.applyToContainer(container)
	}
	yaml.Merge(root, c.job)
}

// applyToContainer keeps the helper's own variable, where the patch replaces the list.
func (c HelperCustom) applyToContainer(container *yaml.Node) {
	isOwn := func(variable *yaml.Node) bool { return yaml.Text(variable, "name") == answerVariable }
	before := yaml.Items(container, "env")
	yaml.Merge(container, c.container)
	if i := slices.IndexFunc(before, isOwn); i >= 0 {
		others := slices.DeleteFunc(slices.Clone(yaml.Items(container, "env")), isOwn)
		yaml.Set(container, "env", yaml.List(append(others, before[i])...))
	}
}

// checkMetadata also makes each value text, as Kubernetes wants it.
func checkMetadata(metadata *yaml.Node) error {
	for _, field := range []string{"labels", "annotations"} {
		for key, value := range yaml.Fields(metadata, field) {
			switch {
			case !release.IsQualifiedName(key):
				return fmt.Errorf("%q is not valid as a key of %s", key, field)
			case isOwnKey(key):
				return fmt.Errorf("rehook sets %s itself", key)
			case yaml.IsNull(value):
			case !yaml.IsScalar(value) || field == "labels" && !release.IsLabelValue(value.Value):
				return fmt.Errorf("the value of %s is not valid in %s", key, field)
			default:
				*value = *yaml.String(value.Value)
			}
		}
	}
	return refuse(metadata, "", "name", "generateName", "namespace")
}

func isOwnKey(key string) bool {
	return key == release.ManagedByLabel ||
		slices.ContainsFunc([]string{"rehook/", "helm.sh/hook", "argocd.argoproj.io/"},
			func(prefix string) bool { return strings.HasPrefix(key, prefix) })
}

func checkContainer(container *yaml.Node) error {
	return refuse(container, "", "name", "command", "args", "envFrom")
}

func checkResources(container *yaml.Node) error {
	return onlyMaps(yaml.Get(container, "resources"), "requests", "limits")
}

func checkJob(job *yaml.Node) error {
	template := yaml.Get(job, "spec", "template")
	for _, path := range [][]string{
		{"metadata", "labels"}, {"metadata", "annotations"}, {"spec", "template"}, {"spec", "template", "spec"},
	} {
		if n := yaml.Get(job, path...); n != nil && !yaml.IsMap(n) {
			return fmt.Errorf("%s must be a map", strings.Join(path, "."))
		}
	}
	return cmp.Or(
		onlyMaps(job, "metadata", "spec"), checkMetadata(yaml.Get(job, "metadata")),
		checkMetadata(yaml.Get(template, "metadata")),
		refuse(yaml.Get(template, "spec"), "; helperContainerPatch changes each container", "containers",
			"initContainers"),
		refuse(yaml.Get(template, "spec"), "", "serviceAccountName"),
		refuse(yaml.Get(job, "spec"), "; a Job that vanishes can hang a sync", release.TTLField),
	)
}

func onlyMaps(m *yaml.Node, keys ...string) error {
	for key, value := range yaml.Fields(m) {
		if !slices.Contains(keys, key) || !yaml.IsMap(value) {
			return fmt.Errorf("%s: it takes only the maps %s", key, strings.Join(keys, " and "))
		}
	}
	return nil
}

func refuse(m *yaml.Node, hint string, keys ...string) error {
	for _, key := range keys {
		if yaml.Get(m, key) != nil {
			return fmt.Errorf("a helper's %s cannot be changed%s", key, hint)
		}
	}
	return nil
}
