package yaml

import (
	"bytes"
	"slices"
)

// IsZero reports whether n is there, and is an empty text, list or mapping, false or 0.
func IsZero(n *Node) bool {
	switch {
	case IsNull(n):
		return false
	case !IsScalar(n):
		return len(n.Content) == 0
	case n.ShortTag() == StringTag:
		return n.Value == ""
	}
	return slices.Contains([]string{"0", "false", "False", "FALSE"}, n.Value)
}

// MayHaveZero is false if the object's body is unparsed and its text gives none of the keys a value that [IsZero].
// It keeps its answer, so all callers must give the same keys.
func (m *Manifest) MayHaveZero(keys map[string]bool) bool {
	if m.doc.isList || !isSkimmed(m.root) {
		return true
	}
	m.doc.scanned.Do(func() {
		m.doc.hasZero = anyValue(m.doc.text, func(before, after []byte) bool {
			return startsWithZero(after) && keys[string(lastWord(before))]
		})
	})
	return m.doc.hasZero
}

// MayHaveNull is false if the object's body is unparsed and its text gives no key a null.
func (m *Manifest) MayHaveNull() bool {
	return m.doc.isList || !isSkimmed(m.root) || anyValue(m.doc.text, isNullAt)
}

// anyValue reports whether match holds for the text before and after some colon.
func anyValue(text []byte, match func(before, after []byte) bool) bool {
	for at := 0; ; at++ {
		next := bytes.IndexByte(text[at:], ':')
		if next < 0 {
			return false
		}
		if at += next; match(text[:at], text[at+1:]) {
			return true
		}
	}
}

func skipSpace(text []byte) []byte {
	for len(text) > 0 && text[0] <= ' ' {
		text = text[1:]
	}
	return text
}

func startsWithZero(text []byte) bool {
	if text = skipSpace(text); len(text) < 2 {
		return len(text) == 1
	}
	switch text[0] {
	case '0':
		return true
	case 'f', 'F':
		return bytes.EqualFold(text[:min(len(text), len("false"))], []byte("false"))
	case '"', '\'':
		return text[1] == text[0]
	case '{', '[':
		rest := skipSpace(text[1:])
		return len(rest) > 0 && (rest[0] == '}' || rest[0] == ']')
	}
	return false
}

func lastWord(text []byte) []byte {
	text = bytes.TrimRight(text, `"' `)
	return text[bytes.LastIndexAny(text, " \t\n\"'{,")+1:]
}

// isNullAt takes a key with nothing after it for null, unless the next line is indented further or starts a list.
func isNullAt(before, after []byte) bool {
	value := skipSpace(after)
	if len(value) == 0 || bytes.IndexByte([]byte("~,}#"), value[0]) >= 0 ||
		bytes.EqualFold(value[:min(len(value), len("null"))], []byte("null")) {
		return true
	}
	gap := after[:len(after)-len(value)]
	lineEnd := bytes.LastIndexByte(gap, '\n')
	if lineEnd < 0 {
		return false
	}
	line := before[bytes.LastIndexByte(before, '\n')+1:]
	keyColumn, nextColumn := len(line)-len(bytes.TrimLeft(line, " -")), len(gap)-lineEnd-1
	return nextColumn < keyColumn || nextColumn == keyColumn && !bytes.HasPrefix(value, []byte("- "))
}
