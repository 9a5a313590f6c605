package edit

import (
	"fmt"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	k8syaml "sigs.k8s.io/yaml"

	"github.com/rehook/rehook/internal/engine/argocd"
	"github.com/rehook/rehook/internal/scan/appset"
	"github.com/rehook/rehook/internal/yaml"
)

const setHead = "apiVersion: argoproj.io/v1alpha1\nkind: ApplicationSet\nmetadata: {name: all}\n"

func expand(t *testing.T, set []byte) (members [][]byte) {
	t.Helper()
	text, err := k8syaml.YAMLToJSON(set)
	if err != nil {
		t.Fatal(err)
	}
	generated, err := appset.Expand(text, appset.Sources{})
	if err != nil {
		t.Fatalf("%v\n%s", err, set)
	}
	for _, member := range generated {
		members = append(members, member)
	}
	return members
}

// editSet checks that each member gets its own settings and nothing else.
func editSet(t *testing.T, set string, needs func(name string) Settings) string {
	t.Helper()
	var members []Member
	for _, text := range expand(t, []byte(set)) {
		objects, err := read(text)
		if err != nil {
			t.Fatal(err)
		}
		members = append(members, Member{text, needs(yaml.Text(objects[0], "metadata", "name"))})
	}
	edited, refused := File([]byte(set), map[int]Change{0: Set(members)})
	for i, text := range expand(t, edited) {
		if !Gives(members[i].Text, members[i].Settings, text) {
			t.Fatalf("refused: %v; a member became\n%s\nfrom\n%s", refused, text, edited)
		}
	}
	return string(edited)
}

func TestOneMemberIsMended(t *testing.T) {
	settings := Settings{
		Parameters: []Parameter{{Form: HelmFile, Name: "a", Value: "b"}}, SyncOptions: []string{"C=true"},
	}
	for name, diff := range map[string]string{
		"the older template form": `
 spec:
   generators:
   - list: {elements: [{name: shop}, {name: web}]}
   template:
-    metadata: {name: "{{name}}"} # ours
+    metadata: {name: "{{.name}}"} # ours
     spec:
       source:
         helm:
           values: |
-            host: {{ name }}.{{ .Release.Namespace }}
+            host: {{ .name }}.{{` + "`{{ .Release.Namespace }}`" + `}}
+  goTemplate: true
+  templatePatch: |
+    {{- if eq .name "shop" }}
+    spec:
+      source:
+        helm:
+          fileParameters:
+          - name: a
+            path: b
+      syncPolicy:
+        syncOptions:
+        - C=true
+    {{- end }}
`,
		"a matrix with several sources": `
 spec:
   goTemplate: true
   generators:
   - matrix:
       generators:
       - list: {elements: [{env: dev}, {env: prod}]}
       - list: {elements: [{app: shop}, {app: web}]}
   template:
     metadata: {name: '{{ .env }}-{{ .app }}'}
     spec:
       project: default
-      sources:
-      - chart: '{{ .app }}' # pinned
-      - {ref: values}
       syncPolicy:
         automated: {}
-        syncOptions: [B=true]
+  templatePatch: |
+    spec:
+      sources:
+      - chart: '{{ .app }}' # pinned
+        {{- if eq .app "shop" }}
+        helm:
+          fileParameters:
+          - name: a
+            path: b
+        {{- end }}
+      - ref: values
+      syncPolicy:
+        syncOptions:
+        - B=true
+        {{- if eq .app "shop" }}
+        - C=true
+        {{- end }}
`,
		"a patch of the user's, and a name of two parts": `
 spec:
   goTemplate: true
   generators:
   - list: {elements: [{a: sh, b: op}, {a: sh, b: ip}, {a: t, b: op}]}
   templatePatch: |
     spec:
       source:
         helm:
           valueFiles:
           {{- range list .a }}
           - {{ . }}
           {{- end }}
+          {{- if eq (printf "%v%v" .a .b) "shop" }}
+          fileParameters:
+          - name: a
+            path: b
+          {{- end }}
       {{- if eq .a "t" }}
       revisionHistoryLimit: 1
       {{- end }}
+      {{- if eq (printf "%v%v" .a .b) "shop" }}
+      syncPolicy:
+        syncOptions:
+        - C=true
+      {{- end }}
   template:
     metadata: {name: '{{ .a }}{{ .b }}'}
     spec: {source: {chart: a}}
`,
	} {
		t.Run(name, func(t *testing.T) {
			before, after := sides(diff)
			got := editSet(t, setHead+before[len(head):], func(name string) Settings {
				if strings.HasSuffix(name, "shop") {
					return settings
				}
				return Settings{}
			})
			if diff := cmp.Diff(setHead+after[len(head):], got); diff != "" {
				t.Error(diff)
			}
		})
	}
}

func TestManyMembersGetOneEntry(t *testing.T) {
	set := setHead + "spec:\n  generators:\n  - list:\n      elements:\n"
	for i := range 2000 {
		set += fmt.Sprintf("      - {team: t%d}\n", i)
	}
	set += "  template:\n    metadata: {name: '{{team}}-db'}\n    spec:\n      destination: {namespace: '{{team}}'}\n"
	got := editSet(t, set, func(name string) Settings {
		return Settings{IgnoreDifferences: []argocd.IgnoreDifferences{{
			Kind: "Secret", Name: name + "-auth", Namespace: strings.TrimSuffix(name, "-db"),
			JSONPointers: []string{"/a"},
		}}}
	})
	const want = "      ignoreDifferences:\n      - kind: Secret\n        name: '{{team}}-db-auth'\n" +
		"        namespace: '{{team}}'\n        jsonPointers:\n        - /a\n"
	if diff := cmp.Diff(want, strings.TrimPrefix(got, set)); diff != "" {
		t.Error(diff)
	}
}
