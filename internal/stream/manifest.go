package stream

import (
	"bytes"

	"github.com/rehook/rehook/internal/tree"
)

// Manifest is one Kubernetes object of a stream.
type Manifest struct {
	Place Place

	stream  *Stream
	doc     *document
	root    *tree.Node
	before  *tree.Node // root as it was read; nil until the first edit
	copies  []*Manifest
	removed bool
	broken  bool
}

// Get returns the node at path. Only a path outside apiVersion, kind and
// metadata parses the body.
func (m *Manifest) Get(path ...string) *tree.Node {
	if len(path) == 0 || !isHeadKey(path[0]) {
		m.load()
	}
	if len(path) == 0 {
		m.restoreOrder()
	}
	return tree.Get(m.root, path...)
}

// Edit returns the whole object, to be changed. Call it before changing any
// node that Get returned.
func (m *Manifest) Edit() *tree.Node {
	m.load()
	m.remember()
	return m.root
}

// EditMetadata returns the metadata, to be changed, and leaves the body unparsed.
func (m *Manifest) EditMetadata() *tree.Node {
	m.remember()
	return tree.Ensure(m.root, "metadata")
}

func (m *Manifest) remember() {
	if m.before == nil && !m.doc.isAdded {
		m.before = tree.Clone(m.root)
	}
}

func (m *Manifest) load() {
	if m.broken || m.doc.isList || !isSkimmed(m.root) {
		return
	}
	root, err := m.stream.parseBody(m.doc)
	if err == nil {
		err = validate(m.Place, root)
	}
	if err != nil {
		if m.broken = true; m.stream.err == nil {
			m.stream.err = err
		}
		return
	}
	if m.before != nil {
		m.before = tree.Clone(root)
	}
	tree.Set(root, "metadata", tree.Get(m.root, "metadata"))
	m.root = root
}

// Changed reports whether the object differs from what was read.
func (m *Manifest) Changed() bool {
	m.restoreOrder()
	return m.before != nil && !tree.Equal(m.before, m.root)
}

// restoreOrder keeps a key in its place when one rule removes it and another sets it again.
func (m *Manifest) restoreOrder() {
	if m.before != nil {
		tree.RestoreOrder(tree.Get(m.root, "metadata"), tree.Get(m.before, "metadata"))
	}
}

// Copy adds a copy of the object right after it.
func (m *Manifest) Copy() *Manifest {
	m.Edit()
	clone := &Manifest{Place: m.Place, stream: m.stream, doc: m.doc, root: tree.Clone(m.root), before: m.before, broken: m.broken}
	m.copies = append(m.copies, clone)
	return clone
}

// Remove takes the object out of the stream.
func (m *Manifest) Remove() { m.removed = true }

// CompactSize estimates the size of the object as JSON from its text alone.
// It returns 0 for what is surely below the given size.
func (m *Manifest) CompactSize(from int) int {
	if m.doc.isList {
		return len(tree.Canonical(nil, m.root))
	}
	if len(m.doc.text) < from {
		return 0
	}
	return len(m.doc.text) - repeatedSpaces(m.doc.text)
}

// Text returns the object as a document of its own. Only the lines of what
// changed are rewritten, where the document's form allows it.
func (m *Manifest) Text() ([]byte, error) {
	if changed := m.Changed(); !m.doc.isList {
		if !changed {
			return m.doc.text, nil
		}
		if text, ok := splice(m.doc.text, m.before, m.root); ok && m.readsBack(text) {
			return text, nil
		}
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
		if err == nil && m.readsBack(text) {
			return text, nil
		}
	}
	return nil, m.Place.Errorf("the object cannot be written back as YAML without changing a value")
}

// readsBack guards every rewrite: a value must never change on the way out.
func (m *Manifest) readsBack(text []byte) bool {
	if isSkimmed(m.root) && !m.doc.isList {
		if head := newSkeleton(text); head != nil && tree.Equal(head.parse(), m.root) {
			return true
		}
		m.load()
	}
	root, err := parse(m.Place, &budget{}, text)
	return err == nil && tree.Equal(root, m.root)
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
