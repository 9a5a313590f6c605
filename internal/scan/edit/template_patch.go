package edit

import (
	"regexp"
	"slices"
	"strings"

	goyaml "go.yaml.in/yaml/v3"

	"github.com/rehook/rehook/internal/yaml"
)

// A templatePatch is not YAML until it is filled in, so it is edited as lines, by their indentation.

var (
	opensBlock  = regexp.MustCompile(`\{\{-?\s*(if|range|with|define|block)\b`)
	closesBlock = regexp.MustCompile(`\{\{-?\s*end\b`)
)

// span is the lines of a key or an item that stands under no condition.
type span struct{ from, to int }

// spans returns the entries of a block, and their indentation if it has any.
func spans(lines []string, isList bool, otherwise int) (all []span, indent int) {
	indent = -1
	depth, outside, isOpen := 0, 0, false
	for i, line := range lines {
		if depth == 0 {
			outside = i
		}
		if text := strings.TrimSpace(line); text != "" && text[0] != '#' && !strings.HasPrefix(text, "{{") {
			if indent < 0 {
				indent = indentation(line)
			}
			if indentation(line) == indent && isItem(text) == isList {
				if isOpen {
					all[len(all)-1].to = outside
				}
				if isOpen = depth == 0; isOpen {
					all = append(all, span{i, len(lines)})
				}
			}
		}
		if strings.Contains(line, "{{") {
			depth += len(opensBlock.FindAllString(line, -1)) - len(closesBlock.FindAllString(line, -1))
		}
	}
	if indent < 0 {
		indent = otherwise
	}
	return all, indent
}

// under returns the lines below a key whose value is a block.
func under(lines []string, key string) (span, bool) {
	all, _ := spans(lines, false, 0)
	for _, s := range all {
		if text, _, _ := strings.Cut(lines[s.from], " #"); strings.TrimSpace(text) == key+":" {
			return span{s.from + 1, s.to}, true
		}
	}
	return span{}, false
}

func holdsPath(lines, path []string) bool {
	for _, key := range path {
		s, found := under(lines, key)
		if !found {
			return false
		}
		lines = lines[s.from:s.to]
	}
	return true
}

// insert adds to the lines of a block what after has more than before, as deep as the lines have its keys.
func insert(lines []string, otherwise int, before, after *yaml.Node, condition string) []string {
	items, indent := spans(lines, yaml.IsList(after), otherwise)
	descend := func(s span, before, after *yaml.Node) {
		inner := insert(slices.Clone(lines[s.from:s.to]), indent+2, before, after, condition)
		lines = slices.Concat(lines[:s.from], inner, lines[s.to:])
	}
	fresh := &yaml.Node{Kind: after.Kind, Tag: after.Tag}
	for key, value := range yaml.Fields(after) {
		was := yaml.Get(before, key)
		if same(was, value) {
			continue
		}
		if s, found := under(lines, key); found && len(value.Content) > 0 {
			descend(s, was, value)
		} else {
			yaml.Set(fresh, key, additions(was, value))
		}
	}
	old, now := yaml.Items(before), yaml.Items(after)
	for i := min(len(old), len(now), len(items)) - 1; i >= 0; i-- {
		if s := items[i]; !same(old[i], now[i]) {
			first := lines[s.from]
			lines[s.from] = strings.Replace(first, "-", " ", 1)
			descend(s, old[i], now[i])
			lines[s.from] = first
		}
	}
	if yaml.Append(fresh, now[min(len(old), len(now)):]...); len(fresh.Content) == 0 {
		return lines
	}
	text := block(forPatch(fresh), 0)
	if condition != "" {
		text = "{{- if " + condition + " }}\n" + text + "{{- end }}\n"
	}
	return slices.AppendSeq(lines, strings.Lines(indented(text, indent)))
}

// additions leaves out the keys that have not changed.
func additions(before, after *yaml.Node) *yaml.Node {
	if !yaml.IsMap(after) {
		return after
	}
	added := yaml.Map()
	for key, value := range yaml.Fields(after) {
		if was := yaml.Get(before, key); !same(was, value) {
			yaml.Set(added, key, additions(was, value))
		}
	}
	return added
}

// forPatch returns a copy in blocks, whose expressions have no escapes that the template would see.
func forPatch(n *yaml.Node) *yaml.Node {
	n = yaml.Clone(n)
	yaml.Walk(n, func(n *yaml.Node) {
		switch {
		case len(n.Content) > 0:
			n.Style = 0
		case strings.Contains(n.Value, "{{") && !strings.Contains(n.Value, "\n"):
			n.Style = goyaml.SingleQuotedStyle
		case n.Style == goyaml.DoubleQuotedStyle:
			n.Style = yaml.String(n.Value).Style
		}
	})
	return n
}
