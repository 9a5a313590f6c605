package yaml

import (
	"bytes"
	"encoding/binary"
	"fmt"
	"strings"
	"testing"
	"unicode/utf16"

	"github.com/google/go-cmp/cmp"
)

// fataler is what testing.T and rapid.T share.
type fataler interface {
	Helper()
	Fatalf(format string, args ...any)
}

func read(t fataler, text string) *Stream {
	t.Helper()
	s, err := Read(ParseOnDemand, Input{Name: "in", Data: []byte(text)})
	if err != nil {
		t.Fatalf("%v in:\n%s", err, text)
	}
	return s
}

func write(t fataler, s *Stream) string {
	t.Helper()
	pieces, err := s.Pieces()
	if err != nil {
		t.Fatalf("%v", err)
	}
	return string(bytes.Join(pieces, nil))
}

func object(name string) string {
	return "apiVersion: v1\nkind: ConfigMap\nmetadata:\n  name: " + name + "\n"
}

func jsonObject(name string) string {
	return `{"apiVersion":"v1","kind":"ConfigMap","metadata":{"name":"` + name + `"}}`
}

func inUTF16(order binary.AppendByteOrder, text string) string {
	var data []byte
	for _, unit := range utf16.Encode([]rune(text)) {
		data = order.AppendUint16(data, unit)
	}
	return string(data)
}

func withCRLF(text string) string { return strings.ReplaceAll(text, "\n", "\r\n") }

var two = object("a") + "---\n" + object("b")

// forms come out as they went in, unless they have an output.
var forms = []struct{ name, text, names, output string }{
	{name: "two documents", text: two, names: "a b"},
	{name: "no final line end", text: strings.TrimSpace(two), names: "a b"},
	{name: "empty documents", text: "---\n---\n\n---\n# Source: c/t.yaml\n# nothing\n---\nnull\n---\n" + two + "---\n",
		names: "a b"},
	{name: "only comments", text: "# nothing\n"},
	{name: "comment after separator", text: "--- # one\n" + object("a") + "---\t#two\n" + object("b"), names: "a b"},
	{name: "end markers", text: object("a") + "...\n---\n" + object("b") + "... # done\n", names: "a b"},
	{name: "end marker alone", text: object("a") + "...\n" + object("b"), names: "a b",
		output: object("a") + "...\n---\n" + object("b")},
	{name: "directive", text: "%YAML 1.1\n---\n" + two, names: "a b"},
	{name: "markers in scalars", text: object("a") + "data:\n  a: |\n    ---\n    ...\n  b: '---'\n---x: 1\n",
		names: "a"},
	{name: "indented document", text: "  apiVersion: v1\n  kind: X\n  metadata: {name: a}\n", names: "a"},
	{name: "CRLF", text: withCRLF(two), names: "a b"},
	{name: "CR", text: strings.ReplaceAll(two, "\n", "\r"), names: "a b", output: two},
	{name: "BOM", text: "\ufeff" + two, names: "a b", output: two},
	{name: "BOM before separator", text: object("a") + "\ufeff---\n" + object("b"), names: "a b", output: two},
	{name: "BOM after separator", text: object("a") + "---\n\ufeff" + object("b"), names: "a b", output: two},
	{name: "UTF-16LE", text: inUTF16(binary.LittleEndian, "\ufeff"+withCRLF(object("名😀"))), names: "名😀",
		output: withCRLF(object("名😀"))},
	{name: "UTF-16BE", text: inUTF16(binary.BigEndian, "\ufeff"+two), names: "a b", output: two},
	{name: "UTF-16 with no mark", text: inUTF16(binary.LittleEndian, two), names: "a b", output: two},
	{
		name: "pull report", text: "Pulled: example.org/shop:1\nDigest: sha256:0a\n---\n" + two, names: "a b",
		output: "# Pulled: example.org/shop:1\n# Digest: sha256:0a\n---\n" + two,
	},
	{name: "JSON", text: jsonObject("a"), names: "a"},
	{name: "JSON with tabs", text: "{\n\t\"apiVersion\": \"v1\",\n\t\"kind\": \"X\",\n\t\"metadata\": {\n" +
		"\t\t\"name\": \"a\"\n\t}\n}\n", names: "a"},
	{name: "JSON lines", text: jsonObject("a") + "\n" + jsonObject("b"), names: "a b",
		output: "---\n" + jsonObject("a") + "\n---\n" + jsonObject("b")},
	{name: "JSON array", text: "[" + jsonObject("a") + "," + jsonObject("b") + "]", names: "a b", output: two},
	{name: "JSON escapes", text: jsonObject(`a\/\\/\ud83d\ude00\u0041\u0042`), names: `a/\/😀AB`,
		output: jsonObject(`a/\\/😀\u0041\u0042`)},
	{name: "JSON with YAML's line breaks", text: jsonObject("a\u0085b\x7f"), names: "a\u0085b\x7f",
		output: jsonObject(`a\u0085b\u007f`)},
	{name: "List", text: "apiVersion: v1\nkind: List\nitems:\n- " + jsonObject("a") + "\n- " + jsonObject("b") + "\n",
		names: "a b"},
	{name: "empty List", text: "apiVersion: v1\nkind: List\nitems:\n"},
	{name: "typed list", text: "apiVersion: v1\nkind: ConfigMapList\nitems:\n- metadata: {name: a}\n", names: "a"},
	{name: "nested lists", text: "kind: List\nitems:\n- kind: List\n  items: [" + jsonObject("a") + "]\n", names: "a"},
	{name: "kind that ends in List", text: "apiVersion: x/v1\nkind: AllowList\nmetadata: {name: a}\nspec: {}\n",
		names: "a"},
	{name: "anchors", text: "apiVersion: v1\nkind: X\nx: &m {name: &n a}\nmetadata:\n  <<: *m\n  labels: {app: *n}\n",
		names: "a"},
	{name: "duplicate keys", text: object("z") + "  name: a\n", names: "a"},
	{name: "null annotations", text: object("a") + "  annotations: null\n  labels:\n", names: "a"},
}

