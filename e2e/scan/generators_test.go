package scan

import (
	"fmt"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"sigs.k8s.io/yaml"

	"github.com/rehook/rehook/e2e/must"
	"github.com/rehook/rehook/e2e/testbed"
)

const sets = `repoURL: "https://HOST/git/sets.git", revision: main`

// expansions holds, for each ApplicationSet, its Applications' name, a text that shows their parameters, and the rest
// of its spec.
var expansions = map[string]struct {
	count            int
	name, note, spec string
}{
	"list": {2, "{{ env }}", "{{values.size}} {{unknown}}", `generators: [{list: {elements: [{env: a, values: {size: ` +
		`s}}, {env: b}]}}]`},
	"go-list": {3, "{{ .env | lower }}", `{{ dig "deep" "key" "none" . }} {{ normalize "A_b" }}`, `goTemplate: true,
		syncPolicy: {preserveResourcesOnDeletion: true},
		generators: [{list: {elements: [{env: A, deep: {key: 1}}, {env: B}], elementsYaml: "[{env: C}]"}}],
		templatePatch: 'spec: {source: {helm: {releaseName: "{{ lower .env }}"}}}'`},
	"folders": {
		2, "{{path.basenameNormalized}}", "{{path}} {{path[0]}} {{values.own}}", `generators: [{git: {` + sets + `,
		directories: [{path: "teams/*"}, {path: teams/old, exclude: true}], values: {own: "x-{{path.basename}}"}}}]`,
	},
	"files": {3, "{{cluster.name}}", "{{path}} {{path.filename}} {{size}}", `generators: [{git: {` + sets +
		`, files: [{path: "teams/**/config.*"}]}}]`},
	"go-files": {2, "{{ .cluster.name }}", "{{ .team.path.path }} {{ index .team.path.segments 1 }} {{ .size }}",
		`goTemplate: true,
		generators: [{git: {` + sets + `, files: [{path: "teams/*/config.yaml"}], pathParamPrefix: team}}]`},
	"matrix": {3, "{{ .path.basenameNormalized }}-{{ .env }}", "{{ .from }}",
		`goTemplate: true, goTemplateOptions: [missingkey=error],
		generators: [{matrix: {generators: [{git: {` + sets + `, directories: [{path: "teams/*"}]}},
			{list: {elements: [{env: a, from: "{{ .path.path }}"}, {env: b, from: ""}]}}]}, selector: {matchLabels: {env: a}}}]`},
}

// generators compares scan's expansions with the ApplicationSet controller's.
func (s site) generators(t *testing.T) {
	files := map[string]string{
		"teams/Blue_1/config.json": `{"cluster": {"name": "blue"}, "size": 3}`,
		"teams/green/config.yaml":  "- {cluster: {name: green}, size: true}\n- {cluster: {name: lime}, size: large}",
		"teams/old/README":         "",
		"empty/README":             "",
	}
	for name, set := range expansions {
		files[name+".yaml"] = strings.ReplaceAll(fmt.Sprintf(`apiVersion: argoproj.io/v1alpha1
kind: ApplicationSet
metadata: {name: %s, namespace: argocd}
spec: {%s, template: {
	metadata: {name: '%[1]s-%[3]s', labels: {set: %[1]s}, annotations: {note: '%[4]s'}},
	spec: {project: default, destination: {server: "https://kubernetes.default.svc", namespace: '%[3]s'},
		source: {repoURL: "https://HOST/git/sets.git", targetRevision: main, path: empty}}}}`, name, set.spec, set.name,
			set.note), "\t", " ")
	}
	dir := s.folder(t, files)
	s.publish(t, dir, "sets")
	s.run(t, dir, `kubectl create -f .`)

	type application struct {
		Metadata metav1.ObjectMeta
		Spec     map[string]any
	}
	read := func(all map[string]application, text []byte) {
		var a application
		must.Succeed(t, yaml.Unmarshal(text, &a))
		m := a.Metadata
		a.Metadata = metav1.ObjectMeta{Name: m.Name, Namespace: m.Namespace, Labels: m.Labels,
			Annotations: m.Annotations, Finalizers: m.Finalizers}
		all[m.Name] = a
	}
	for name, set := range expansions {
		t.Run(name, func(t *testing.T) {
			var live *unstructured.UnstructuredList
			must.Succeed(t, s.AwaitStart("the Applications of "+name, func() (err error) {
				live, err = s.Dynamic.Resource(testbed.ApplicationResource).Namespace(testbed.ArgoCDNamespace).
					List(t.Context(), metav1.ListOptions{LabelSelector: "set=" + name})
				if err == nil && len(live.Items) < set.count {
					err = fmt.Errorf("there are %d", len(live.Items))
				}
				return err
			}))
			got, want := map[string]application{}, map[string]application{}
			for _, item := range live.Items {
				read(want, must.Get(item.MarshalJSON())(t))
			}
			for document := range strings.SplitSeq(s.run(t, dir, `helm rehook scan "$1.yaml" --show "$1"`, name),
				"\n---\n") {
				read(got, []byte(document))
			}
			if diff := cmp.Diff(want, got, cmpopts.EquateEmpty()); diff != "" {
				t.Errorf("(-controller +scan):\n%s", diff)
			}
		})
	}
}
