package yaml

import (
	"bytes"
	"slices"
)

// Manifest is one Kubernetes object of a stream.
type Manifest struct {
	Place Place

	stream  *Stream
	doc     *document
	root    *Node
	before  *Node // root as it was read; nil until the first edit
	copies  []*Manifest
	removed bool
	broken  bool
	// isWrittenAnew is set if the text may not be reused.
	isWrittenAnew bool
}

// Get returns the node at path. Only a path outside apiVersion, kind and
// metadata parses the body.
func (m *Manifest) Get(path ...string) *Node {
	if len(path) == 0 || !isHeadKey(path[0]) {
		m.load()
	}
	if len(path) == 0 {
		m.restoreOrder()
	}
	return Get(m.root, path...)
}

// MayContain is false if the object's body is unparsed and its text lacks the word, so that Get need not be asked.
func (m *Manifest) MayContain(word string) bool {
	if m.doc.isList || !isSkimmed(m.root) {
		return true
	}
	// A rule and the judge ask the same of megabytes of text.
	if !slices.Contains(m.doc.lacks, word) {
		if bytes.Contains(m.doc.text, []byte(word)) {
			return true
		}
		m.doc.lacks = append(m.doc.lacks, word)
	}
	return false
}

// UnreadHas is true only if the object's body is unparsed and has the text, so that Get need not be asked.
func (m *Manifest) UnreadHas(text string) bool {
	return !m.doc.isList && isSkimmed(m.root) && bytes.Contains(m.doc.text, []byte(text))
}

// Edit returns the whole object, to be changed. Call it before changing any
// node that Get returned.
func (m *Manifest) Edit() *Node {
	m.load()
	m.remember()
	return m.root
}

// EditMetadata returns the metadata, to be changed, and leaves the body unparsed.
func (m *Manifest) EditMetadata() *Node {
	m.remember()
	return Ensure(m.root, "metadata")
}

func (m *Manifest) remember() {
	if m.before == nil && !m.doc.isAdded {
		m.before = Clone(m.root)
	}
}

func (m *Manifest) load() {
	if !m.doc.wasSkimmed || m.broken || m.doc.isList || !isSkimmed(m.root) {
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
		m.before = Clone(root)
	}
	if Get(root, "metadata") != nil {
		Replace(root, "metadata", Get(m.root, "metadata"))
	}
	m.root = root
}

// Changed reports whether the object differs from what was read.
func (m *Manifest) Changed() bool {
	m.restoreOrder()
	return m.isWrittenAnew || m.before != nil && !Equal(m.before, m.root)
}

// Watch returns a function that reports whether a value or the order of keys has changed since its last call.
func (m *Manifest) Watch() func() bool {
	seen := Clone(m.root)
	return func() bool {
		if Equal(seen, m.root) {
			return false
		}
		seen = Clone(m.root)
		return true
	}
}

// restoreOrder keeps a key in its place when one rule removes it and another sets it again.
func (m *Manifest) restoreOrder() {
	if m.before != nil {
		RestoreOrder(Get(m.root, "metadata"), Get(m.before, "metadata"))
	}
}

// Copy adds a copy of the object right after it.
func (m *Manifest) Copy() *Manifest {
	m.Edit()
	clone := &Manifest{
		Place: m.Place, stream: m.stream, doc: m.doc, root: Clone(m.root), before: m.before, broken: m.broken,
	}
	clone.isWrittenAnew = m.isWrittenAnew
	m.copies = append(m.copies, clone)
	return clone
}

// Remove takes the object out of the stream.
func (m *Manifest) Remove() { m.removed = true }
