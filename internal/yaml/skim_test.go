package yaml

import (
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/rehook/rehook/internal/property"
	"github.com/rehook/rehook/internal/yaml/yamltest"
)

func TestOnlyWhatIsCertainIsSkimmed(t *testing.T) {
	padding := "padding: " + strings.Repeat("x", skimFromBytes) + "\n"
	const head = "apiVersion: v1\nkind: X\n"
	for name, test := range map[string]struct {
		text    string
		skimmed bool
	}{
		"plain":                  {"--- # a\n# Source: c/t.yaml\n" + object("a") + "rules:\n- a && b, R&D\n", true},
		"CRLF":                   {withCRLF(object("a")), true},
		"flow metadata":          {head + "metadata: {name: a}\n", true},
		"quoted key":             {object("a") + "\"metadata\": {name: b}\n", false},
		"escaped key":            {object("a") + "\"\\x6bind\": Y\n", false},
		"merged key":             {object("a") + "<<: {kind: Y}\n", false},
		"repeated key":           {object("a") + "kind: Y\n", false},
		"key inside a scalar":    {object("a") + "a: \"b\nkind: Y\"\n", false},
		"key inside the name":    {head + "metadata:\n  name: \"a\nb: c\"\n", false},
		"anchor in the body":     {head + "a: &m {name: a}\nmetadata: *m\n", false},
		"anchor after a tag":     {head + "metadata: !!map &m {name: a}\na: *m\n", false},
		"key after a line break": {object("a") + "a: b\u0085kind: Y\n", false},
		"list": {
			"apiVersion: v1\nkind: List\nmetadata: {}\nitems: [" + jsonObject("a") + "]\n", false,
		},
	} {
		if got := isSkimmed(skimmed(t, test.text+padding).root); got != test.skimmed {
			t.Errorf("%s: skimmed is %t", name, got)
		}
	}
}

func TestEditOfSkimmedMetadataAgreesWithFullParse(t *testing.T) {
	property.Check(t, 200, func(t *rapid.T) {
		metadata := Map("name", "a")
		Set(metadata, "annotations", yamltest.Map(t, 1))
		root := Map("apiVersion", "v1", "kind", "X", "padding", strings.Repeat("x", skimFromBytes))
		Set(root, "metadata", metadata)
		Set(root, "spec",
			rapid.SampledFrom([]*Node{metadata, Get(metadata, "annotations"), yamltest.Value(t, 2)}).Draw(t, "spec"))
		text, edit := yamltest.Write(t, root)+"---\n"+object("last"), randomEdit(t)

		var outputs []string
		for _, mode := range []Mode{ParseOnDemand, ParseAll} {
			s, err := Read(mode, Input{Data: []byte(text)})
			if err != nil {
				t.Fatal(err)
			}
			edit(Get(s.Manifests()[0].EditMetadata(), "annotations"))
			outputs = append(outputs, strings.Replace(write(t, s), strings.Repeat("x", skimFromBytes-1), "", 1))
		}
		if outputs[0] != outputs[1] {
			t.Fatalf("skimmed, the output is\n%s\nand parsed\n%s", outputs[0], outputs[1])
		}
	})
}

func TestParsingTheBodyRepeatsNoCommentOfTheMetadata(t *testing.T) {
	s := read(t, "apiVersion: v1\nkind: X\nmetadata: {name: a} # note\npadding: "+strings.Repeat("x", skimFromBytes)+
		"\n---\n"+object("last"))
	Set(Get(s.Manifests()[0].Edit(), "metadata"), "name", String("b"))
	if got := strings.Count(write(t, s), "# note"); got != 1 {
		t.Errorf("the comment stands %d times", got)
	}
}

func TestEditOfSkimmedMetadataDoesNotCopyTheBody(t *testing.T) {
	body := "  schema: " + strings.Repeat("x", skimFromBytes) + "\n"
	input := []byte(object("a") + "spec:\n" + body + "---\n" + object("last"))
	s, err := Read(ParseOnDemand, Input{Data: input})
	if err != nil {
		t.Fatal(err)
	}
	Set(s.Manifests()[0].EditMetadata(), "name", String("b"))
	pieces, err := s.Pieces()
	if err != nil {
		t.Fatal(err)
	}
	if want := object("b") + "spec:\n"; string(pieces[0]) != want || string(pieces[1]) != body ||
		&pieces[1][0] != &input[len(want)] {
		t.Errorf("the pieces are %.80q", pieces)
	}
}
