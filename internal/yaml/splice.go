package yaml

import (
	"bytes"
	"slices"

	"go.yaml.in/yaml/v3"
)

// splicer rewrites only the lines of the entries that an edit changed. Old and
// new nodes are matched by their line, which an edit keeps. Odd forms can
// mislead it, so the caller reads the result back.
type splicer struct {
	lines    [][]byte
	end      string
	comments map[string]bool
}

// entry is a key with its value, or an item of a sequence.
type entry struct{ key, value *Node }

func (e entry) first() *Node {
	if e.key != nil {
		return e.key
	}
	return e.value
}

func splice(text []byte, before, after *Node) ([]byte, bool) {
	if hasUnusualLineBreak(text) {
		return nil, false
	}
	s := splicer{lines: slices.Collect(bytes.Lines(text)), end: lineEnd(text), comments: map[string]bool{}}
	for _, comment := range Comments(before) {
		s.comments[comment] = true
	}
	if last := len(s.lines) - 1; !bytes.HasSuffix(s.lines[last], []byte("\n")) {
		s.lines[last] = append(slices.Clone(s.lines[last]), s.end...)
	}
	lines, ok := s.collection(before, after, 0, len(s.lines))
	return withLostComments(bytes.Join(lines, nil), text, before), ok
}

// collection rewrites lines [from, to), in which the block collection before stands.
func (s splicer) collection(before, after *Node, from, to int) ([][]byte, bool) {
	old, edited := entries(before), entries(after)
	if len(old) == 0 || len(edited) == 0 || before.Kind != after.Kind || before.Style&yaml.FlowStyle != 0 {
		return nil, false
	}
	indent, ok := s.layout(old, from, to)
	if !ok {
		return nil, false
	}
	first := old[0].first().Line - 1
	// The first key of an item shares its line with the dash, and may be the one that goes.
	original := s.lines[first]
	s.lines[first] = withPrefix(original, bytes.Repeat([]byte(" "), indent))
	defer func() { s.lines[first] = original }()

	var out, tail [][]byte
	for i, was := range old {
		start, end := was.first().Line-1, to
		if i+1 < len(old) {
			end = old[i+1].first().Line - 1
		}
		out = append(out, tail...)
		end, tail = s.cutTail(start, end, indent)
		if len(edited) == 0 || edited[0].first().Line != was.first().Line {
			out = append(out, s.rescueComments(was, s.lines[start:end], nil, indent)...)
			continue
		}
		lines, ok := s.entry(was, edited[0], start, end, indent)
		if !ok {
			return nil, false
		}
		out, edited = append(out, lines...), edited[1:]
	}
	if len(edited) > 0 {
		lines, ok := s.encode(indent, edited...)
		if !ok {
			return nil, false
		}
		out = append(out, lines...)
	}
	if i := slices.IndexFunc(out, func(line []byte) bool { return !isBlankOrComment(line) }); i >= 0 &&
		len(out[i]) > indent {
		out[i] = withPrefix(out[i], original[:indent])
	}
	return slices.Concat(s.lines[from:first], out, tail), true
}

func (s splicer) entry(was, now entry, start, end, indent int) ([][]byte, bool) {
	if Equal(was.key, now.key) {
		if Equal(was.value, now.value) {
			return s.lines[start:end], true
		}
		if lines, ok := s.collection(was.value, now.value, start, end); ok {
			return lines, true
		}
	}
	if len(was.value.Content) > 0 && now.value.Kind == was.value.Kind && len(now.value.Content) == 0 {
		// An emptied map has inherited its keys' comments, which the text still has.
		now.value = Clone(now.value)
		now.value.LineComment = was.value.LineComment
	}
	lines, ok := s.encode(indent, now)
	return append(s.rescueComments(was, s.lines[start:end], lines, indent), lines...), ok
}

// layout returns the entries' indentation, if each starts a line of its own within [from, to).
func (s splicer) layout(all []entry, from, to int) (int, bool) {
	indent := -1
	for _, e := range all {
		line, column := e.first().Line-1, e.first().Column-1
		if line < from || line >= to || column < 0 || column > indentation(s.lines[line], " -") && e.key != nil {
			return 0, false
		}
		if e.key == nil {
			column = bytes.LastIndexByte(s.lines[line][:min(column, indentation(s.lines[line], " -"))], '-')
		}
		if column < 0 || indent >= 0 && column != indent {
			return 0, false
		}
		indent, from = column, line+1
	}
	return indent, true
}

// cutTail separates an entry from the blank lines and comments that lead to the next.
func (s splicer) cutTail(start, end, indent int) (int, [][]byte) {
	cut := end
	for ; cut > start+1 && isBlankOrComment(s.lines[cut-1]); cut-- {
		text := bytes.TrimSpace(s.lines[cut-1])
		endsQuotedScalar := bytes.ContainsAny(text, `"'`) && !s.comments[string(text)]
		if endsQuotedScalar || len(text) > 0 && indentation(s.lines[cut-1], " ") > indent {
			break
		}
	}
	return cut, s.lines[cut:end]
}

// rescueComments puts the comments that an entry's replacement lacks on lines of their own.
func (s splicer) rescueComments(e entry, old, replacement [][]byte, indent int) [][]byte {
	comments := lostComments(old, replacement, e.key, e.value)
	for i, comment := range comments {
		comments[i] = s.indented(comment, indent)
	}
	return comments
}

func (s splicer) encode(indent int, all ...entry) ([][]byte, bool) {
	wrapper := List()
	if all[0].key != nil {
		wrapper = Map()
	}
	for _, e := range all {
		if e.key != nil {
			Append(wrapper, Clone(e.key))
		}
		Append(wrapper, Clone(e.value))
	}
	// Comments before and after the entry stay where they are in the text.
	wrapper.Content[0].HeadComment = ""
	for n := wrapper; len(n.Content) > 0; n = n.Content[len(n.Content)-1] {
		for _, last := range n.Content[max(len(n.Content)-2, 0):] {
			last.FootComment = ""
		}
	}
	text, err := encode(wrapper, keepStyles)
	var lines [][]byte
	for line := range bytes.Lines(text) {
		lines = append(lines, s.indented(bytes.TrimSuffix(line, []byte("\n")), indent))
	}
	return lines, err == nil
}

func (s splicer) indented(line []byte, indent int) []byte {
	if len(line) == 0 {
		indent = 0
	}
	return slices.Concat(bytes.Repeat([]byte(" "), indent), line, []byte(s.end))
}

func withPrefix(line, prefix []byte) []byte { return slices.Concat(prefix, line[len(prefix):]) }

func entries(n *Node) []entry {
	var all []entry
	for _, item := range Items(n) {
		all = append(all, entry{value: item})
	}
	for i := 0; IsMap(n) && i+1 < len(n.Content); i += 2 {
		all = append(all, entry{n.Content[i], n.Content[i+1]})
	}
	return all
}
