package host

import (
	"strings"

	"github.com/rehook/rehook/internal/finding"
	"github.com/rehook/rehook/internal/yaml"
)

// result is a finding as the function specification has it. Kyaml's own type
// is in a package that would slow every start.
type result struct {
	Message     string            `yaml:"message"`
	Severity    string            `yaml:"severity"`
	ResourceRef *resourceRef      `yaml:"resourceRef,omitempty"`
	File        *file             `yaml:"file,omitempty"`
	Tags        map[string]string `yaml:"tags"`
}

type resourceRef struct {
	APIVersion string `yaml:"apiVersion"`
	Kind       string `yaml:"kind"`
	Name       string `yaml:"name"`
	Namespace  string `yaml:"namespace,omitempty"`
}

type file struct {
	Path  string `yaml:"path"`
	Index int    `yaml:"index,omitempty"`
}

// files says where the runner read each item.
func files(items []*yaml.Node) map[resourceRef]*file {
	all := map[resourceRef]*file{}
	for _, item := range items {
		metadata := yaml.Get(item, "metadata")
		if path := yaml.Text(metadata, "annotations", "internal.config.kubernetes.io/path"); path != "" {
			index, _ := yaml.Number(metadata, "annotations", "internal.config.kubernetes.io/index")
			all[resourceRef{
				APIVersion: yaml.Text(item, "apiVersion"), Kind: yaml.Text(item, "kind"),
				Name: yaml.Text(metadata, "name"), Namespace: yaml.Text(metadata, "namespace"),
			}] = &file{path, index}
		}
	}
	return all
}

func results(findings []finding.Finding, items []*yaml.Node, strict bool) []result {
	fileOf := files(items)
	var all []result
	for _, f := range findings {
		r := result{
			Message:  strings.TrimSpace(f.Message + " " + f.Remedy + "\n" + f.Snippet),
			Severity: "info", Tags: map[string]string{"rule": f.Rule},
		}
		if f.Fails(strict) {
			r.Severity = "error"
		} else if f.Severity == finding.Warning && !f.Accepted {
			r.Severity = "warning"
		}
		if o := f.Object; o != (finding.Object{}) {
			r.ResourceRef = &resourceRef{APIVersion: o.APIVersion, Kind: o.Kind, Name: o.Name, Namespace: o.Namespace}
			r.File = fileOf[*r.ResourceRef]
		}
		all = append(all, r)
	}
	return all
}
