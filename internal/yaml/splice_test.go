package yaml

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"pgregory.net/rapid"
	helmyaml "sigs.k8s.io/yaml"

	"github.com/rehook/rehook/internal/property"
	"github.com/rehook/rehook/internal/yaml/yamltest"
)

// asHelmReads returns the document as JSON, by the parser that Helm and the engines use.
func asHelmReads(t fataler, text []byte) string {
	t.Helper()
	data, err := helmyaml.YAMLToJSON(text)
	if err != nil {
		t.Fatalf("%v in:\n%s", err, text)
	}
	return string(data)
}

func TestEditsTouchOnlyTheirLines(t *testing.T) {
	set := func(value string, path ...string) func(*Node) {
		return func(root *Node) {
			Set(Ensure(root, path[:len(path)-1]...), path[len(path)-1], String(value))
		}
	}
	for name, test := range map[string]struct {
		before, after string
		edit          func(*Node)
	}{
		"odd neighbours": {
			"a:    0755   # mode\nb: >\n    x\n\n    y\n\nc: [ yes,1.10 ]\nd: old # note\n",
			"a:    0755   # mode\nb: >\n    x\n\n    y\n\nc: [ yes,1.10 ]\nd: new # note\n", set("new", "d"),
		},
		"wide indentation": {"a:\n      b: 1\n\n# next\nc: 2\n",
			"a:\n      b: 1\n      z: \"no\"\n\n# next\nc: 2\n", set("no", "a", "z")},
		"null map": {"a: # why\nc: 2\n", "a: # why\n  z: x\nc: 2\n", set("x", "a", "z")},
		"flow map": {
			"a: {b: 010} # why\nc: 2\n", "a: {b: 010, z: x} # why\nc: 2\n", set("x", "a", "z"),
		},
		"duplicate beside": {"a: {b: 1, b: 2}\nc: 2\n", "a: {b: 1, b: 2}\nc: x\n", set("x", "c")},
		"anchor":           {"a: &m\n  b: 1\nc: *m\n", "a:\n  b: x\nc:\n  b: 1\n", set("x", "a", "b")},
		"scalar that ends like a comment": {
			"a: \"b\n#c\"\n# it's next\nd: 1\n", "a: x\n# it's next\nd: 1\n", set("x", "a"),
		},
		"first key of an item": {
			"a:\n- b: 1\n  c: 2\n", "a:\n- c: 2\n", func(root *Node) { Delete(Items(root, "a")[0], "b") },
		},
		"comments of a removed key": {
			"a: # one\n  # two\n  b: 1 # three\nc: 2\n", "# one\n# two\n# three\nc: 2\n", func(root *Node) {
				Delete(root, "a")
			},
		},
		"removed and set again": {
			"metadata:\n  annotations:\n    # why\n    a: b\n  name: x\n",
			"metadata:\n  annotations:\n    # why\n    c: d\n  name: x\n",
			func(root *Node) {
				Delete(Get(root, "metadata"), "annotations")
				set("d", "metadata", "annotations", "c")(root)
			},
		},
	} {
		t.Run(name, func(t *testing.T) {
			const head = "--- # start\n# Source: c/t.yaml\napiVersion: v1\nkind: X\n"
			for _, saved := range []func(string) string{strings.Clone, withCRLF} {
				s := read(t, saved(head+test.before))
				test.edit(s.Manifests()[0].Edit())
				if diff := cmp.Diff(saved(head+test.after), write(t, s)); diff != "" {
					t.Error(diff)
				}
			}
		})
	}
}

