package previous

import (
	"bytes"
	"cmp"
	"slices"
	"strconv"
	"strings"

	"github.com/rehook/rehook/internal/release"
	"github.com/rehook/rehook/internal/volatile"
	"github.com/rehook/rehook/internal/yaml"
)

// edit gives a field of an object a value.
type edit struct {
	position int
	path     []string
	value    *yaml.Node
}

func (e edit) in(root *yaml.Node) *yaml.Node {
	node, _ := release.ChangingField{Path: e.path}.In(root)
	return node
}

func (e edit) isDone(root *yaml.Node) bool {
	node := e.in(root)
	if yaml.IsScalar(node) && yaml.IsScalar(e.value) {
		return node.Value == e.value.Value && (isText(node) || !isText(e.value))
	}
	return yaml.Equal(node, e.value)
}

// isText reports whether kubectl reads a node as a string. Without quotes, yes is none.
func isText(n *yaml.Node) bool {
	return yaml.IsScalar(n) && n.ShortTag() == "!!str" && (n.Style != 0 || !slices.Contains(oldBooleans, n.Value))
}

// oldBooleans are text in YAML 1.2, and booleans in the YAML 1.1 that kubectl reads.
var oldBooleans = strings.Fields("y Y yes Yes YES on On ON n N no No NO off Off OFF")

// haveSameShape reports whether two lists of objects differ only in scalars.
// An old value that breaks out of its place in the chart's text changes more.
func haveSameShape(objects, others []*object) bool {
	return slices.EqualFunc(objects, others, func(o, other *object) bool {
		return other != nil &&
			!slices.ContainsFunc(volatile.Differences(o.Get(), other.Get()), func(path []string) bool {
				own, changed := edit{path: path}.in(o.Get()), edit{path: path}.in(other.Get())
				// A bare yes could not be quoted later, since that would count as no change.
				return !yaml.IsScalar(own) || !yaml.IsScalar(changed) ||
					changed.ShortTag() == "!!str" && !isText(changed)
			})
	})
}

// write makes the edits in the latest render.
func (w *work) write() error {
	byLine := slices.SortedStableFunc(slices.Values(w.objects), func(a, b *object) int {
		return cmp.Compare(a.Place.Line, b.Place.Line)
	})
	// The encoder would lay a value out in its own way, and the output must be byte for byte what it was.
	s, r, err := load(w.Request.Namespace, yaml.Input{Name: "chart", Data: w.editText()})
	if err != nil || !haveSameShape(byLine, r.Objects()) {
		if s, r, err = load(w.Request.Namespace, yaml.Input{Name: "chart", Data: w.latest.Manifests}); err != nil {
			return err
		}
	}
	inOrder := func(objects []*object) []*object {
		edited := map[*object]*object{}
		for i, o := range byLine {
			edited[o] = objects[i]
		}
		ordered := make([]*object, len(w.objects))
		for i, o := range w.objects {
			ordered[i] = edited[o]
		}
		return ordered
	}
	objects := inOrder(r.Objects())
	for _, e := range w.edits {
		if o := objects[e.position]; !e.isDone(o.Get()) {
			e.apply(o.Edit())
		}
	}
	for position, revision := range w.revisions {
		objects[position].SetAnnotation(release.AnnotationRevision, strconv.Itoa(revision))
	}
	pieces, err := s.Pieces()
	if err != nil {
		return err
	}
	for _, o := range w.added {
		text, err := o.Text()
		if err != nil {
			return err
		}
		pieces = append(pieces, []byte("---\n"), bytes.TrimPrefix(text, []byte("---\n")))
	}
	w.manifests = bytes.Join(pieces, nil)
	if _, w.all, err = load(w.Request.Namespace, yaml.Input{Name: "chart", Data: w.manifests}); err != nil {
		return err
	}
	w.written = inOrder(w.all.Objects())
	return nil
}

func (e edit) apply(root *yaml.Node) {
	switch node := e.in(root); {
	case yaml.IsScalar(node) && isText(e.value):
		yaml.SetText(node, e.value.Value)
	case node != nil:
		*node = *yaml.Detach(e.value)
	default:
		last := len(e.path) - 1
		yaml.Set(edit{path: e.path[:last]}.in(root), e.path[last], yaml.Detach(e.value))
	}
}

// editText makes those edits in the render's text that need no other quoting.
func (w *work) editText() []byte {
	text := string(w.latest.Manifests)
	starts := []int{0, 0} // of each line, counted from 1
	for line := range strings.Lines(text) {
		starts = append(starts, starts[len(starts)-1]+len(line))
	}
	type replacement struct {
		at       int
		from, to string
	}
	var replacements []replacement
	for _, e := range w.edits {
		o := w.objects[e.position]
		node := e.in(o.Get())
		if !yaml.IsScalar(node) || !yaml.IsScalar(e.value) || node.Value == e.value.Value ||
			!isSpeltAlike(node.Value, e.value.Value) {
			continue
		}
		line := o.Place.Line + node.Line - o.Get().Line
		if line < 1 || line+1 >= len(starts) {
			continue
		}
		start := min(starts[line]+node.Column-1, starts[line+1])
		below := text[starts[line+1]:]
		indent := "\n" + below[:len(below)-len(strings.TrimLeft(below, " "))]
		inBlock := func(value string) string {
			return strings.ReplaceAll("\n"+strings.TrimSuffix(value, "\n"), "\n", indent)
		}
		for _, spell := range []func(string) string{
			strconv.Quote, inBlock, func(value string) string { return value },
		} {
			from := spell(node.Value)
			if at := strings.Index(text[start:min(starts[line+1]+len(from), len(text))], from); at >= 0 &&
				start+at < starts[line+1] {
				replacements = append(replacements, replacement{start + at, from, spell(e.value.Value)})
				break
			}
		}
	}
	slices.SortFunc(replacements, func(a, b replacement) int { return cmp.Compare(a.at, b.at) })
	var out []byte
	done := 0
	for _, r := range replacements {
		if r.at >= done {
			out, done = append(append(out, text[done:r.at]...), r.to...), r.at+len(r.from)
		}
	}
	return append(out, text[done:]...)
}

// isSpeltAlike reports whether old has no character that YAML may act on, but for those that the new text has too.
func isSpeltAlike(fresh, old string) bool {
	const harmless = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789+/=._-"
	return fresh != "" && old != "" && strings.Trim(old, " ") == old && !strings.ContainsFunc(old, func(r rune) bool {
		return !strings.ContainsRune(harmless, r) && !strings.ContainsRune(fresh, r)
	})
}
