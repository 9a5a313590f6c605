package yaml

import (
	"bytes"
)

// LargerThan reports whether the object, with its edits, takes more than size
// bytes as [tree.JSONSize] counts them. It parses a body only if bounds from
// the text do not decide, so a large CRD is rarely parsed.
func (m *Manifest) LargerThan(size int) bool {
	if text := m.doc.text; !m.doc.isList && m.before == nil && len(text)*(1+greatestGrowth) <= size &&
		!mayHaveAnchor(text) {
		return false
	}
	if !m.doc.isList && isSkimmed(m.root) {
		unedited := size
		if m.before != nil {
			unedited -= JSONSize(m.root) - JSONSize(m.before)
		}
		if text := m.doc.text; len(text) > unedited && m.doc.leastJSONSize() > unedited {
			return true
		} else if greatestJSONSize(text) <= unedited {
			return false
		}
		m.load()
	}
	return JSONSize(m.root) > size
}

// leastJSONSize takes off the text all that JSON may not hold: spaces, line
// ends, comments, quotes and escapes. It assumes that no large value is
// overwritten by a duplicate key.
func (d *document) leastJSONSize() int {
	d.measured.Do(func() {
		count := func(c byte) int { return bytes.Count(d.text, []byte{c}) }
		size := len(d.text) - len("---") - count(' ') - count('\n')*len(lineEnd(d.text)) - count('\'') -
			count('\\')*len("U00000041")
		for rest, found := d.text, true; found; {
			if _, rest, found = bytes.Cut(rest, []byte("#")); found {
				comment := firstLine(rest)
				size, rest = size-1-len(comment), rest[len(comment):]
			}
		}
		d.leastSize = size
	})
	return d.leastSize
}

// MeasureAhead starts on what [Manifest.LargerThan] will ask of the largest documents, beside the caller's other work.
func (s *Stream) MeasureAhead(size int) {
	for _, doc := range s.documents {
		if len(doc.text) > size {
			go doc.leastJSONSize()
		}
	}
}

const greatestGrowth = 12

// growth is the most that JSON can add for a character: an escape, or the
// quotes, brackets and null of the entry that it starts.
var growth = [256]uint8{'\n': 1, '\t': 1, '"': 1, '<': 5, '>': 5, '&': 5, '\\': 4, ':': greatestGrowth,
	'?': greatestGrowth, ',': greatestGrowth, '{': greatestGrowth, '[': greatestGrowth, '-': 6}

// greatestJSONSize holds for text with no aliases.
func greatestJSONSize(text []byte) int {
	size := len(text)
	for _, c := range text {
		size += int(growth[c])
	}
	return size
}
