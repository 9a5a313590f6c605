package yamltest

import (
	"iter"

	"sigs.k8s.io/kustomize/kyaml/yaml"
)

// These stand apart from package yaml's own, which the drawn values are there to test.

func isMap(n *yaml.Node) bool  { return n.Kind == yaml.MappingNode }
func isList(n *yaml.Node) bool { return n.Kind == yaml.SequenceNode }
func isNull(n *yaml.Node) bool { return n.Tag == yaml.NodeTagNull }

func itemsOf(n *yaml.Node) []*yaml.Node {
	if !isList(n) {
		return nil
	}
	return n.Content
}

func fieldsOf(n *yaml.Node) iter.Seq2[string, *yaml.Node] {
	return func(yield func(string, *yaml.Node) bool) {
		for i := 0; isMap(n) && i < len(n.Content); i += 2 {
			if !yield(n.Content[i].Value, n.Content[i+1]) {
				return
			}
		}
	}
}

// textNode quotes a text that YAML 1.1 would read as something else.
func textNode(value string) *yaml.Node {
	n := yaml.NewStringRNode(value).YNode()
	if value == "" || value == "<<" || value == "1:20" || value == "2001-02-03" || yaml.IsValueNonString(value) ||
		yaml.IsYaml1_1NonString(n) {
		n.Style = yaml.DoubleQuotedStyle
	}
	return n
}