func TestForms(t *testing.T) {
	for _, form := range forms {
		t.Run(form.name, func(t *testing.T) {
			s := read(t, form.text)
			var names []string
			for _, m := range s.Manifests() {
				names = append(names, Text(m.Get("metadata", "name")))
			}
			if got := strings.Join(names, " "); got != form.names {
				t.Errorf("names %q, want %q", got, form.names)
			}
			want := form.text
			if form.output != "" {
				want = form.output
			}
			if diff := cmp.Diff(want, write(t, s)); diff != "" {
				t.Error(diff)
			}

			for _, m := range s.Manifests() {
				Set(Ensure(m.EditMetadata(), "annotations"), "edited", String("yes"))
			}
			edited := read(t, write(t, s)).Manifests()
			if len(edited) != len(names) {
				t.Fatalf("%d objects after an edit, want %d", len(edited), len(names))
			}
			for i, m := range edited {
				if Text(m.Get("metadata"), "annotations", "edited") != "yes" ||
					Text(m.Get("metadata", "name")) != names[i] {
					t.Errorf("the edit went wrong:\n%s", write(t, s))
				}
			}
		})
	}
}

func TestFilesAreJoinedWithSeparators(t *testing.T) {
	s, err := Read(ParseOnDemand,
		Input{Data: []byte(jsonObject("a"))}, Input{}, Input{Data: []byte("# b\n" + object("b"))},
		Input{Data: []byte("%YAML 1.1\n---\n" + object("c"))}, Input{Data: []byte("---\n" + object("d"))})
	if err != nil {
		t.Fatal(err)
	}
	want := "---\n" + jsonObject("a") + "\n---\n# b\n" + object("b") + "...\n%YAML 1.1\n---\n" + object("c") +
		"---\n" + object("d")
	if diff := cmp.Diff(want, write(t, s)); diff != "" {
		t.Error(diff)
	}
}

func TestErrorsNameThePlaceAndNoValue(t *testing.T) {
	const (
		before = "---\n# Source: c/one.yaml\napiVersion: v1\nkind: X\n---\n# Source: c/two.yaml\n"
		secret = "apiVersion: v1\nkind: Secret\nstringData:\n  user: a\n" // ends on line 10
	)
	for name, test := range map[string]struct{ text, want string }{
		"no kind":       {"apiVersion: v1\npassword: hunter2\n", "in:7 (c/two.yaml): the object has no kind"},
		"no apiVersion": {"kind: Secret\n", "in:7 (c/two.yaml): the object has no apiVersion"},
		"scalar":        {"hunter2\n", "in:7 (c/two.yaml): the document is not a Kubernetes object"},
		"annotations": {
			secret + "metadata:\n  annotations: hunter2\n", "in:7 (c/two.yaml): metadata.annotations is not a map",
		},
		"item of a List": {"kind: List\nitems:\n- " + jsonObject("a") +
			"\n- a: hunter2\n", "in:10 (c/two.yaml): the object has no kind"},
		"indentation": {secret +
			"  a: b\n password: hunter2\nz: 1\n", "in:12 (c/two.yaml): invalid YAML: did not find expected key"},
		"text after quote": {secret +
			"  a: b\n  password: 'x'hunter2'\nz: 1\n", "in:12 (c/two.yaml): invalid YAML: did not find expected key"},
		"colon": {secret +
			"  password: hunter2: x\nz: 1\n", "in:11 (c/two.yaml): invalid YAML: mapping values are not allowed"},
		"open quote": {secret +
			"  password: \"hunter2\nz: 1\n", "in:11 (c/two.yaml): invalid YAML: found unexpected end of stream"},
		"open bracket": {secret +
			"  password: [hunter2\nz: 1\n", "in:11 (c/two.yaml): invalid YAML: did not find expected ',' or ']'"},
		"star": {
			secret + "  password: *hunter2\nz: 1\n", "in:11 (c/two.yaml): invalid YAML: a value starts with *",
		},
		"escape": {
			secret + "  password: \"\\hunter2\"\nz: 1\n", "in:11 (c/two.yaml): invalid YAML: found unknown escape",
		},
		"tab": {secret + "data:\n\tpassword: hunter2\n",
			"in:12 (c/two.yaml): invalid YAML: found character that cannot start any token; indent with spaces"},
		"no-break space": {"kind:\u00a0hunter2\napiVersion: v1\n", "in:8 (c/two.yaml): invalid YAML: mapping " +
			"values are not allowed in this context; this line or the one before has a no-break"},
		"fence": {"```yaml\n" + secret, "in:7 (c/two.yaml): invalid YAML: found character that cannot " +
			"start any token; remove the Markdown fence"},
		"template": {secret + "  a: {{ .hunter2 }}-b\n", "in:11 (c/two.yaml): invalid YAML: did not find " +
			"expected key; if this is a template"},
		"control": {
			secret + "  password: hunter2\x1b\nz: 1\n", "in:11 (c/two.yaml): invalid YAML: control characters",
		},
		"merge": {secret + "  <<: hunter2\n", "in:11 (c/two.yaml): a merge key needs a map"},
		"cycle": {
			secret + "data: &hunter2\n  a: *hunter2\n", "in:12 (c/two.yaml): an anchor contains itself",
		},
		"end marker": {secret + "... hunter2\n", "in:11 (c/two.yaml): text follows the end marker"},
		"Latin-1":    {secret + "  password: hunter2\xe9\n", "in: line 11 is not UTF-8"},
	} {
		t.Run(name, func(t *testing.T) {
			_, err := Read(ParseOnDemand, Input{Name: "in", Data: []byte(before + test.text)})
			if err == nil || !strings.HasPrefix(err.Error(), test.want) || strings.Contains(err.Error(), "hunter2") {
				t.Errorf("got %v, want %s", err, test.want)
			}
		})
	}
}

