package yaml

// RepeatedKey returns a key that one mapping of the object's document has twice, or "".
// Helm takes the last value, and kustomize refuses the document.
func (m *Manifest) RepeatedKey() string {
	if m.isWrittenAnew || m.doc.rewrite {
		return ""
	}
	m.doc.searched.Do(func() {
		// The object's own tree has each key once. An error shows when that is read.
		root, _ := parseYAML(m.doc.text)
		Walk(root, func(n *Node) {
			if !IsMap(n) || isPlainMapping(n) {
				return
			}
			seen := map[string]bool{}
			for key := range Fields(n) {
				if seen[key] {
					m.doc.repeated = key
				}
				seen[key] = true
			}
		})
	})
	return m.doc.repeated
}

// WriteAnew has the object written from its tree and not from its text, and so with each key once.
func (m *Manifest) WriteAnew() {
	m.Edit()
	m.isWrittenAnew = true
}
