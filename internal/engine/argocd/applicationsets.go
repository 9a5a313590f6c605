package argocd

import (
	"github.com/rehook/rehook/internal/release"
	"github.com/rehook/rehook/internal/yaml"
)

// IsApplicationSet reports whether it is an Argo CD ApplicationSet.
func IsApplicationSet(o *release.Object) bool { return o.Is(release.GroupArgo, "ApplicationSet") }

// Generator is one generator of an ApplicationSet.
type Generator struct {
	Type string // its key, such as git or pullRequest
	Spec *yaml.Node
}

// Generators returns an ApplicationSet's generators, each followed by those that it combines.
func Generators(o *release.Object) []Generator { return generators(o.Get("spec")) }

func generators(holder *yaml.Node) []Generator {
	var all []Generator
	for _, item := range yaml.Items(holder, "generators") {
		for name, spec := range yaml.Fields(item) {
			if name != "selector" {
				all = append(append(all, Generator{name, spec}), generators(spec)...)
			}
		}
	}
	return all
}

// ApplicationTemplates returns an ApplicationSet's template, then those with which generators override it.
func ApplicationTemplates(o *release.Object) []*yaml.Node {
	var templates []*yaml.Node
	add := func(holder *yaml.Node) {
		if template := yaml.Get(holder, "template"); yaml.IsMap(template) {
			templates = append(templates, template)
		}
	}
	add(o.Get("spec"))
	for _, generator := range Generators(o) {
		add(generator.Spec)
	}
	return templates
}
