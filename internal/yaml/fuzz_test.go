package yaml

import (
	"bytes"
	"os"
	"path/filepath"
	"slices"
	"testing"
)

// FuzzSplit checks that cutting a file into documents loses and invents
// nothing, and that the short cut reads what a full parse reads.
func FuzzSplit(f *testing.F) {
	cases, err := filepath.Glob("../../testdata/cases/*.yaml")
	if err != nil || len(cases) == 0 {
		f.Fatalf("no cases: %v", err)
	}
	for _, name := range cases {
		data, err := os.ReadFile(name)
		if err != nil {
			f.Fatal(err)
		}
		f.Add(data)
	}
	for _, form := range forms {
		f.Add([]byte(form.text))
	}
	f.Fuzz(func(t *testing.T, data []byte) {
		s, err := Read(ParseAll, Input{Name: "in", Data: data})
		if err != nil {
			return
		}
		for _, doc := range s.documents {
			checkSkeleton(t, doc)
		}
		pieces, err := s.Pieces()
		if err != nil {
			t.Fatal(err)
		}
		output := bytes.Join(pieces, nil)
		again := read(t, string(output))
		if !slices.EqualFunc(s.Manifests(), again.Manifests(), func(a, b *Manifest) bool {
			return Equal(a.Get(), b.Get())
		}) {
			t.Fatalf("the output holds other objects:\n%q", output)
		}
		if second := write(t, again); second != string(output) {
			t.Fatalf("the output changes when fed back:\n%q\n%q", output, second)
		}
	})
}

// checkSkeleton skims a document whatever its size.
func checkSkeleton(t *testing.T, doc *document) {
	if short, all := topLevelSections(doc.text, doc.keyless), topLevelSections(doc.text, 0); !slices.Equal(short, all) {
		t.Fatalf("the last %d bytes of %q hide a key", doc.keyless, doc.text)
	}
	head := newSkeleton(doc.text, doc.keyless)
	if head == nil || doc.isList {
		return
	}
	root := head.parse()
	if root == nil {
		return
	}
	for _, key := range []string{"apiVersion", "kind", "metadata"} {
		// An object with no metadata is refused later, for want of a name.
		if full := doc.manifests[0].Get(key); full != nil && !Equal(Get(root, key), full) {
			t.Fatalf("skimming misreads %s in %q", key, doc.text)
		}
	}
}
