package yaml

import "bytes"

// LargerThan reports whether the object, with its edits, takes more than size
// bytes as [JSONSize] counts them. It parses a body only if bounds from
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
		if len(m.doc.text) > unedited && m.doc.leastJSONSize() > unedited {
			return true
		} else if m.doc.greatestJSONSize() <= unedited {
			return false
		} else if exact, err := m.doc.jsonSize(); err == nil {
			return exact > unedited
		}
		m.load()
	}
	return JSONSize(m.root) > size
}

// leastJSONSize takes off the text all that JSON may not hold: spaces, line
// ends, comments, quotes, tags and escapes. It assumes that no large value is
// overwritten by a duplicate key.
func (d *document) leastJSONSize() int {
	d.measured.Do(func() {
		count := func(c byte) int { return bytes.Count(d.text, []byte{c}) }
		size := len(d.text) - len("---") - count(' ') - count('\n')*len(lineEnd(d.text)) - count('\'') -
			count('\\')*len("U00000041") - count('!')*longestTag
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

// jsonSize does not keep the tree, since a body that has been parsed is also copied, searched and read back.
func (d *document) jsonSize() (int, error) {
	if d.exactSize > 0 {
		return d.exactSize, nil
	}
	root, err := new(Stream).parseBody(d)
	if err == nil {
		d.exactSize = JSONSize(root)
	}
	return d.exactSize, err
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

// blockHeader reports whether a line ends with what may begin a block scalar, and whether only a tag or an anchor
// comes before that.
func blockHeader(line []byte) (found, isLone bool) {
	if bytes.IndexByte(line, '|') < 0 && bytes.IndexByte(line, '>') < 0 {
		return false, false
	}
	isLone = true
	for word := range bytes.FieldsSeq(line) {
		if found && word[0] == '#' {
			break
		}
		indicators, _, hasComment := bytes.Cut(word[1:], []byte("#"))
		found = (word[0] == '|' || word[0] == '>') && len(bytes.TrimLeft(indicators, "-+0123456789")) == 0
		if found && hasComment {
			break
		}
		isLone = isLone && (found || word[0] == '!' || word[0] == '&')
	}
	return found, found && isLone
}

// greatestJSONSize holds for text with no aliases. Indentation counts only where it may be a part of a block scalar.
func (d *document) greatestJSONSize() int {
	if d.greatestSize > 0 {
		return d.greatestSize
	}
	block := -1 // the indentation of a line that may have begun one
	for line := range bytes.Lines(d.text) {
		text := bytes.TrimLeft(line, " ")
		indent := len(line) - len(text)
		if indent <= block && len(text) > 0 && text[0] > ' ' {
			block = -1
		}
		if d.greatestSize += len(text); block >= 0 {
			d.greatestSize += max(indent-block, 0)
		}
		if found, isLone := blockHeader(text); isLone {
			block = 0 // its text may be indented less than it is
		} else if found && block < 0 {
			block = indent
		}
		for _, c := range text {
			d.greatestSize += int(growth[c])
		}
	}
	return d.greatestSize
}
