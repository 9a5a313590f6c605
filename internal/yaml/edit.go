package yaml

import (
	"cmp"
	"regexp"
	"slices"
	"strconv"

	"go.yaml.in/yaml/v3"
)

// notText matches plain scalars that a YAML 1.1 reader may take for a number,
// a date, a boolean or null.
var notText = regexp.MustCompile(
	`^(?i:|~|null|y|n|yes|no|on|off|true|false|=|<<|[-+]?\.(inf|nan)|[-+.]*[0-9][-+0-9a-fox_.:tz ]*)$`)

// String makes a scalar that every YAML reader takes for text.
func String(value string) *Node {
	n := &Node{Kind: yaml.ScalarNode, Tag: StringTag, Value: value}
	// The pattern is slow, and a longer text that starts with a letter cannot match.
	if isWord := len(value) > len("false") && value[0] >= 'A'; !isWord && notText.MatchString(value) {
		n.Style = yaml.DoubleQuotedStyle
	}
	return n
}

// Int makes an integer scalar.
func Int(value int) *Node {
	return &Node{Kind: yaml.ScalarNode, Tag: IntTag, Value: strconv.Itoa(value)}
}

// Bool makes a boolean scalar.
func Bool(value bool) *Node {
	return &Node{Kind: yaml.ScalarNode, Tag: BoolTag, Value: strconv.FormatBool(value)}
}

// List makes a sequence.
func List(items ...*Node) *Node {
	return &Node{Kind: yaml.SequenceNode, Tag: SeqTag, Content: items}
}

// Strings makes a sequence of texts.
func Strings(values ...string) *Node {
	list := List()
	for _, value := range values {
		list.Content = append(list.Content, String(value))
	}
	return list
}

// Map makes a mapping of texts from alternating keys and values.
func Map(keysAndValues ...string) *Node {
	m := Strings(keysAndValues...)
	m.Kind, m.Tag = yaml.MappingNode, MapTag
	return m
}

// Detach copies a tree for use in another place, without the comments and
// positions that tie it to its source.
func Detach(n *Node) *Node {
	n = Clone(n)
	Walk(n, func(n *Node) {
		n.Line, n.Column, n.HeadComment, n.LineComment, n.FootComment = 0, 0, "", "", ""
	})
	return n
}

// Set gives a key of mapping m a value. A new key goes last.
func Set(m *Node, key string, value *Node) {
	i := index(m, key)
	if i < 0 {
		Append(m, String(key), value)
		return
	}
	if comment := m.Content[i+1].LineComment; value.Kind == yaml.ScalarNode {
		value.LineComment = comment
	} else if comment != "" {
		m.Content[i].LineComment = comment
	}
	m.Content[i+1] = value
}

// Replace is [Set] for a key that exists, with a value that brings its own comments.
func Replace(m *Node, key string, value *Node) { m.Content[index(m, key)+1] = value }

// Append adds nodes to a collection. One that was written {} or [] becomes a block.
func Append(collection *Node, nodes ...*Node) {
	if len(collection.Content) == 0 {
		collection.Style &^= yaml.FlowStyle
	}
	collection.Content = append(collection.Content, nodes...)
}

// SetText changes a scalar in place.
func SetText(n *Node, value string) {
	text := String(value)
	n.Value, n.Tag = value, text.Tag
	if n.Style&(yaml.SingleQuotedStyle|yaml.DoubleQuotedStyle) == 0 {
		n.Style = text.Style
	}
}

// RenameKey changes a key of mapping m in place.
func RenameKey(m *Node, from, to string) {
	if i := index(m, from); i >= 0 {
		SetText(m.Content[i], to)
	}
}

// Ensure returns the mapping at path below mapping m, and makes what is missing.
func Ensure(m *Node, path ...string) *Node {
	for _, key := range path {
		if !IsMap(Get(m, key)) {
			Set(m, key, Map())
		}
		m = Get(m, key)
	}
	return m
}

// Delete removes a key of mapping m, and reports whether it was there.
// Its comments pass to a neighbour.
func Delete(m *Node, key string) bool {
	i := index(m, key)
	if i < 0 {
		return false
	}
	comment := JoinComments(Comments(m.Content[i : i+2]...)...)
	m.Content = slices.Delete(m.Content, i, i+2)
	switch {
	case i < len(m.Content):
		m.Content[i].HeadComment = JoinComments(comment, m.Content[i].HeadComment)
	case i > 0:
		m.Content[i-2].FootComment = JoinComments(m.Content[i-2].FootComment, comment)
	default:
		m.LineComment = JoinComments(m.LineComment, comment)
	}
	return true
}

// RestoreOrder moves each key that was deleted and set again to where it stood
// in the original, in mapping m and in the mappings below it.
func RestoreOrder(m, original *Node) {
	if !IsMap(m) || !IsMap(original) {
		return
	}
	positions := map[string]int{}
	for i := 0; i+1 < len(original.Content); i += 2 {
		positions[original.Content[i].Value] = i
	}
	for i := 0; i+1 < len(m.Content); i += 2 {
		key, value := m.Content[i], m.Content[i+1]
		at, existed := positions[key.Value]
		if !existed {
			continue
		}
		RestoreOrder(value, original.Content[at+1])
		was := original.Content[at]
		if key.Line != 0 || was.Line == 0 {
			continue
		}
		key.Line, key.Column, key.Style = was.Line, was.Column, was.Style
		for j := i; j > 0 && !standsBefore(m.Content[j-2], key); j -= 2 {
			m.Content[j], m.Content[j+1], m.Content[j-2], m.Content[j-1] = m.Content[j-2], m.Content[j-1], key, value
		}
	}
}

func standsBefore(a, b *Node) bool {
	return a.Line != 0 && cmp.Or(a.Line-b.Line, a.Column-b.Column) < 0
}
