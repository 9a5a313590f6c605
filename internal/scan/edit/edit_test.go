package edit

import (
	"bytes"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"golang.org/x/text/encoding/unicode"

	"github.com/rehook/rehook/internal/scan/application"
)

const head = "apiVersion: argoproj.io/v1alpha1\nkind: Application\nmetadata: {name: shop}\n"

var (
	enable     = Settings{Parameters: []Parameter{{Name: "rehook.enabled", Value: "true"}}}
	everything = Settings{
		Parameters:        enable.Parameters,
		IgnoreDifferences: []application.IgnoreDifferences{{Kind: "Secret", Name: "db", JSONPointers: []string{"/data/password"}}},
		SyncOptions:       []string{"RespectIgnoreDifferences=true"},
	}
)

// In a case, a line that starts with + is added and one with - is removed, as in a diff.
var cases = map[string]struct {
	settings Settings
	diff     string
}{
	"block": {everything, `
 spec:
   # Ours.
   source:
     chart:   shop   # aligned
+    helm:
+      parameters:
+      - name: rehook.enabled
+        value: "true"
 
   syncPolicy:
     syncOptions:
       - CreateNamespace=true # needed
+      - RespectIgnoreDifferences=true
+  ignoreDifferences:
+  - kind: Secret
+    name: db
+    jsonPointers:
+    - /data/password
 # The end.
`},
	"what is there is joined": {everything, `
 spec:
   source:
     helm:
       values: |
         a: 1
         # no comment
       parameters:
         - {name: a, value: b}
+        - {name: rehook.enabled, value: "true"}
   ignoreDifferences:
   - group: ""
     kind: Secret
     name: db
     jsonPointers:
     - /data/key
+    - /data/password
   syncPolicy: {syncOptions: [RespectIgnoreDifferences=true]}
`},
	"flow": {enable, `
 spec:
-  source: {chart: shop} # short
+  source: {chart: shop, helm: {parameters: [{name: rehook.enabled, value: "true"}]}} # short
`},
	"the second source's plugin": {Settings{Parameters: []Parameter{{Source: 1, OfPlugin: true, Name: "rehook.exact", Value: "true"}}}, `
 spec:
   sources:
   - ref: values
   - plugin:
       name: rehook
+      parameters:
+      - name: rehook.exact
+        string: "true"
     path: shop
`},
	"an anchor that the edit does not reach": {enable, `
 spec:
   project: &name shop
   source:
     chart: *name
+    helm:
+      parameters:
+      - name: rehook.enabled
+        value: "true"
`},
}

func sides(diff string) (before, after string) {
	before, after = head, head
	for line := range strings.Lines(diff[1:]) {
		if line[0] != '+' {
			before += line[1:]
		}
		if line[0] != '-' {
			after += line[1:]
		}
	}
	return before, after
}

func TestOnlyTheNewLinesChange(t *testing.T) {
	forms := map[string]func(string) string{
		"plain":           func(s string) string { return s },
		"CRLF":            func(s string) string { return strings.ReplaceAll(s, "\n", "\r\n") },
		"byte order mark": func(s string) string { return byteOrderMark + s },
		"before another":  func(s string) string { return "---\n" + s + "---\n" + head + "spec:   {source: {chart: other}}\n" },
	}
	for name, c := range cases {
		for form, write := range forms {
			t.Run(name+"/"+form, func(t *testing.T) {
				before, after := sides(c.diff)
				for _, input := range []string{before, after} {
					got, refused := File([]byte(write(input)), map[int]Settings{0: c.settings})
					if diff := cmp.Diff(write(after), string(got)); diff != "" || len(refused) > 0 {
						t.Errorf("refused: %v\n%s", refused, diff)
					}
				}
			})
		}
	}
}

func TestTemplateKeepsItsCascade(t *testing.T) {
	const set = "apiVersion: argoproj.io/v1alpha1\nkind: ApplicationSet\nspec:\n  template:\n    spec: {}\n    metadata:\n      name: a\n"
	for policy, want := range map[string]string{
		"": "      finalizers:\n      - resources-finalizer.argocd.argoproj.io\n      - hook\n",
		"  syncPolicy: {preserveResourcesOnDeletion: true}\n": "      finalizers:\n      - hook\n",
	} {
		got, _ := File([]byte(set+policy), map[int]Settings{0: {Finalizers: []string{"hook"}}})
		if diff := cmp.Diff(set+want+policy, string(got)); diff != "" {
			t.Error(diff)
		}
	}
}

func TestWhatCannotBeEditedStays(t *testing.T) {
	utf16, err := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(head + "spec:\n  source:\n    chart: a\n")
	if err != nil {
		t.Fatal(err)
	}
	for text, reason := range map[string]string{
		head + "spec:\n  source:\n    helm:\n      parameters: [{name: rehook.enabled, value: \"false\"}]\n":                                  "sets rehook.enabled to another value",
		head + "spec:\n  source: {chart: a}\n  syncPolicy: {syncOptions: [RespectIgnoreDifferences=false]}\n":                                 "sets RespectIgnoreDifferences=false",
		head + "spec:\n  sources:\n  - helm: &shared\n      skipCrds: true\n  - helm: *shared\n":                                              "anchor",
		head + "spec:\n  source: {helm: text}\n":                                                                                              "helm has an unexpected form",
		head + "spec:\n  project: default\n":                                                                                                  "source is set elsewhere",
		`{"apiVersion": "argoproj.io/v1alpha1", "kind": "Application", "spec": {"source": {}}}`:                                               "JSON",
		"apiVersion: v1\nkind: List\nitems:\n- apiVersion: argoproj.io/v1alpha1\n  kind: Application\n  spec:\n    source:\n      chart: a\n": "List",
		utf16: "UTF-8",
	} {
		got, refused := File([]byte(text), map[int]Settings{0: everything})
		if string(got) != text || refused[0] == nil || !strings.Contains(refused[0].Error(), reason) {
			t.Errorf("want no edit, because of %q; got %v and\n%s", reason, refused, got)
		}
	}
}

func TestSnippetKeepsTheSourcesPlaces(t *testing.T) {
	got := Snippet(Settings{Parameters: []Parameter{{Source: 1, Name: "rehook.enabled", Value: "true"}}}, 2)
	want := "spec:\n  sources:\n  - {}\n  - helm:\n      parameters:\n      - name: rehook.enabled\n        value: \"true\"\n"
	if diff := cmp.Diff(want, got); diff != "" {
		t.Error(diff)
	}
}

func FuzzFile(f *testing.F) {
	for _, c := range cases {
		before, _ := sides(c.diff)
		f.Add([]byte(before))
	}
	f.Fuzz(func(t *testing.T, data []byte) {
		settings := map[int]Settings{0: everything}
		once, refused := File(data, settings)
		if len(refused) > 0 {
			if !bytes.Equal(once, data) {
				t.Fatalf("a refused edit changed the file:\n%s", once)
			}
			return
		}
		if twice, refused := File(once, settings); !bytes.Equal(once, twice) || len(refused) > 0 {
			t.Fatalf("a second run gives %v and\n%s\nafter\n%s", refused, twice, once)
		}
	})
}
