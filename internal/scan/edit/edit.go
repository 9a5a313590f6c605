// Package edit changes Applications and ApplicationSets in their files, and leaves all other text as it is.
package edit

import (
	"bytes"
	"errors"
	"io"
	"maps"
	"slices"
	"strings"
	"unicode/utf8"

	goyaml "go.yaml.in/yaml/v3"

	"github.com/rehook/rehook/internal/yaml"
)

// Change edits one object, in which aliases and merge keys are spelled out.
type Change func(root *yaml.Node) error

var (
	errShared = errors.New("the place to edit is shared through a YAML anchor or merge key")
	errLayout = errors.New("the edit cannot be made without rewriting other lines")
)

// File returns a file's content with its objects changed, by their index. An object that cannot be edited
// stays as it is, and has the reason in refused.
func File(data []byte, changes map[int]Change) (edited []byte, refused map[int]error) {
	refused = map[int]error{}
	text, hasMark := bytes.CutPrefix(data, []byte(byteOrderMark))
	f, err := open(text)
	wanted := map[int]*yaml.Node{}
	for index, change := range changes {
		switch {
		case err != nil:
			refused[index] = err
		case index >= len(f.objects):
			refused[index] = errors.New("the file has changed")
		default:
			root := yaml.Clone(f.objects[index])
			if err := change(root); err != nil {
				refused[index] = err
			} else {
				wanted[index] = root
			}
		}
	}
	if len(wanted) == 0 {
		return data, refused
	}
	if edited, err = f.write(wanted, nil); err != nil {
		edited = f.writeEach(wanted, refused)
	}
	if hasMark {
		edited = append([]byte(byteOrderMark), edited...)
	}
	return edited, refused
}

const byteOrderMark = "\uFEFF"

// file holds each object twice: as it is written, and as it is read.
type file struct {
	text             []byte
	written, objects []*yaml.Node
}

func open(text []byte) (file, error) {
	// The parser counts these as line ends too.
	hasOddBreak := bytes.ContainsAny(bytes.ReplaceAll(text, []byte("\r\n"), nil), "\r\u0085\u2028\u2029")
	if !utf8.Valid(text) || bytes.IndexByte(text, 0) >= 0 || hasOddBreak {
		return file{}, errors.New("the file is not in UTF-8 with LF or CRLF line ends")
	}
	f := file{text: text}
	var err error
	if f.objects, err = read(text); err != nil {
		return file{}, err
	}
	for decoder := goyaml.NewDecoder(bytes.NewReader(text)); err == nil; {
		var document yaml.Node
		if err = decoder.Decode(&document); err == nil {
			f.written = append(f.written, objectsIn(document.Content[0])...)
		}
	}
	if !errors.Is(err, io.EOF) || len(f.written) != len(f.objects) {
		return file{}, errors.New("the file is not a stream of YAML documents")
	}
	return f, nil
}

func objectsIn(n *yaml.Node) (objects []*yaml.Node) {
	if strings.HasSuffix(yaml.Text(n, "kind"), "List") && yaml.Get(n, "items") != nil {
		n = yaml.Get(n, "items")
	}
	if !yaml.IsList(n) && !yaml.IsNull(n) {
		return []*yaml.Node{n}
	}
	for _, item := range n.Content {
		objects = append(objects, objectsIn(item)...)
	}
	return objects
}

func read(text []byte) (objects []*yaml.Node, err error) {
	s, err := yaml.Read(yaml.ParseAll, yaml.Input{Name: "the file", Data: text})
	if err != nil {
		return nil, err
	}
	for _, m := range s.Manifests() {
		objects = append(objects, m.Get())
	}
	return objects, nil
}

// write returns the text, once it has read back as the wanted objects among the others.
// For the objects in early, a new key goes before the last one.
func (f file) write(wanted map[int]*yaml.Node, early map[int]bool) ([]byte, error) {
	s := newSplicer(f.text)
	for _, index := range slices.Sorted(maps.Keys(wanted)) {
		s.object(f.written[index], f.objects[index], wanted[index], early[index])
	}
	text, ok := s.result()
	objects, err := read(text)
	ok = ok && err == nil && len(objects) == len(f.objects)
	for i := 0; ok && i < len(objects); i++ {
		want := wanted[i]
		if want == nil {
			want = f.objects[i]
		}
		ok = same(objects[i], want)
	}
	switch {
	case ok:
		return text, nil
	case s.metAnchor:
		return nil, errShared
	}
	return nil, errLayout
}

// writeEach finds out which objects stand in the way, and edits the others.
func (f file) writeEach(wanted map[int]*yaml.Node, refused map[int]error) []byte {
	early := map[int]bool{}
	for index, root := range wanted {
		alone := map[int]*yaml.Node{index: root}
		_, err := f.write(alone, early)
		if err != nil {
			// Text after a block scalar can change the line ends that it keeps.
			early[index] = true
			_, err = f.write(alone, early)
		}
		if err != nil {
			refused[index] = err
			delete(wanted, index)
		}
	}
	text, err := f.write(wanted, early)
	if err != nil {
		for index := range wanted {
			refused[index] = err
		}
		return f.text
	}
	return text
}

// same compares values, whatever the order of keys.
func same(a, b *yaml.Node) bool {
	switch {
	case yaml.IsList(a) && yaml.IsList(b):
		return slices.EqualFunc(a.Content, b.Content, same)
	case !yaml.IsMap(a) || !yaml.IsMap(b):
		return yaml.Equal(a, b)
	}
	for key, value := range yaml.Fields(a) {
		if other := yaml.Get(b, key); other == nil || !same(value, other) {
			return false
		}
	}
	return len(a.Content) == len(b.Content)
}

// Gives reports whether one Application's text is that of another with the settings, and nothing else.
func Gives(before []byte, settings Settings, after []byte) bool {
	old, oldErr := read(before)
	now, nowErr := read(after)
	return oldErr == nil && nowErr == nil && settings.Apply(old[0]) == nil && same(old[0], now[0])
}
