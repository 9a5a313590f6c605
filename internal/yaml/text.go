package yaml

import (
	"bytes"
	"slices"
)

// output is a document's text in two parts, so that a large body that stays as it was need not be copied.
type output struct{ head, tail []byte }

// outputs is [Manifest.Text] for many, with the common case done in parallel.
func outputs(manifests []*Manifest) ([]output, error) {
	var small []int
	for i, m := range manifests {
		// Several large ones at once would multiply the peak of memory.
		if m.Changed() && !m.doc.isList && len(m.doc.text)-m.unreadTail() < 64<<10 {
			small = append(small, i)
		}
	}
	all := make([]output, len(manifests))
	inParallel(len(small), func(n int) { all[small[n]] = manifests[small[n]].spliced() })
	for i, m := range manifests {
		var err error
		if all[i].head == nil {
			all[i].head, err = m.Text()
		}
		if err != nil {
			return nil, err
		}
	}
	return all, nil
}

// Text returns the object as a document of its own. Only the lines of what
// changed are rewritten, where the document's form allows it.
func (m *Manifest) Text() ([]byte, error) {
	if text := m.inLayout(); text.head != nil {
		return append(slices.Clip(text.head), text.tail...), nil
	}
	m.load()
	if m.broken {
		return nil, m.stream.err
	}
	for _, style := range []scalarStyle{keepStyles, quoteMultiline, quoteAll} {
		body, err := encode(m.root, style)
		text := m.withPreamble(body)
		if !m.doc.isList {
			text = withLostComments(text, m.doc.text, m.before)
		}
		if err == nil && m.matches(text) {
			return text, nil
		}
	}
	return nil, m.Place.Errorf("the object cannot be written back as YAML without changing a value")
}

// KeepsLayout reports whether [Manifest.Text] rewrites only the lines of what changed.
func (m *Manifest) KeepsLayout() bool { return m.inLayout().head != nil }

// inLayout returns the text in the document's own layout, or none if its form does not allow that.
func (m *Manifest) inLayout() output {
	switch changed := m.Changed(); {
	case m.doc.isList:
		return output{}
	case !changed:
		return output{head: m.doc.text}
	}
	text := m.spliced()
	if text.head == nil && isSkimmed(m.root) {
		m.load()
		return m.spliced()
	}
	return text
}

// spliced rewrites the lines of what changed, or returns no text. It changes nothing, so several may run at once.
func (m *Manifest) spliced() output {
	if m.isWrittenAnew {
		return output{}
	}
	if cut := len(m.doc.text) - m.unreadTail(); cut < len(m.doc.text) {
		head, tail := m.doc.text[:cut], m.doc.text[cut:]
		lastLine := head[bytes.LastIndexByte(head[:cut-1], '\n'):]
		// A comment that lost its place goes to the end of the text, which must then be the document's.
		if text, ok := splice(head, m.before, m.root); ok && bytes.HasSuffix(text, lastLine) && m.matches(text) {
			return output{text, tail}
		}
	}
	if text, ok := splice(m.doc.text, m.before, m.root); ok && m.matches(text) {
		return output{head: text}
	}
	return output{}
}

// unreadTail returns how many of the document's last bytes lie inside a value that has not been parsed.
func (m *Manifest) unreadTail() int {
	if !isUnread(m.root.Content[len(m.root.Content)-1]) {
		return 0
	}
	return m.doc.keyless
}

// matches guards every rewrite, since a value must never change on the way out.
// It compares text with as much of the object as is parsed.
func (m *Manifest) matches(text []byte) bool {
	if isSkimmed(m.root) && !m.doc.isList {
		head := newSkeleton(text, 0)
		return head != nil && Equal(head.parse(), m.root)
	}
	root, err := parse(m.Place, &budget{}, text)
	return err == nil && Equal(root, m.root)
}

// withPreamble puts the document's separator and leading comments before body.
func (m *Manifest) withPreamble(body []byte) []byte {
	var text []byte
	if m.doc.isList && m.Place.Template != "" {
		text = []byte("---\n" + sourceComment + m.Place.Template + "\n")
	}
	if !m.doc.isList && !hasUnusualLineBreak(m.doc.text) {
		for line := range bytes.Lines(m.doc.text) {
			if !isPreamble(line) {
				break
			}
			text = append(append(text, bytes.TrimRight(line, "\r\n")...), '\n')
		}
		// The parser hands the last block of these comments to the first key as well.
		for line := range bytes.Lines(body) {
			if !isBlankOrComment(line) || !bytes.Contains(text, bytes.TrimSpace(line)) {
				break
			}
			body = body[len(line):]
		}
	}
	text = append(text, body...)
	if end := lineEnd(m.doc.text); end != "\n" {
		text = bytes.ReplaceAll(text, []byte("\n"), []byte(end))
	}
	return text
}
