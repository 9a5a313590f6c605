package volatile

import (
	"maps"
	"slices"
	"testing"
	"text/template/parse"
)

// shapeOf returns the text of each template of a file, with its actions left out, and the volatile functions that they
// call.
func shapeOf(trees map[string]*parse.Tree) (texts map[string]string, calls []string) {
	texts = map[string]string{}
	for name, tree := range trees {
		texts[name] = ""
		walk(tree.Root, func(node parse.Node) {
			switch n := node.(type) {
			case *parse.TextNode:
				texts[name] += string(n.Text)
			case *parse.StringNode:
				// Rewrite quotes a text that ends in a brace.
				if len(n.Text) > 0 && n.Text[len(n.Text)-1] == '{' {
					texts[name] += n.Text
				}
			case *parse.IdentifierNode:
				if _, known := causeOf(n.Ident); known {
					calls = append(calls, n.Ident)
				}
			}
		})
	}
	return texts, calls
}

// A rewritten template parses, prints the same text, and calls nothing volatile.
func FuzzRewrite(f *testing.F) {
	for _, seed := range []string{
		`key: {{ randAlphaNum 16 | b64enc | quote }}`,
		`{{ date "2006" now }} {{ now.Unix }} {{ (genCA "ca" 1).Cert }}`,
		`{{ 16 | randAlpha }}{{/* uuidv4 */}}`,
		`data: { {{- uuidv4 }}: 1}`,
		`{{- define "a" }}{{ with $s := lookup "v1" "Secret" "" "a" }}{{ $s }}{{ else if ago . }}b{{ end }}{{ end }}`,
		`{{ range $i, $n := until (randInt 1 3) }}{{ template "a" uuidv4 }}{{ break }}{{ end }}`,
		`{{ include (printf "%s/a" .Template.BasePath) . }}{{ $.Release.Revision }}`,
		`{{ printf "}}%s" (randAlphaNum 5) }}`,
		`{{$id:=uuidv4}}{{ range $i,$c:=shuffle "ab" }}{{ end }}`,
	} {
		f.Add([]byte(seed))
	}
	const name = "chart/templates/a.yaml"
	f.Fuzz(func(t *testing.T, text []byte) {
		uses := ReadTemplates(map[string][]byte{name: text}).UsesOf(name)
		before, err := parseFile(name, text)
		if err != nil {
			return
		}
		want, calls := shapeOf(before)
		if len(calls) > 0 && !Mentions(text) {
			t.Errorf("Mentions misses %q", calls)
		}
		if len(calls) == 0 && uses.Has(Random, Clock, Lookups) {
			t.Errorf("it calls nothing, but uses %v", uses)
		}
		rewritten, err := Rewrite(name, text)
		if err != nil {
			t.Fatal(err)
		}
		after, err := parseFile(name, rewritten)
		if err != nil {
			t.Fatalf("%q: %v", rewritten, err)
		}
		got, left := shapeOf(after)
		if !maps.Equal(got, want) || len(left) > 0 {
			t.Errorf("%q prints %q, not %q, and calls %q", rewritten, got, want, slices.Compact(left))
		}
	})
}
