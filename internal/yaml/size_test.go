package yaml

import (
	"math"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/rehook/rehook/internal/property"
	"github.com/rehook/rehook/internal/yaml/yamltest"
)

// skimmed reads a document that is not the last, so that its body is not parsed.
func skimmed(t fataler, text string) *Manifest {
	t.Helper()
	return read(t, text+"---\n"+object("last")).Manifests()[0]
}

func TestSizeIsThatOfTheStoredJSON(t *testing.T) {
	for name, body := range map[string]string{
		"schema": "spec:\n" + strings.Repeat("                - description: some words on a field\n", 1000),
		"dashboard": "data:\n  a.json: |\n    {\n" +
			strings.Repeat("                        \"query\": \"a < b\",\n", 1000),
		"comments": "spec: {a: null, b: 1, c: true, d: 2001-02-03}\n" +
			strings.Repeat("# "+strings.Repeat("x", 80)+"\n", 1000),
		"escapes": "spec: \"" + strings.Repeat(`\U00000041\x42\e\L`, 1000) + "\"\n",
		"lone header": "spec:\n  a:\n" + strings.Repeat(" ", 90) + "!!str |2 # note\n" +
			strings.Repeat(strings.Repeat(" ", 80)+"x\n", 1000),
		"quotes": "spec: '" + strings.Repeat("''", 3000) + "'\n",
		"flow":   "spec: [" + strings.Repeat("{a},b,", 1000) + "]\n",
	} {
		text := object("a") + body
		stored := asHelmReads(t, []byte(text))
		for _, edit := range []string{"", "<a note>"} {
			size := len(stored)
			if edit != "" {
				size += len(`,"note":"\u003ca note\u003e"`)
			}
			for limit, want := range map[int]bool{size / 10: true, size - 1: true, size: false, size * 10: false} {
				m := skimmed(t, text)
				if edit != "" {
					Set(m.EditMetadata(), "note", String(edit))
				}
				if m.LargerThan(limit) != want {
					t.Errorf("%s of %d bytes is larger than %d: %t", name, size, limit, !want)
				}
			}
		}
	}
}

func TestBoundsSpareTheParseOfALargeSchema(t *testing.T) {
	text := object("a") + "spec:\n" + strings.Repeat("                - description: some words on a field\n", 1000)
	size := len(asHelmReads(t, []byte(text)))
	for _, limit := range []int{size * 95 / 100, size * 105 / 100} {
		if m := skimmed(t, text); m.LargerThan(limit) != (size > limit) || m.doc.exactSize > 0 {
			t.Errorf("the limit %d took a parse of %d bytes", limit, size)
		}
	}
}

func TestBoundsHoldForEveryWayOfWriting(t *testing.T) {
	property.Check(t, 1000, func(t *rapid.T) {
		root := Map("apiVersion", "v1", "kind", "X")
		Set(root, "metadata", Map("name", "a"))
		Set(root, "spec", yamltest.Value(t, 3))
		m := read(t, yamltest.Write(t, root)).Manifests()[0]
		if newSkeleton(m.doc.text, 0) == nil {
			return
		}
		if b, size := boundsOf(m.doc.text, math.MaxInt), JSONSize(m.root); size < b.least || size > b.greatest {
			t.Fatalf("%d is not within %v for\n%s", size, b, m.doc.text)
		}
	})
}