func TestDuplicatesAndMergesAreReadAsByHelm(t *testing.T) {
	property.Check(t, 200, func(t *rapid.T) {
		text := "apiVersion: v1\nkind: X\n"
		for i := range rapid.IntRange(1, 4).Draw(t, "maps") {
			choices := []string{
				"a: %d", "b: %d", `"a": %d`, "a: {x: %d}", "a: {z: %d}", "b: null # %d", "<<: {a: %d}", `"<<": %d`,
			}
			for j := range i {
				other := rapid.IntRange(0, i-1).Draw(t, "other")
				choices = append(choices, fmt.Sprintf("<<: *m%d # %%d", j),
					fmt.Sprintf("<<: [*m%d, {b: %%d}, *m%d]", j, other), fmt.Sprintf("a: *m%d # %%d", j))
			}
			text += fmt.Sprintf("m%d: &m%d\n", rapid.IntRange(0, 3).Draw(t, "key"), i)
			for j, line := range rapid.SliceOfN(rapid.SampledFrom(choices), 1, 5).Draw(t, "entries") {
				text += "  " + fmt.Sprintf(line, 10*i+j) + "\n"
			}
		}
		resolved, err := encode(read(t, text).Manifests()[0].Get(), keepStyles)
		if err != nil {
			t.Fatal(err)
		}
		if got, want := asHelmReads(t, resolved), asHelmReads(t, []byte(text)); got != want {
			t.Fatalf("%s\nis read as\n%s\nand by Helm as\n%s", text, got, want)
		}
	})
}

func TestRandomEditsReadBack(t *testing.T) {
	property.Check(t, 200, func(t *rapid.T) {
		root := Map("apiVersion", "v1", "kind", "X")
		Set(root, "metadata", Map("name", "a"))
		Set(root, "spec", yamltest.Map(t, 3))
		text := yamltest.Write(t, root)
		s := read(t, text)
		m := s.Manifests()[0]
		if !Equal(m.Get(), root) {
			t.Fatalf("misread:\n%s", text)
		}
		// The same edits go to the tree that the text was written from.
		for range rapid.IntRange(1, 4).Draw(t, "edits") {
			edit, got, want := randomEdit(t), collections(Get(m.Edit(), "spec")), collections(Get(root, "spec"))
			i := rapid.IntRange(0, len(want)-1).Draw(t, "place")
			edit(got[i])
			edit(want[i])
		}
		output := write(t, s)
		if !Equal(read(t, output).Manifests()[0].Get(), root) ||
			asHelmReads(t, []byte(output)) != asHelmReads(t, []byte(yamltest.Flow(root))) {
			t.Fatalf("%s\nbecame\n%s\nwant\n%s", text, output, yamltest.Flow(root))
		}
		// The parser itself overlooks a comment above an item that is written {}.
		parsed, _ := parseYAML([]byte(text))
		for _, comment := range Comments(parsed) {
			if count := strings.Count(output, comment); count == 0 ||
				count > 1 && !strings.Contains(text, "<<:") && !strings.Contains(text, "shadowed") {
				t.Fatalf("%s\nbecame\n%s\nwhich has %q %d times", text, output, comment, count)
			}
		}
	})
}

func collections(root *Node) (all []*Node) {
	Walk(root, func(n *Node) {
		if IsMap(n) || IsList(n) {
			all = append(all, n)
		}
	})
	return all
}

func randomEdit(t *rapid.T) func(*Node) {
	value, text := yamltest.Value(t, 1), yamltest.Text(t)
	action, choice := rapid.SampledFrom([]string{"add", "remove", "replace", "retext"}).Draw(t, "action"),
		rapid.IntRange(0, 9).Draw(t, "entry")
	return func(n *Node) {
		all := entries(n)
		i := choice % max(len(all), 1)
		switch {
		case (action == "add" || len(all) == 0) && IsMap(n):
			Set(n, "added", Clone(value))
		case action == "add" || len(all) == 0:
			Append(n, Clone(value))
		case action == "retext" && IsScalar(all[i].value):
			SetText(all[i].value, text)
		case IsList(n):
			n.Content = slices.Delete(n.Content, i, i+1)
		case action == "remove":
			Delete(n, all[i].key.Value)
		default:
			Set(n, all[i].key.Value, Clone(value))
		}
	}
}
