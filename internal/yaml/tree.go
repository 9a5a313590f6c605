// Package yaml reads and edits YAML node trees. Every reader accepts a nil
// node or one of the wrong shape, so that paths into manifests need no checks.
package yaml

import (
	"iter"
	"math"
	"slices"
	"strconv"

	"go.yaml.in/yaml/v3"
)

// Node is the type that kyaml has too. Importing kyaml for it would link OpenAPI and protobuf, which slow every start.
type Node = yaml.Node

// The tags of YAML's own types.
const (
	StringTag = "!!str"
	IntTag    = "!!int"
	FloatTag  = "!!float"
	BoolTag   = "!!bool"
	NullTag   = "!!null"
	SeqTag    = "!!seq"
	MapTag    = "!!map"
	MergeTag  = "!!merge"
)

// IsMap reports whether n is a mapping.
func IsMap(n *Node) bool { return n != nil && n.Kind == yaml.MappingNode }

// IsList reports whether n is a sequence.
func IsList(n *Node) bool { return n != nil && n.Kind == yaml.SequenceNode }

// IsNull reports whether n is absent or null.
func IsNull(n *Node) bool {
	return n == nil || n.Kind == yaml.ScalarNode && n.Tag == NullTag
}

// IsScalar reports whether n is a scalar other than null.
func IsScalar(n *Node) bool { return !IsNull(n) && n.Kind == yaml.ScalarNode }

// Get follows a path of keys.
func Get(n *Node, path ...string) *Node {
	for _, key := range path {
		i := index(n, key)
		if i < 0 {
			return nil
		}
		n = n.Content[i+1]
	}
	return n
}

// Text returns the scalar at path, or "".
func Text(n *Node, path ...string) string {
	if n = Get(n, path...); IsScalar(n) {
		return n.Value
	}
	return ""
}

// Number returns the integer at path. Like kubectl, it takes 0.0 and 1e+06 for integers.
func Number(n *Node, path ...string) (int, bool) {
	text := Text(n, path...)
	if value, err := strconv.ParseInt(text, 0, strconv.IntSize); err == nil {
		return int(value), true
	}
	if value, err := strconv.ParseFloat(text, 64); err == nil && math.Abs(value) <= math.MaxInt32 &&
		value == math.Trunc(value) {
		return int(value), true
	}
	return 0, false
}

// True reports whether the scalar at path is one of YAML 1.1's words for true,
// which is the dialect that Kubernetes reads.
func True(n *Node, path ...string) bool {
	switch Text(n, path...) {
	case "true", "True", "TRUE", "yes", "Yes", "YES", "y", "Y", "on", "On", "ON":
		return true
	}
	return false
}

// Items returns the elements of the sequence at path.
func Items(n *Node, path ...string) []*Node {
	if n = Get(n, path...); IsList(n) {
		return n.Content
	}
	return nil
}

// Texts returns the scalars of the sequence at path.
func Texts(n *Node, path ...string) []string {
	var texts []string
	for _, item := range Items(n, path...) {
		texts = append(texts, Text(item))
	}
	return texts
}

// Fields iterates over the mapping at path.
func Fields(n *Node, path ...string) iter.Seq2[string, *Node] {
	return func(yield func(string, *Node) bool) {
		m := Get(n, path...)
		if !IsMap(m) {
			return
		}
		for i := 0; i+1 < len(m.Content); i += 2 {
			if !yield(m.Content[i].Value, m.Content[i+1]) {
				return
			}
		}
	}
}

// Clone copies a tree.
func Clone(n *Node) *Node {
	if n == nil {
		return nil
	}
	clone := *n
	clone.Content = slices.Clone(n.Content)
	for i, child := range clone.Content {
		clone.Content[i] = Clone(child)
	}
	return &clone
}

// Equal compares values and key order, but not styles or comments.
func Equal(a, b *Node) bool {
	if IsNull(a) || IsNull(b) {
		return IsNull(a) && IsNull(b)
	}
	if a.Kind != b.Kind {
		return false
	}
	if a.Kind == yaml.ScalarNode {
		return a.Value == b.Value && a.ShortTag() == b.ShortTag()
	}
	return slices.EqualFunc(a.Content, b.Content, Equal)
}

// Walk visits n and all nodes below it.
func Walk(n *Node, visit func(*Node)) {
	if n == nil {
		return
	}
	visit(n)
	for _, child := range n.Content {
		Walk(child, visit)
	}
}

func index(n *Node, key string) int {
	if IsMap(n) {
		for i := 0; i+1 < len(n.Content); i += 2 {
			if n.Content[i].Value == key {
				return i
			}
		}
	}
	return -1
}
