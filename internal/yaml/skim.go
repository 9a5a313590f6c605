package yaml

import (
	"bytes"
	"regexp"
	"slices"

	"go.yaml.in/yaml/v3"
)

// Smaller documents cost little, and parsing them reports their syntax errors.
const skimFromBytes = 4 << 10

// Large inputs also hold dozens of small custom resources, whose bodies hardly any rule reads.
const largeInputBytes = 1 << 20

// maySkim never holds for an input's last document: only a parse shows that it was cut off.
func (s *Stream) maySkim(doc *document) bool {
	if s.mode != ParseOnDemand || doc.isLast {
		return false
	}
	// Guesses, of which a wrong one only costs time. Every workload's body is read.
	apiVersion := apiVersionLine(doc.text)
	isWorkload := bytes.Contains(apiVersion, []byte(" apps/")) || bytes.Contains(apiVersion, []byte(" batch/"))
	isCustom := bytes.Contains(apiVersion, []byte(".")) && !bytes.Contains(apiVersion, []byte(".k8s.io/"))
	return len(doc.text) >= skimFromBytes && !isWorkload || s.size >= largeInputBytes && isCustom
}

func apiVersionLine(text []byte) []byte {
	_, value, _ := bytes.Cut(text, []byte("\napiVersion:"))
	return firstLine(value)
}

// unreadTag marks a top-level value that has not been parsed.
const unreadTag = "!rehook/unread"

var plainKey = regexp.MustCompile(`^([a-z][A-Za-z0-9]*):(?:[ \r\n]|$)`)

// section is a top-level key with its value.
type section struct {
	key        string
	line       int
	start, end int
}

func isHeadKey(key string) bool { return key == "apiVersion" || key == "kind" || key == "metadata" }

// skeleton is a document with only apiVersion, kind and metadata spelled out.
//
// A line inside a quoted scalar can look like a top-level key. If it imitates
// one of the three, it repeats the real one and there is no skeleton; if it
// cuts one of them short, that no longer parses.
type skeleton struct {
	text     []byte
	sections []section
}

// newSkeleton returns nil where it cannot be sure that a full parse would agree.
// It looks for no key in the last keyless bytes.
func newSkeleton(text []byte, keyless int) *skeleton {
	sections := topLevelSections(text, keyless)
	if sections == nil || hasUnusualLineBreak(text) || mayHaveAnchor(text) || mayNestTooDeeply(text) {
		return nil
	}
	k := &skeleton{sections: sections}
	for _, s := range sections {
		if isHeadKey(s.key) {
			k.text = append(k.text, text[s.start:s.end]...)
		} else {
			k.text = append(k.text, s.key+": "+unreadTag+"\n"...)
		}
	}
	return k
}

// parse returns nil if the document needs a full parse after all.
func (k *skeleton) parse() *Node {
	sections := k.sections
	root, err := parseYAML(k.text)
	if err != nil || !IsMap(root) || len(root.Content) != 2*len(sections) || hasAnchor(root) {
		return nil
	}
	if root, err = resolve(Place{}, &budget{}, root); err != nil || len(root.Content) != 2*len(sections) {
		return nil
	}
	for i, s := range sections {
		shift := s.line - root.Content[2*i].Line
		for _, n := range root.Content[2*i : 2*i+2] {
			Walk(n, func(n *Node) { n.Line += shift })
		}
	}
	root.Line = sections[0].line
	if validate(Place{}, root) != nil || !IsMap(Get(root, "metadata")) {
		return nil
	}
	return root
}

// hasAnchor finds what the body may refer to.
func hasAnchor(root *Node) (found bool) {
	Walk(root, func(n *Node) { found = found || n.Anchor != "" })
	return found
}

