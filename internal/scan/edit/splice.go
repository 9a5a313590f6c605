package edit

import (
	"bytes"
	"cmp"
	"slices"
	"strings"
	"unicode/utf8"

	goyaml "go.yaml.in/yaml/v3"

	"github.com/rehook/rehook/internal/yaml"
)

// splicer turns the difference between two trees into insertions and removals in the text.
// Odd forms can mislead it, so the caller reads the result back.
type splicer struct {
	text []byte
	// starts holds the offset of each line, and then the text's length.
	starts  []int
	lineEnd string
	splices []splice
	// metAnchor says that a change lay under an anchor, or behind an alias or a merge key.
	metAnchor, failed bool
	// early and isJSON hold for the object at hand.
	early, isJSON bool
}

type splice struct {
	from, to int
	text     string
}

// entry is a key with its value, or an item of a list, as it is written.
type entry struct{ key, value *yaml.Node }

func newSplicer(text []byte) *splicer {
	s := &splicer{text: text, starts: []int{0}, lineEnd: "\n"}
	for line := range bytes.Lines(text) {
		s.starts = append(s.starts, s.starts[len(s.starts)-1]+len(line))
	}
	if bytes.Contains(text, []byte("\r\n")) {
		s.lineEnd = "\r\n"
	}
	return s
}

func (s *splicer) result() (text []byte, ok bool) {
	slices.SortStableFunc(s.splices, func(a, b splice) int { return cmp.Or(a.from-b.from, a.to-b.to) })
	at := 0
	for _, next := range s.splices {
		if next.from < at || next.to > len(s.text) {
			return nil, false
		}
		text = append(text, s.text[at:next.from]...)
		// Only the file's last line can lack its end.
		if next.from == len(s.text) && len(text) > 0 && text[len(text)-1] != '\n' {
			text = append(text, s.lineEnd...)
		}
		text, at = append(text, strings.ReplaceAll(next.text, "\n", s.lineEnd)...), next.to
	}
	return append(text, s.text[at:]...), !s.failed
}

func (s *splicer) replace(from, to int, text string) {
	s.splices = append(s.splices, splice{from, to, text})
}

func (s *splicer) object(written, before, after *yaml.Node, early bool) {
	s.early = early
	s.isJSON = isFlow(written) && len(written.Content) > 0 && written.Content[0].Style == goyaml.DoubleQuotedStyle
	s.value(entry{value: written}, before, after, false)
}

func isFlow(n *yaml.Node) bool { return n.Style&goyaml.FlowStyle != 0 }

func (s *splicer) value(e entry, before, after *yaml.Node, inFlow bool) {
	if same(before, after) {
		return
	}
	n := e.value
	if n == nil || n.Kind == goyaml.AliasNode {
		// The anchor may be getting the same change.
		s.metAnchor = true
		return
	}
	s.metAnchor = s.metAnchor || n.Anchor != ""
	switch {
	case !inFlow && e.key != nil && len(n.Content) == 0 && len(after.Content) > 0:
		s.fill(e, after)
	case n.Kind == goyaml.ScalarNode:
		s.scalar(n, after, inFlow)
	default:
		s.collection(n, before, after)
	}
}

// fill writes a block under a key that has null, {} or [].
func (s *splicer) fill(e entry, after *yaml.Node) {
	if from := s.offset(e.value); isFlow(e.value) || e.value.Value != "" {
		s.replace(len(bytes.TrimRight(s.text[:from], " ")), s.tokenEnd(e.value), "")
	}
	indent := e.key.Column - 1
	if yaml.IsMap(after) {
		indent += 2
	}
	_, end := s.lines(e)
	s.replace(end, end, block(after, indent))
}

func (s *splicer) scalar(n, after *yaml.Node, inFlow bool) {
	if n.Style&(goyaml.LiteralStyle|goyaml.FoldedStyle) == 0 {
		text := s.flow(after)
		if !inFlow && !strings.Contains(after.Value, "\n") {
			text = strings.TrimSpace(block(yaml.Detach(after), 0))
		}
		s.replace(s.offset(n), s.tokenEnd(n), text)
		return
	}
	first := n.Line
	for first+2 < len(s.starts) && strings.TrimSpace(s.line(first)) == "" {
		first++
	}
	indent := indentation(s.line(first))
	end := s.endOfDeeper(first, indent-1, false)
	s.replace(s.starts[n.Line], end, indented(strings.TrimRight(after.Value, "\n")+"\n", indent))
}

