// Package yamltest writes small manifests for table tests, and draws random YAML for property tests.
package yamltest

import (
	"pgregory.net/rapid"
	"sigs.k8s.io/kustomize/kyaml/yaml"
)

// texts are apt to be taken for something else, or to be mangled by an encoder.
var texts = []string{
	"a", "two words", "", "yes", "null", "010", "1e3", "1:20", "2001-02-03", "<<", "a: b", "a #b", "- a", "*a", "&a",
	"a &b", "%a", "{a}", "it's", `"\`,
	" lead", "trail ", "名前", "😀", "\t", "a\u0085b", "a\u2028b", "a\r\nb", "a\nb", "a\n", "a\n\n", "\na", " a\nb\n",
	"\ta\nb", "a \nb", "a\n  b\nc\n", "a\n# b\n", "---\n...\n",
	"a very long line, with so many words in it that an encoder could be tempted to fold it, since it has well over " +
		"eighty characters",
}

// Text draws a string.
func Text(t *rapid.T) string { return rapid.SampledFrom(texts).Draw(t, "text") }

// Value draws a tree of at most the given depth.
func Value(t *rapid.T, depth int) *yaml.Node {
	switch choice := rapid.IntRange(0, 7).Draw(t, "shape"); {
	case choice < 3 && depth > 0:
		return Map(t, depth)
	case choice < 5 && depth > 0:
		list := &yaml.Node{Kind: yaml.SequenceNode, Tag: yaml.NodeTagSeq}
		for range rapid.IntRange(0, 3).Draw(t, "items") {
			list.Content = append(list.Content, Value(t, depth-1))
		}
		return list
	case choice == 6:
		return &yaml.Node{Kind: yaml.ScalarNode, Tag: yaml.NodeTagNull, Value: "null"}
	case choice == 7:
		return &yaml.Node{Kind: yaml.ScalarNode, Tag: yaml.NodeTagInt,
			Value: rapid.SampledFrom([]string{"1", "0755", "0x1F"}).Draw(t, "number")}
	}
	return textNode(Text(t))
}

// Map draws a mapping of at most the given depth.
func Map(t *rapid.T, depth int) *yaml.Node {
	m := &yaml.Node{Kind: yaml.MappingNode, Tag: yaml.NodeTagMap}
	keys := rapid.SampledFrom([]string{"a", "b", "c", "kind", "x.io/key", "on", "a b"})
	for _, key := range rapid.SliceOfNDistinct(keys, 0, 5, rapid.ID).Draw(t, "keys") {
		m.Content = append(m.Content, textNode(key), Value(t, depth-1))
	}
	return m
}
