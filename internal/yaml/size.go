package yaml

// LargerThan reports whether the object, with its edits, takes more than size
// bytes as [JSONSize] counts them. It parses a body only if bounds from
// the text do not decide, so a large CRD is rarely parsed.
func (m *Manifest) LargerThan(size int) bool {
	if text := m.doc.text; !m.doc.isList && m.before == nil && len(text)*greatestGrowth <= size &&
		!mayHaveAnchor(text) {
		return false
	}
	if !m.doc.isList && isSkimmed(m.root) {
		unedited := size
		if m.before != nil {
			unedited -= JSONSize(m.root) - JSONSize(m.before)
		}
		if b := m.doc.sizeBounds(size); b.least > unedited || b.greatest <= unedited {
			return b.least > unedited
		} else if exact, err := m.doc.jsonSize(); err == nil {
			return exact > unedited
		}
		m.load()
	}
	return JSONSize(m.root) > size
}

// sizeBounds reads only as far as it takes to show that the document is well above size.
func (d *document) sizeBounds(size int) bounds {
	d.measured.Do(func() { d.bounds = boundsOf(d.text, size+size/32) })
	return d.bounds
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

// MeasureAhead starts on what [Manifest.LargerThan] will ask of large documents, beside the caller's other work.
func (s *Stream) MeasureAhead(size int) {
	for _, doc := range s.documents {
		if doc.wasSkimmed && len(doc.text)*greatestGrowth > size {
			go doc.sizeBounds(size)
		}
	}
}
