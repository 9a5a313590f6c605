package yaml

import (
	"bytes"
	"fmt"
	"sync"
)

// Input is one file, or standard input.
type Input struct {
	Name string
	Data []byte
}

// Mode says how much of the input is parsed.
type Mode bool

// Both modes give the same result on valid input.
const (
	ParseOnDemand Mode = false
	ParseAll      Mode = true
)

// Stream is a sequence of documents.
type Stream struct {
	documents []*document
	budget    budget
	mode      Mode
	size      int // of all input
	err       error
}

// document is the text between two separators.
type document struct {
	place      Place
	text       []byte // from its --- line, if it has one
	trailer    []byte // its ... line
	keyless    int    // how many of text's last bytes are known to hold no top-level key
	exactSize  int    // as JSON
	bounds     bounds
	measured   sync.Once
	hasZero    bool
	scanned    sync.Once
	repeated   string // a key that a mapping has twice
	searched   sync.Once
	lacks      []string // the words that were looked for in vain
	manifests  []*Manifest
	isLast     bool // of its input, which may have been cut off
	wasSkimmed bool // if not, no read needs to look for an unparsed body
	isList     bool
	isAdded    bool // it has no original to compare with
	rewrite    bool // the text is no manifest that an engine would read
}

// Read splits and parses the inputs.
func Read(mode Mode, inputs ...Input) (*Stream, error) {
	s := &Stream{mode: mode}
	for _, input := range inputs {
		if s.size += len(input.Data); s.size > MaxInputBytes {
			return nil, InputTooLarge(input.Name)
		}
		text, err := decode(input.Data)
		if err != nil {
			return nil, fmt.Errorf("%s: %w", input.Name, err)
		}
		documents, err := s.split(input.Name, text)
		if err != nil {
			return nil, err
		}
		if len(documents) > 0 {
			documents[len(documents)-1].isLast = true
		}
		s.documents = append(s.documents, documents...)
	}
	if err := s.open(); err != nil {
		return nil, err
	}
	return s, nil
}

// FromNodes makes a stream of copies of objects that are already parsed.
func FromNodes(name string, nodes []*Node) (*Stream, error) {
	s := &Stream{mode: ParseAll}
	for _, node := range nodes {
		doc := &document{place: Place{File: name, Line: 1}, isList: true, rewrite: true}
		root, err := resolve(doc.place, &s.budget, Clone(node))
		if err != nil {
			return nil, err
		}
		if err := s.collect(doc, root); err != nil {
			return nil, err
		}
		s.documents = append(s.documents, doc)
	}
	return s, nil
}

// Manifests returns the objects that have not been removed, in order.
func (s *Stream) Manifests() []*Manifest {
	var all []*Manifest
	for _, doc := range s.documents {
		all = appendLive(all, doc.manifests)
	}
	return all
}

func appendLive(all, manifests []*Manifest) []*Manifest {
	for _, m := range manifests {
		if !m.removed {
			all = append(all, m)
		}
		all = appendLive(all, m.copies)
	}
	return all
}

// Append adds a new object at the end.
func (s *Stream) Append(root *Node) *Manifest {
	doc := &document{isList: true, isAdded: true, rewrite: true}
	m := &Manifest{stream: s, doc: doc, root: root}
	doc.manifests = []*Manifest{m}
	s.documents = append(s.documents, doc)
	return m
}

// Err returns the first error met while parsing a body on demand.
func (s *Stream) Err() error { return s.err }

// Pieces returns the stream's text, as slices to write one after the other.
// Unchanged documents share the input's memory.
func (s *Stream) Pieces() ([][]byte, error) {
	var manifests []*Manifest
	counts := map[*document]int{} // of the documents that are written manifest by manifest
	for _, doc := range s.documents {
		if doc.changed() {
			live := appendLive(nil, doc.manifests)
			manifests, counts[doc] = append(manifests, live...), len(live)
		}
	}
	written, err := outputs(manifests)
	if err != nil {
		return nil, err
	}
	var out joiner
	for _, doc := range s.documents {
		if count, changed := counts[doc]; changed {
			out.addAll(written[:count])
			written = written[count:]
		} else {
			out.add(doc.text, doc.trailer)
		}
	}
	return out.pieces, s.err
}

// PiecesOf is [Stream.Pieces] for the given manifests, in their order.
func PiecesOf(manifests []*Manifest) ([][]byte, error) {
	var out joiner
	written, err := outputs(manifests)
	out.addAll(written)
	return out.pieces, err
}

func (d *document) changed() bool {
	for _, m := range d.manifests {
		if m.removed || len(m.copies) > 0 || m.Changed() {
			return true
		}
	}
	return d.rewrite
}

// joiner puts separators between documents that lack them.
type joiner struct {
	pieces    [][]byte
	documents int
}

func (j *joiner) addAll(texts []output) {
	for _, text := range texts {
		j.add(text.head, text.tail)
	}
}

func (j *joiner) add(text, trailer []byte) {
	if len(text)+len(trailer) == 0 {
		return
	}
	separator := []byte("---" + lineEnd(text))
	if j.documents > 0 {
		// Readers take a stream that starts with a brace for JSON, which has no separators.
		if j.documents == 1 && bytes.HasPrefix(bytes.TrimSpace(j.pieces[0]), []byte("{")) {
			j.pieces = append([][]byte{separator}, j.pieces...)
		}
		last := j.pieces[len(j.pieces)-1]
		if !bytes.HasSuffix(last, []byte("\n")) {
			j.pieces = append(j.pieces, []byte(lineEnd(last)))
		}
		switch {
		case hasDirective(text) && !isMarker(last, "..."):
			j.pieces = append(j.pieces, []byte("..."+lineEnd(text)))
		case !hasDirective(text) && !isMarker(text, "---"):
			j.pieces = append(j.pieces, separator)
		}
	}
	j.documents++
	for _, piece := range [][]byte{text, trailer} {
		if len(piece) > 0 {
			j.pieces = append(j.pieces, piece)
		}
	}
}

func lineEnd(text []byte) string {
	if i := bytes.IndexByte(text, '\n'); i > 0 && text[i-1] == '\r' {
		return "\r\n"
	}
	return "\n"
}