func (s *splicer) collection(n, before, after *yaml.Node) {
	var removed []entry
	fresh := &yaml.Node{Kind: after.Kind, Tag: after.Tag}
	type change struct {
		entry
		before, after *yaml.Node
	}
	var changes []change
	for key, was := range yaml.Fields(before) {
		if now := yaml.Get(after, key); now == nil {
			removed = append(removed, field(n, key))
		} else {
			changes = append(changes, change{field(n, key), was, now})
		}
	}
	for key, now := range yaml.Fields(after) {
		if yaml.Get(before, key) == nil {
			yaml.Set(fresh, key, now)
		}
	}
	// An item that stays has kept its position, and new ones come last.
	rest := yaml.Items(after)
	for i, was := range yaml.Items(before) {
		if len(rest) > 0 && rest[0].Line == was.Line && rest[0].Column == was.Column {
			changes, rest = append(changes, change{entry{value: n.Content[i]}, was, rest[0]}), rest[1:]
		} else {
			removed = append(removed, entry{value: n.Content[i]})
		}
	}
	yaml.Append(fresh, rest...)
	if len(removed) > 0 && isFlow(n) {
		s.mustStandAlone(n)
		s.failed = s.failed || len(yaml.Comments(n.Content...)) > 0
		s.replace(s.offset(n), s.tokenEnd(n), s.flow(after))
		return
	}
	for _, c := range changes {
		s.value(c.entry, c.before, c.after, isFlow(n))
	}
	for _, e := range removed {
		s.remove(n, e)
	}
	if len(fresh.Content) > 0 && isFlow(n) {
		s.addToFlow(n, fresh)
	} else if len(fresh.Content) > 0 {
		s.addToBlock(n, fresh)
	}
}

// field returns no value for a key that a merge key supplies. Of two equal keys the later one counts.
func field(n *yaml.Node, key string) (e entry) {
	for i := 0; i+1 < len(n.Content); i += 2 {
		if n.Content[i].Value == key {
			e = entry{n.Content[i], n.Content[i+1]}
		}
	}
	return e
}

// mustStandAlone fails for text whose anchors or aliases would be lost if it were written anew.
func (s *splicer) mustStandAlone(n *yaml.Node) {
	isShared := n == nil
	yaml.Walk(n, func(n *yaml.Node) { isShared = isShared || n.Anchor != "" || n.Kind == goyaml.AliasNode })
	s.metAnchor, s.failed = s.metAnchor || isShared, s.failed || isShared
}

func (s *splicer) remove(n *yaml.Node, e entry) {
	if s.mustStandAlone(e.value); s.failed {
		return
	}
	from, to := s.lines(e)
	// The first key of an item hands its dash on to the second.
	if e.key != nil && len(n.Content) > 2 && len(bytes.TrimSpace(s.text[from:s.offset(e.key)])) > 0 {
		from, to = s.offset(e.key), s.offset(n.Content[2])
	}
	s.replace(from, to, "")
}

func (s *splicer) addToBlock(n, fresh *yaml.Node) {
	last := len(n.Content) - 1
	e := entry{value: n.Content[last]}
	if yaml.IsMap(n) {
		e.key = n.Content[last-1]
	}
	from, at := s.lines(e)
	if s.early && e.key != nil {
		if at = from; last > 1 {
			_, at = s.lines(entry{n.Content[last-3], n.Content[last-2]})
		}
	}
	_, indent := s.start(e)
	s.replace(at, at, block(fresh, indent))
}

func (s *splicer) addToFlow(n, fresh *yaml.Node) {
	at, end := s.scanFlow(n)
	text := s.flow(fresh)
	text = text[1 : len(text)-1]
	if len(n.Content) > 0 {
		space := " "
		if bytes.ContainsRune(s.text[at:end], '\n') {
			space = "\n" + strings.Repeat(" ", indentation(s.line(n.Content[0].Line-1)))
		}
		if text = space + text; s.text[at-1] != ',' {
			text = "," + text
		}
	}
	s.replace(at, at, text)
}

func (s *splicer) line(i int) string {
	if i+1 >= len(s.starts) {
		return ""
	}
	return string(s.text[s.starts[i]:s.starts[i+1]])
}

// offset converts a position, whose column counts characters.
func (s *splicer) offset(n *yaml.Node) int {
	at := s.starts[min(n.Line, len(s.starts))-1]
	for range n.Column - 1 {
		_, size := utf8.DecodeRune(s.text[at:])
		at += size
	}
	return at
}

// start returns the line, from 0, and the indentation of an entry's key or dash.
func (s *splicer) start(e entry) (line, indent int) {
	if e.key != nil {
		return e.key.Line - 1, e.key.Column - 1
	}
	dash := max(bytes.LastIndexByte(s.text[:s.offset(e.value)], '-'), 0)
	line, _ = slices.BinarySearch(s.starts, dash+1)
	return line - 1, dash - s.starts[line-1]
}

// lines returns the offsets of the whole lines that an entry of a block takes.
func (s *splicer) lines(e entry) (from, to int) {
	line, indent := s.start(e)
	return s.starts[line], s.endOfDeeper(line, indent, e.key != nil)
}

// endOfDeeper returns the end of the last line that belongs under the given one.
// The dashes of a key's list may stand right under the key.
func (s *splicer) endOfDeeper(line, indent int, isKey bool) int {
	last := line
	for i := line + 1; i+1 < len(s.starts); i++ {
		text, depth := strings.TrimSpace(s.line(i)), indentation(s.line(i))
		switch {
		case text == "":
		case depth > indent || isKey && depth == indent && isItem(text):
			last = i
		case text[0] != '#':
			return s.starts[last+1]
		}
	}
	return s.starts[min(last+1, len(s.starts)-1)]
}

func isItem(text string) bool { return text == "-" || strings.HasPrefix(text, "- ") }

func indentation(line string) int { return len(line) - len(strings.TrimLeft(line, " ")) }
