package application

import (
	"encoding/json"
	"maps"
	"os"
	"path"
	"slices"

	goyaml "go.yaml.in/yaml/v3"

	"github.com/rehook/rehook/internal/engine/argocd"
	"github.com/rehook/rehook/internal/yaml"
)

// RehookParameters returns the names of rehook's own among a source's Helm parameters and file parameters.
func (s Source) RehookParameters() (values, files []string) {
	if s.Helm == nil {
		return nil, nil
	}
	for _, p := range s.Helm.Parameters {
		if argocd.IsRehookParameter(p.Name) {
			values = append(values, p.Name)
		}
	}
	for _, p := range s.Helm.FileParameters {
		if argocd.IsRehookParameter(p.Name) {
			files = append(files, p.Name)
		}
	}
	return values, files
}

// Source returns the source as the repo server sees it, after the override files of its folder.
func (r *Release) Source() Source { return r.source }

// OverrideOf returns the override file that replaces a list under helm, or nothing.
func (r *Release) OverrideOf(list string) string {
	for _, name := range []string{overrideFile(r.env(buildVariablePrefix + "NAME")), ".argocd-source.yaml"} {
		text, _ := r.ReadFile(name) // Open has read those that exist
		if root := parse(text); len(root.Content) > 0 && yaml.Get(root.Content[0], "helm", list) != nil {
			return path.Join(r.Folder.Name(), name)
		}
	}
	return ""
}

// parse returns an empty node for what the render refuses.
func parse(text []byte) *yaml.Node {
	var document yaml.Node
	_ = goyaml.Unmarshal(text, &document)
	return &document
}

// ToolSettings names what the source sets under kustomize or directory. recurse is not among them.
func (r *Release) ToolSettings() (names []string, recurses bool) {
	text, _ := json.Marshal(Source{Kustomize: r.source.Kustomize, Directory: r.source.Directory}) // it was JSON
	for tool, settings := range yaml.Fields(parse(text).Content[0]) {
		for key, value := range yaml.Fields(settings) {
			if key == "recurse" {
				recurses = isSet(value)
			} else if isSet(value) {
				names = append(names, tool+"."+key)
			}
		}
	}
	return names, recurses
}

func isSet(n *yaml.Node) bool {
	for _, value := range yaml.Fields(n) {
		if isSet(value) {
			return true
		}
	}
	return len(yaml.Items(n)) > 0 || yaml.Text(n) != "" && n.Value != "false"
}

// GivenValues returns the scalars among the values that the user gives a chart. Those of the chart's own
// values.yaml count if it is the user's.
func (r *Release) GivenValues(isOwnChart bool) []string {
	values := slices.AppendSeq(slices.Collect(maps.Values(r.helm.Set)), maps.Values(r.helm.SetString))
	texts := [][]byte{[]byte(r.helm.Values), []byte(r.helm.ValuesObject)}
	for _, file := range r.ValueFiles() {
		text, _ := os.ReadFile(file) // the render has read it
		texts = append(texts, text)
	}
	if isOwnChart {
		text, _ := r.ReadFile("values.yaml")
		texts = append(texts, text)
	}
	for _, text := range texts {
		yaml.Walk(parse(text), func(n *yaml.Node) {
			for i, child := range n.Content {
				if yaml.IsScalar(child) && (yaml.IsList(n) || i%2 == 1) {
					values = append(values, child.Value)
				}
			}
		})
	}
	return values
}
