package common

import (
	"github.com/rehook/rehook/internal/release"
	"github.com/rehook/rehook/internal/yaml"
)

// RemoveServerFields returns the fields that had a value. Generators leave empty ones everywhere.
func RemoveServerFields(o *object) []string {
	var removed []string
	remove := func(parent *yaml.Node, key string) {
		value := yaml.Get(parent, key)
		if value == nil {
			return
		}
		if yaml.IsScalar(value) || len(value.Content) > 0 {
			removed = release.Union(removed, []string{key})
		}
		o.Edit()
		yaml.Delete(parent, key)
	}
	root := o.Get()
	for _, key := range []string{
		"uid", "resourceVersion", "generation", "creationTimestamp", "managedFields", "selfLink",
	} {
		remove(yaml.Get(root, "metadata"), key)
	}
	remove(root, "status")
	if !o.IsJob() || yaml.True(root, "spec", "manualSelector") {
		return removed
	}
	for _, prefix := range []string{"", "batch.kubernetes.io/"} {
		if yaml.Get(root, "spec", "selector", "matchLabels", prefix+"controller-uid") != nil {
			remove(yaml.Get(root, "spec"), "selector")
		}
	}
	for _, labels := range []*yaml.Node{
		yaml.Get(root, "metadata", "labels"), yaml.Get(o.PodTemplate(), "metadata", "labels"),
	} {
		// A chart may set job-name itself; beside controller-uid it is the server's.
		if yaml.Get(labels, "controller-uid") != nil || yaml.Get(labels, "batch.kubernetes.io/controller-uid") != nil {
			for _, key := range []string{
				"controller-uid", "job-name", "batch.kubernetes.io/controller-uid", "batch.kubernetes.io/job-name",
			} {
				remove(labels, key)
			}
		}
	}
	return removed
}
