package argocd

import (
	"slices"
	"strings"

	"github.com/rehook/rehook/internal/release"
	"github.com/rehook/rehook/internal/yaml"
)

// CascadeFinalizer makes the deletion of an Application delete its objects.
const CascadeFinalizer = "resources-finalizer.argocd.argoproj.io"

const postDeleteFinalizer = "post-delete-finalizer.argocd.argoproj.io"

// PostDeleteFinalizers make an application run its PostDelete hooks.
var PostDeleteFinalizers = []string{postDeleteFinalizer, postDeleteFinalizer + "/cleanup"}

// LacksFinalizers reports whether an ApplicationSet's template omits the post-delete finalizers.
func LacksFinalizers(o *release.Object) bool {
	if !IsApplicationSet(o) || o.NeverApplied {
		return false
	}
	patch := yaml.Text(o.Get("spec", "templatePatch"))
	return len(templatesLackingFinalizers(o)) > 0 ||
		strings.Contains(patch, "finalizers") && !strings.Contains(patch, postDeleteFinalizer)
}

func templatesLackingFinalizers(o *release.Object) []*yaml.Node {
	return slices.DeleteFunc(ApplicationTemplates(o), func(template *yaml.Node) bool {
		listed := yaml.Texts(template, "metadata", "finalizers")
		// A generator's template replaces the list only if it has one.
		inherits := len(listed) == 0 && template != o.Get("spec", "template")
		return inherits || !slices.ContainsFunc(PostDeleteFinalizers, func(name string) bool {
			return !slices.Contains(listed, name)
		})
	})
}

// AddFinalizers lists them, and keeps cascading deletion as it was.
func AddFinalizers(o *release.Object) (added bool) {
	preserves := yaml.True(o.Edit(), "spec", "syncPolicy", "preserveResourcesOnDeletion")
	for _, template := range templatesLackingFinalizers(o) {
		list := yaml.Get(template, "metadata", "finalizers")
		if yaml.IsNull(list) {
			list = yaml.List()
			yaml.Set(yaml.Ensure(template, "metadata"), "finalizers", list)
		}
		if !yaml.IsList(list) {
			continue
		}
		if len(list.Content) == 0 && !preserves {
			yaml.Append(list, yaml.String(CascadeFinalizer))
		}
		for _, name := range PostDeleteFinalizers {
			if !slices.Contains(yaml.Texts(list), name) {
				yaml.Append(list, yaml.String(name))
			}
		}
		added = true
	}
	return added
}
