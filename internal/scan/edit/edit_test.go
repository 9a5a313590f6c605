package edit

import (
	"bytes"
	"fmt"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"golang.org/x/text/encoding/unicode"

	"github.com/rehook/rehook/internal/engine/argocd"
)

const head = "apiVersion: argoproj.io/v1alpha1\nkind: Application\nmetadata: {name: shop}\n"

var (
	enable     = Settings{Parameters: []Parameter{{Name: "rehook.enabled", Value: "true"}}}
	everything = Settings{
		Parameters: enable.Parameters,
		IgnoreDifferences: []argocd.IgnoreDifferences{
			{Kind: "Secret", Name: "db", JSONPointers: []string{"/data/password"}},
		},
		SyncOptions: []string{"RespectIgnoreDifferences=true"},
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
	"the second source's plugin": {
		Settings{Parameters: []Parameter{{Source: 1, Form: PluginString, Name: "rehook.exact", Value: "true"}}}, `
 spec:
   sources:
   - ref: values
   - plugin:
       name: rehook
+      parameters:
+      - name: rehook.exact
+        string: "true"
     path: shop
`,
	},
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
	"a merge key": {Settings{Parameters: []Parameter{{Source: 1, Form: HelmFile, Name: "a", Value: "b"}}}, `
 spec:
   sources:
   - &repo
     helm: {releaseName: web}
   - <<: *repo # as above
-    helm: {releaseName: "shop}"}
+    helm: {releaseName: "shop}", fileParameters: [{name: a, path: b}]}
`},
	"an anchor whose aliases need the same": {Settings{Parameters: []Parameter{
		{Name: "a", Value: "b"}, {Source: 1, Name: "a", Value: "b"},
	}}, `
 spec:
   sources:
   - helm: &shared
       skipCrds: true
+      parameters:
+      - name: a
+        value: b
   - helm: *shared
`},
	"an empty key with comments, and an end marker": {enable, `
 spec:
   source:
     helm:  # none
       # values: x
+      parameters:
+      - name: rehook.enabled
+        value: "true"
 ...
`},
	"null and brackets": {everything, `
 spec:
   source:
-    helm: null # ünset
+    helm: # ünset
+      parameters:
+      - name: rehook.enabled
+        value: "true"
   syncPolicy:
-    syncOptions: []
+    syncOptions:
+    - RespectIgnoreDifferences=true
   ignoreDifferences: [
-    {kind: Service, name: it's, jsonPointers: [/é]} # ours]
+    {kind: Service, name: it's, jsonPointers: [/é]},
+    {kind: Secret, name: db, jsonPointers: [/data/password]} # ours]
   ]
`},
	"a block scalar that keeps its blank lines": {enable, `
 spec:
   source:
     helm:
+      parameters:
+      - name: rehook.enabled
+        value: "true"
       values: |+
         a: b
 
`},
	"entries that hide a value": {Settings{Unignore: []argocd.IgnoreDifferences{
		{Kind: "Secret", JSONPointers: []string{"/data/a"}}, {Kind: "Service", JSONPointers: []string{".b"}},
		{Kind: "Job", JSONPointers: []string{"/c"}},
	}}, `
 spec:
   ignoreDifferences:
-  - kind: Service
-    jqPathExpressions: [.b]
   # The password.
   - kind: Secret
     jsonPointers:
-    - /data/a
     - /data/b # generated
-  - {kind: Job, jsonPointers: [/c, /d]}
+  - {kind: Job, jsonPointers: [/d]}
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
		"before another": func(s string) string {
			return "---\n" + s + "---\n" + head + "spec:   {source: {chart: other}}\n"
		},
	}
	for name, c := range cases {
		for form, write := range forms {
			t.Run(name+"/"+form, func(t *testing.T) {
				before, after := sides(c.diff)
				for _, input := range []string{before, after} {
					got, refused := File([]byte(write(input)), map[int]Change{0: c.settings.Apply})
					if diff := cmp.Diff(write(after), string(got)); diff != "" || len(refused) > 0 {
						t.Errorf("refused: %v\n%s", refused, diff)
					}
				}
			})
		}
	}
}

func TestOtherFormsOfFile(t *testing.T) {
	const (
		json = `{"apiVersion": "argoproj.io/v1alpha1", "kind": "Application", "spec": {"source": {"chart": "a"%s}}}`
		list = "apiVersion: v1\nkind: List\nitems:\n- apiVersion: argoproj.io/v1alpha1\n  kind: Application\n" +
			"  spec:\n    source:\n      chart: a\n%s"
	)
	for text, added := range map[string]string{
		json: `, "helm": {"parameters": [{"name": "a", "value": "b"}]}`,
		list: "      helm:\n        parameters:\n        - name: a\n          value: b\n",
		head + "spec:\n  source:\n    helm:\n%s      values: |\n        no: end": "      parameters:\n" +
			"      - name: a\n        value: b\n",
		head + "spec:\n  source:\n    chart: a%s": "\n    helm:\n      parameters:\n      - name: a\n" +
			"        value: b\n",
	} {
		change := Settings{Parameters: []Parameter{{Name: "a", Value: "b"}}}.Apply
		got, refused := File(fmt.Appendf(nil, text, ""), map[int]Change{0: change})
		if diff := cmp.Diff(fmt.Sprintf(text, added), string(got)); diff != "" {
			t.Errorf("refused: %v\n%s", refused, diff)
		}
	}
}

func TestTemplateKeepsItsCascade(t *testing.T) {
	const set = "apiVersion: argoproj.io/v1alpha1\nkind: ApplicationSet\nspec:\n  template:\n    spec: {}\n" +
		"    metadata:\n      name: a\n"
	for policy, want := range map[string]string{
		"": "      finalizers:\n      - resources-finalizer.argocd.argoproj.io\n      - hook\n",
		"  syncPolicy: {preserveResourcesOnDeletion: true}\n": "      finalizers:\n      - hook\n",
	} {
		got, _ := File([]byte(set+policy), map[int]Change{0: Settings{Finalizers: []string{"hook"}}.Apply})
		if diff := cmp.Diff(set+want+policy, string(got)); diff != "" {
			t.Error(diff)
		}
	}
}

func TestWhatCannotBeEditedStays(t *testing.T) {
	utf16, err := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(head +
		"spec:\n  source:\n    chart: a\n")
	if err != nil {
		t.Fatal(err)
	}
	const source = head + "spec:\n  source: "
	for text, reason := range map[string]string{
		source + `{helm: {parameters: [{name: rehook.enabled, value: "false"}]}}`:    "rehook.enabled to another value",
		source + "{}\n  syncPolicy: {syncOptions: [RespectIgnoreDifferences=false]}": "RespectIgnoreDifferences=false",
		source + "{helm: text}": "helm has an unexpected form",
		head + "spec:\n  sources:\n  - helm: &shared\n      skipCrds: true\n  - helm: *shared\n": "anchor",
		head + "spec:\n  sources:\n  - &first\n    chart: a\n  - <<: *first\n":                   "anchor",
		head + "spec:\n  project: default\n": "source is set " +
			"elsewhere",
		utf16: "UTF-8",
	} {
		got, refused := File([]byte(text), map[int]Change{0: everything.Apply})
		if string(got) != text || refused[0] == nil || !strings.Contains(refused[0].Error(), reason) {
			t.Errorf("want no edit, because of %q; got %v and\n%s", reason, refused, got)
		}
	}
}

func TestSnippetKeepsTheSourcesPlaces(t *testing.T) {
	got := Snippet(Settings{Parameters: []Parameter{{Source: 1, Name: "rehook.enabled", Value: "true"}}}, 2)
	want := "spec:\n  sources:\n  - {}\n  - helm:\n      parameters:\n      - name: rehook.enabled\n" +
		"        value: \"true\"\n"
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
		settings := map[int]Change{0: everything.Apply}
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