func topLevelSections(text []byte, keyless int) []section {
	var sections []section
	lines := lineCounter{text: text}
	for at, line := range unindentedLines(text[:len(text)-keyless]) {
		inValue := len(sections) > 0 && bytes.HasPrefix(line, []byte("- "))
		if inValue || isBlankOrComment(line) || at == 0 && isMarker(line, "---") && isBlankOrComment(line[3:]) {
			continue
		}
		match := plainKey.FindSubmatch(line)
		if match == nil || len(sections) > 32 {
			return nil
		}
		key := string(match[1])
		if key == "items" || slices.ContainsFunc(sections, func(s section) bool { return s.key == key }) {
			return nil
		}
		if len(sections) > 0 {
			sections[len(sections)-1].end = at
		} else if !isPreamble(text[:at]) {
			return nil
		}
		sections = append(sections, section{key: key, line: lines.at(at), start: at, end: len(text)})
	}
	return sections
}

// isPreamble reports whether text has only a separator, comments and blank lines.
func isPreamble(text []byte) bool {
	for line := range bytes.Lines(text) {
		if !isBlankOrComment(line) && (!isMarker(line, "---") || !isBlankOrComment(line[3:])) {
			return false
		}
	}
	return true
}

func indentation(line []byte, characters string) int {
	return len(line) - len(bytes.TrimLeft(line, characters))
}

// hasUnusualLineBreak finds the breaks that YAML counts besides LF and CRLF.
func hasUnusualLineBreak(text []byte) bool {
	if returns := bytes.Count(text, []byte("\r")); returns > 0 && returns != bytes.Count(text, []byte("\r\n")) {
		return true
	}
	return bytes.ContainsRune(text, '\u0085') || bytes.ContainsRune(text, '\u2028') ||
		bytes.ContainsRune(text, '\u2029')
}

const longestTag = len("!!timestamp")

// mayHaveAnchor looks for & before a name and after an indicator or a tag, unlike "a && b" or "R&D".
func mayHaveAnchor(text []byte) bool {
	for offset := 0; ; offset++ {
		i := bytes.IndexByte(text[offset:], '&')
		if i < 0 || offset+i+1 == len(text) {
			return false
		}
		offset += i
		before := bytes.TrimRight(text[:offset], " \t")
		if next := text[offset+1]; next != ' ' && next != '&' && next != '\n' &&
			(len(before) == 0 || bytes.IndexByte([]byte(":-?[{,\n"), before[len(before)-1]) >= 0 ||
				bytes.HasPrefix(lastWord(before[max(len(before)-longestTag, 0):]), []byte("!"))) {
			return true
		}
	}
}

// mayNestTooDeeply looks for deep indentation and counts open brackets, whether or not they are in scalars.
func mayNestTooDeeply(text []byte) bool {
	// An indentation of two strides covers one of these stretches.
	const stride = maxNesting / 4
	for rest := text; len(rest) >= stride; rest = rest[stride:] {
		if isIndentation(rest[:stride]) {
			return true
		}
	}
	for _, pair := range []string{"[]", "{}"} {
		depth := 0
		for rest := text; ; {
			i := bytes.IndexByte(rest, pair[0])
			if i < 0 {
				break
			}
			if depth = max(depth-bytes.Count(rest[:i], []byte{pair[1]}), 0) + 1; depth > maxNesting/4 {
				return true
			}
			rest = rest[i+1:]
		}
	}
	return false
}

// isIndentation reports whether text has only spaces and the indicators that may stand among them.
func isIndentation(text []byte) bool {
	// Looking at bytes far apart first gets out of an ordinary indentation sooner.
	const gap = 25
	for first := range gap {
		for i := first; i < len(text); i += gap {
			if c := text[i]; c != ' ' && c != '-' && c != '?' && c != ':' {
				return false
			}
		}
	}
	return true
}

func isUnread(n *Node) bool { return n != nil && n.Kind == yaml.ScalarNode && n.Tag == unreadTag }

func isSkimmed(root *Node) bool { return slices.ContainsFunc(root.Content, isUnread) }
