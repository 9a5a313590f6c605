package edit

import (
	"bytes"
	"strings"

	goyaml "go.yaml.in/yaml/v3"

	"github.com/rehook/rehook/internal/yaml"
)

// tokenEnd returns where a flow collection, a quoted scalar or a plain one of a single line ends.
func (s *splicer) tokenEnd(n *yaml.Node) int {
	switch {
	case isFlow(n):
		_, end := s.scanFlow(n)
		return end
	case n.Style&(goyaml.SingleQuotedStyle|goyaml.DoubleQuotedStyle) != 0:
		return s.quotedEnd(s.offset(n))
	}
	return s.offset(n) + len(n.Value)
}

func (s *splicer) quotedEnd(from int) int {
	quote := s.text[from]
	for i := from + 1; i < len(s.text); i++ {
		switch c := s.text[i]; {
		case c == '\\' && quote == '"', quote == '\'' && bytes.HasPrefix(s.text[i:], []byte("''")):
			i++
		case c == quote:
			return i + 1
		}
	}
	return len(s.text)
}

// scanFlow returns the end of the last token inside a flow collection, and the end of the collection.
func (s *splicer) scanFlow(n *yaml.Node) (inside, end int) {
	depth := 0
	inside = s.offset(n)
	for i := inside; i < len(s.text); i++ {
		switch c := s.text[i]; {
		case isSpace(c):
			continue
		case c == '#' && i > 0 && isSpace(s.text[i-1]):
			for i+1 < len(s.text) && s.text[i+1] != '\n' {
				i++
			}
			continue
		case (c == '"' || c == '\'') && inside > 0 && strings.IndexByte("[{,:", s.text[inside-1]) >= 0:
			i = s.quotedEnd(i) - 1
		case c == '[' || c == '{':
			depth++
		case c == ']' || c == '}':
			if depth--; depth == 0 {
				return inside, i + 1
			}
		}
		inside = i + 1
	}
	s.failed = true
	return len(s.text), len(s.text)
}

func isSpace(c byte) bool { return strings.IndexByte(" \t\r\n", c) >= 0 }

// flow writes a value on one line.
func (s *splicer) flow(n *yaml.Node) string {
	n = yaml.Detach(n)
	yaml.Walk(n, func(n *yaml.Node) {
		if n.Kind != goyaml.ScalarNode {
			n.Style = goyaml.FlowStyle
		} else if n.ShortTag() == yaml.StringTag && (s.isJSON || strings.Contains(n.Value, "\n")) {
			n.Style = goyaml.DoubleQuotedStyle
		}
	})
	// Inside a list, the encoder quotes what would end a flow collection.
	wrapper := yaml.List(n)
	wrapper.Style = goyaml.FlowStyle
	text := strings.TrimSpace(block(wrapper, 0))
	return text[1 : len(text)-1]
}

func block(n *yaml.Node, indent int) string {
	text, _ := yaml.Marshal(n) // the tree was parsed, or is made of texts
	return indented(string(text), indent)
}

func indented(text string, indent int) string {
	var out strings.Builder
	for line := range strings.Lines(text) {
		if line != "\n" {
			out.WriteString(strings.Repeat(" ", indent))
		}
		out.WriteString(line)
	}
	return out.String()
}
