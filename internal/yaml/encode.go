package yaml

import (
	"strings"

	"go.yaml.in/yaml/v3"
)

// scalarStyle lists ever safer ways to write scalars. The encoder mangles some
// block scalars, such as those that start with a blank line or a tab.
type scalarStyle int

const (
	keepStyles scalarStyle = iota
	quoteMultiline
	quoteAll // and drop comments, which the encoder can misplace
)

func encode(root *Node, style scalarStyle) ([]byte, error) {
	root = Clone(root)
	fromJSON := root.Style&yaml.FlowStyle != 0
	Walk(root, func(n *Node) {
		isText := n.Kind == yaml.ScalarNode && n.ShortTag() == StringTag
		isBlock := n.Style&(yaml.LiteralStyle|yaml.FoldedStyle) != 0
		switch {
		case isText && (style == quoteAll && n.Style != 0 ||
			style >= quoteMultiline && (isBlock || strings.Contains(n.Value, "\n"))):
			n.Style = yaml.DoubleQuotedStyle
		case isText && fromJSON && n.Style != 0:
			n.Style = String(n.Value).Style
		case n.Style&yaml.FoldedStyle != 0 && strings.Contains(strings.TrimRight(n.Value, "\n"), "\n"):
			n.Style = yaml.LiteralStyle
		case IsNull(n) && n.Value == "":
			n.Value = "null"
		case fromJSON:
			n.Style &^= yaml.FlowStyle
		}
		if style == quoteAll {
			n.HeadComment, n.LineComment, n.FootComment = "", "", ""
		}
	})
	Walk(root, liftLineComments)
	return Marshal(root)
}