func TestBrokenEncodingsAreRefused(t *testing.T) {
	for text, want := range map[string]string{
		"\xff\xfe\x00\x00a\x00\x00\x00": "control characters", // UTF-32
		"\xff\xfea\x00b":                "middle of a character",
	} {
		if _, err := Read(ParseOnDemand, Input{Data: []byte(text)}); err == nil ||
			!strings.Contains(err.Error(), want) {
			t.Errorf("%q: got %v, want %s", text, err, want)
		}
	}
}

func TestBodyOfLargeDocumentIsParsedOnDemand(t *testing.T) {
	text := object("a") + "data:\n  big: " + strings.Repeat("x", skimFromBytes) + "\n broken: 1\n---\n" + object("last")
	const want = "in:7: invalid YAML"
	if _, err := Read(ParseAll, Input{Name: "in", Data: []byte(text)}); err == nil ||
		!strings.HasPrefix(err.Error(), want) {
		t.Errorf("a full parse gives %v", err)
	}
	s := read(t, text)
	m := s.Manifests()[0]
	Set(m.EditMetadata(), "name", String("b"))
	if diff := cmp.Diff(strings.Replace(text, "name: a", "name: b", 1), write(t, s)); diff != "" {
		t.Error(diff)
	}
	m.Get("data")
	if _, err := s.Pieces(); err == nil || !strings.HasPrefix(err.Error(), want) {
		t.Errorf("reading the body gives %v", err)
	}
}

func TestSmallCustomResourcesAreSkimmedOnlyInLargeInput(t *testing.T) {
	const broken = "---\napiVersion: %s\nkind: Thing\nmetadata: {name: b}\nspec:\n  a: 1\n b: 2\n---\n"
	large := object("a") + "data:\n  big: " + strings.Repeat("x", largeInputBytes) + "\n"
	for _, test := range []struct {
		before, apiVersion string
		parsed             bool
	}{
		{large, "example.org/v1", false}, {large, "apps/v1", true}, {large, "networking.k8s.io/v1", true},
		{"", "example.org/v1", true},
	} {
		_, err := Read(ParseOnDemand, Input{
			Name: "in", Data: []byte(test.before + fmt.Sprintf(broken, test.apiVersion)),
		})
		if (err != nil) != test.parsed {
			t.Errorf("%s after %d bytes: %v", test.apiVersion, len(test.before), err)
		}
	}
}

func TestCutOffLastDocumentIsAnErrorAtAnySize(t *testing.T) {
	for _, size := range []int{10, skimFromBytes, 2 * largeInputBytes} {
		for _, end := range []string{`url: "https://exa`, "url: 'a\n    b\n", "args: [a, b", "args: [\n  a,\n", "ur"} {
			cut := Input{Name: "cut", Data: []byte(two + "---\n" + object("c") + "data:\n  pad: " +
				strings.Repeat("p", size) + "\n  " + end)}
			_, err := Read(ParseOnDemand, cut, Input{Name: "whole", Data: []byte(object("d"))})
			if err == nil || !strings.HasPrefix(err.Error(), "cut:") {
				t.Errorf("%q after %d bytes: %v", end, size, err)
			}
		}
	}
}
