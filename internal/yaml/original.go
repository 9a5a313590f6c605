package yaml

// Originals returns the objects as they were read, whatever has been edited, added or removed since.
// They are for reading only.
func (s *Stream) Originals() []*Manifest {
	var all []*Manifest
	for _, doc := range s.documents {
		for _, m := range doc.manifests {
			switch {
			case doc.isAdded:
			case m.before == nil:
				all = append(all, m)
			default:
				all = append(all, &Manifest{Place: m.Place, stream: s, doc: doc, root: m.before})
			}
		}
	}
	return all
}

// Edited returns what has become of each of the Originals, or nil for one that was removed.
func (s *Stream) Edited() []*Manifest {
	var all []*Manifest
	for _, doc := range s.documents {
		for _, m := range doc.manifests {
			switch {
			case doc.isAdded:
			case m.removed:
				all = append(all, nil)
			default:
				all = append(all, m)
			}
		}
	}
	return all
}
