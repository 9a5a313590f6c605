package yamltest

import (
	"fmt"
	"regexp"
	"strconv"
	"strings"

	"pgregory.net/rapid"
	"sigs.k8s.io/kustomize/kyaml/yaml"
)

var (
	word      = regexp.MustCompile(`^[a-zA-Z][-\w./]*$`)
	oneLine   = regexp.MustCompile(`^[ -~]*$`)
	blockText = regexp.MustCompile(`^[!-~][ -~\n]*$`)
)

// Flow writes a tree on one line, with all text quoted.
func Flow(n *yaml.Node) string {
	var parts []string
	switch {
	case isMap(n):
		for key, value := range fieldsOf(n) {
			parts = append(parts, strconv.Quote(key)+": "+Flow(value))
		}
		return "{" + strings.Join(parts, ", ") + "}"
	case isList(n):
		for _, item := range n.Content {
			parts = append(parts, Flow(item))
		}
		return "[" + strings.Join(parts, ", ") + "]"
	case n.ShortTag() == "!!str":
		return strconv.Quote(n.Value)
	}
	return n.Value
}

// Write spells a mapping in a random mix of YAML's styles: escaped, quoted,
// anchored, merged and repeated keys, flow and block collections, and comments.
func Write(t *rapid.T, root *yaml.Node) string {
	w := writer{t: t, anchors: map[string]string{}, rarity: rapid.SampledFrom([]int{4, 12, 60}).Draw(t, "rarity")}
	w.anchorMaps, w.tagAnchors = rapid.IntRange(0, 3).Draw(t, "anchor all maps") == 3,
		rapid.Bool().Draw(t, "tag anchors")
	if w.veryOdd() {
		return Flow(root) + "\n"
	}
	w.collection(root, "", "")
	if w.odd() {
		return strings.ReplaceAll(w.out.String(), "\n", "\r\n")
	}
	return w.out.String()
}

type writer struct {
	t       *rapid.T
	out     strings.Builder
	rarity  int
	serial  int
	anchors map[string]string // by the value in flow style
	inBlock bool              // the last line belongs to a block scalar

	anchorMaps, tagAnchors bool
}

// odd decides for an unusual spelling. Rapid favours the ends of a range, so it takes the middle.
func (w *writer) odd() bool { return rapid.IntRange(0, w.rarity).Draw(w.t, "odd") == w.rarity/2+1 }

func (w *writer) veryOdd() bool {
	if !w.odd() {
		return false
	}
	return w.odd()
}

// note returns a comment that is unlike all others.
func (w *writer) note() string {
	w.serial++
	return fmt.Sprintf("# note %d.", w.serial)
}

func (w *writer) endLine(text string) {
	if w.odd() {
		text += " " + w.note()
	}
	w.out.WriteString(text + "\n")
	w.inBlock = false
}

// collection writes a block whose first line starts with lead, and the others with indent.
func (w *writer) collection(n *yaml.Node, lead, indent string) {
	start := func() {
		if lead == indent && !w.inBlock && w.odd() {
			w.out.WriteString("\n")
		}
		if lead == indent && w.odd() {
			w.out.WriteString(indent + w.note() + "\n")
		}
		w.out.WriteString(lead)
		lead = indent
	}
	for _, item := range itemsOf(n) {
		start()
		if len(item.Content) > 0 && !w.odd() {
			w.out.WriteString("-")
			w.collection(item, " ", indent+"  ")
			continue
		}
		w.out.WriteString("-")
		w.value(item, indent, false)
	}
	for key, value := range fieldsOf(n) {
		if start(); w.veryOdd() {
			w.out.WriteString(strconv.Quote(key) + ": shadowed\n" + indent)
		}
		if w.veryOdd() {
			w.endLine("<<: {" + strconv.Quote(key) + ": " + Flow(value) + "}")
			continue
		}
		w.out.WriteString(w.text(key) + ":")
		w.value(value, indent, true)
	}
}

func (w *writer) value(n *yaml.Node, indent string, ofKey bool) {
	flow, anchor := Flow(n), ""
	if name := w.anchors[flow]; name != "" {
		w.endLine(" *" + name)
		return
	}
	if w.anchorMaps && isMap(n) || w.veryOdd() {
		w.serial++
		name := "a" + strconv.Itoa(w.serial)
		if anchor = " &" + name; w.tagAnchors {
			anchor = " " + n.ShortTag() + anchor
		}
		defer func() { w.anchors[flow] = name }()
	}
	w.out.WriteString(anchor)
	switch isText := n.ShortTag() == "!!str"; {
	case len(n.Content) > 0 && !w.odd():
		if anchor == "" {
			w.endLine("")
		} else {
			w.out.WriteString("\n") // the parser would give a comment here to another node
		}
		if !ofKey || isMap(n) || w.odd() {
			indent += strings.Repeat(" ", rapid.IntRange(2, 4).Draw(w.t, "indentation"))
		}
		w.collection(n, indent, indent)
	case isText && blockText.MatchString(n.Value) && (strings.Contains(n.Value, "\n") || w.odd()):
		w.blockScalar(n.Value, indent+"  ")
	case isText && ofKey && len(n.Value) < 100 && strings.Count(n.Value, " ") == 1 &&
		n.Value == strings.TrimSpace(n.Value) && w.odd():
		// The parser lets a quoted scalar go on in the first column.
		w.endLine(" " + strings.Replace(flow, " ", "\n", 1))
	case isText:
		w.endLine(" " + w.text(n.Value))
	case isNull(n) && ofKey && w.odd():
		w.endLine("")
	default:
		w.endLine(" " + flow)
	}
}

func (w *writer) blockScalar(text, indent string) {
	header := " |-"
	if strings.HasSuffix(text, "\n\n") {
		header = " |+"
	} else if strings.HasSuffix(text, "\n") {
		header = " |"
	}
	w.endLine(header)
	for line := range strings.SplitSeq(strings.TrimSuffix(text, "\n"), "\n") {
		w.out.WriteString(indent + line + "\n")
	}
	w.inBlock = true
}

func (w *writer) text(text string) string {
	switch isWord := word.MatchString(text); {
	case isWord && w.odd():
		return fmt.Sprintf(`"\x%02x%s"`, text[0], text[1:])
	case oneLine.MatchString(text) && w.odd():
		return "'" + strings.ReplaceAll(text, "'", "''") + "'"
	case isWord && textNode(text).Style == 0 && !w.odd():
		return text
	}
	return strconv.Quote(text)
}
