package edit

import (
	"errors"
	"slices"

	"github.com/rehook/rehook/internal/engine/argocd"
	"github.com/rehook/rehook/internal/yaml"
)

// BackOut returns the change that takes rehook's parameters out of an Application, and gives it the settings and,
// unless that is nil, a last source.
func BackOut(settings Settings, last *yaml.Node) Change {
	return func(root *yaml.Node) error {
		spec := yaml.Get(root, "spec")
		if yaml.Get(spec, "sourceHydrator") != nil {
			return errors.New("it uses the source hydrator")
		}
		isOurs := func(parameter *yaml.Node) bool { return argocd.IsRehookParameter(yaml.Text(parameter, "name")) }
		for _, source := range append(slices.Clone(yaml.Items(spec, "sources")), yaml.Get(spec, "source")) {
			removeItems(source, []string{"helm", "parameters"}, isOurs)
			removeItems(source, []string{"helm", "fileParameters"}, isOurs)
		}
		if last != nil && len(yaml.Items(spec, "sources")) == 0 {
			yaml.Set(spec, "sources", yaml.List(yaml.Get(spec, "source")))
			prune(spec, "source")
		}
		if last != nil {
			appendLike(yaml.Get(spec, "sources"), last)
		}
		return settings.Apply(root)
	}
}
