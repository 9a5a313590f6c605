package appset

import (
	"encoding/json"
	"errors"
	"io/fs"
	"slices"
	"strings"
	"testing"
	"testing/fstest"

	"sigs.k8s.io/yaml"
)

// e2e/scan holds these rules against the real controller.

var repository = fstest.MapFS{
	"apps/shop/Chart.yaml":    {},
	"apps/My_Wiki/Chart.yaml": {},
	"apps/old/Chart.yaml":     {},
	"apps/.hidden/Chart.yaml": {},
	"clusters/eu/config.json": {Data: []byte(`{"cluster": {"name": "eu", "size": 3}}`)},
	"clusters/us/west/list.json": {
		Data: []byte(`[{"cluster": {"name": "a", "size": 1}}, {"cluster": {"name": "b", "size": 2}}]`),
	},
}

func expand(spec string) ([]json.RawMessage, error) {
	set, err := yaml.YAMLToJSON([]byte("metadata: {namespace: argocd}\nspec: {" + spec + "}"))
	if err != nil {
		return nil, err
	}
	return Expand(set, Sources{
		Repository: func(string, string) (fs.FS, error) { return repository, nil },
		Clusters: func() ([]Cluster, error) {
			return []Cluster{
				{Name: "EU_1", Server: "https://eu", Labels: map[string]string{"env": "prod"}},
				{Name: "dev", Server: "https://dev", Labels: map[string]string{"env": "dev"}},
			}, nil
		},
		Given: []Given{
			{Set: "other", Type: "pullRequest"},
			{Type: "pullRequest", Parameters: []object{{"number": 7, "head": object{"ref": "x"}}}},
		},
	})
}

func named(name string) string { return ", template: {metadata: {name: '" + name + "'}}" }

var cases = map[string]struct{ spec, want string }{
	"list": {`generators: [{list: {elements: [{a: p, values: {b: q}}], elementsYaml: "[{a: r}]"}}]` +
		named("{{a}}-{{ values.b }}"), "p-q r-{{ values.b }}"},
	"directories": {`generators: [{git: {directories: [{path: apps/*}, {path: apps/old, exclude: true}]}}]` +
		named("{{path[0]}}-{{path.basenameNormalized}}"), "apps-my-wiki apps-shop"},
	"files": {`generators: [{git: {files: [{path: clusters/*.json}], values: {v: "{{cluster.size}}"}}}]` +
		named("{{cluster.name}}{{values.v}}-{{path.filename}}"), "eu3-config.json a1-list.json b2-list.json"},
	"go, prefix": {`goTemplate: true, generators: [{git: {pathParamPrefix: p, files: [{path: ` +
		`"clusters/**/config.json"}]}}]` +
		named("{{.cluster.name | upper}}-{{index .p.path.segments 0}}"), "EU-clusters"},
	"functions": {`goTemplate: true, generators: [{list: {elements: [{t: "{{ .b }}", b: "Feat/A.long-name"}]}}]` +
		named("{{tpl .t . | slugify 9}}"), "feat-a"},
	"selector": {`generators: [{list: {elements: [{u: "https://a"}, {u: b}, {u: c}]}, selector: ` +
		`{matchExpressions: [{key: u, operator: NotIn, values: ["https://a", c]}]}}]` + named("{{u}}"), "b"},
	"own template": {`generators: [{list: {elements: [{a: p}], template: {metadata: {name: "own-{{a}}"}}}}, {list: ` +
		`{elements: [{a: q}], template: {metadata: {name: ""}}}}]` + named("{{a}}"), "own-p q"},
	"template patch": {`goTemplate: true, generators: [{list: {elements: [{a: true}, {a: false}]}}], templatePatch: ` +
		`"{{if .a}}metadata: {name: patched}{{end}}"` + named("plain"), "patched plain"},
	"clusters": {`generators: [{clusters: {}}]` + named("{{nameNormalized}}"), "eu-1 dev in-cluster"},
	"selected clusters": {
		`generators: [{clusters: {selector: {matchLabels: {env: dev}}, values: {v: "{{name}}1"}}}]` +
			named("{{metadata.labels.env}}-{{values.v}}"),
		"dev-dev1",
	},
	"merge": {
		`goTemplate: true, generators: [{merge: {mergeKeys: [server], generators: [{clusters: {values: {a: p, b: q}}},
		{clusters: {selector: {matchLabels: {env: prod}}, values: {b: r}}}, {list: {elements: [{server: none}]}}]}}]` +
			named("{{.values.a}}{{.values.b}}"),
		"pr pq pq",
	},
	"given": {
		`generators: [{pullRequest: {values: {v: "pr-{{number}}"}}}]` + named("{{values.v}}-{{head.ref}}"), "pr-7-x",
	},
	"matrix": {`goTemplate: true, generators: [{matrix: {generators: [{list: {elements: [{dir: shop}, {dir: old}]}},
		{git: {directories: [{path: "apps/{{.dir}}"}], values: {first: "{{.dir}}", own: "{{.path.basename}}"}}}]}}]` +
		named("{{.values.first}}-{{.values.own}}"), "shop-shop old-old"},
}

func TestExpand(t *testing.T) {
	for name, c := range cases {
		t.Run(name, func(t *testing.T) {
			applications, err := expand(strings.ReplaceAll(c.spec, "\t", " "))
			if err != nil {
				t.Fatal(err)
			}
			var names []string
			for _, text := range applications {
				var app struct {
					Metadata struct {
						Name, Namespace string
						Finalizers      []string
					}
				}
				if err := json.Unmarshal(text, &app); err != nil || app.Metadata.Namespace != "argocd" ||
					!slices.Equal(app.Metadata.Finalizers, []string{CascadeFinalizer}) {
					t.Errorf("%v in %s", err, text)
				}
				names = append(names, app.Metadata.Name)
			}
			if got := strings.Join(names, " "); got != c.want {
				t.Errorf("got %q, want %q", got, c.want)
			}
		})
	}
}

func TestFailures(t *testing.T) {
	const one = "generators: [{list: {elements: [{a: p}]}}]"
	for spec, want := range map[string]string{
		"generators: [{list: {elements: [{a: 1}]}}]" +
			named("x"): "a must be a string",
		"generators: [{matrix: {generators: [{list: {elements: [{a: p}]}}, {list: {elements: [{a: q}]}}]}}]" +
			named("x"): "both of its generators set a",
		"goTemplate: true, goTemplateOptions: [missingkey=error], " + one +
			named("{{.b}}"): `no entry for key "b"`,
		"goTemplate: true, goTemplateOptions: [odd], " + one +
			named("x"): `no option "odd"`,
		"goTemplate: true, " + one +
			named(`{{env "HOME"}}`): `"env" not defined`,
		`goTemplate: true, generators: [{list: {elements: [{a: "{{tpl .a .}}"}]}}]` +
			named("{{tpl .a .}}"): "calls itself",

		"goTemplate: true, " + one + named("{{until 2000000000}}"): "counts further",

		"generators: [{clusters: {selector: {matchLabels: {env: test}}}}]" + named("x"): ErrNoCluster.Error(),

		"generators: [{merge: {mergeKeys: [a], generators: [{clusters: {}}, {list: {}}]}}]" + named("x"): "a twice",

		one: "spec.template",
	} {
		if _, err := expand(spec); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v, want %q", spec, err, want)
		}
	}
}

func TestAGeneratorThatAsksAServiceHidesNoOther(t *testing.T) {
	applications, err := expand("generators: [{matrix: {generators: [{plugin: {}}, {list: {}}]}}, " +
		"{list: {elements: [{a: p}]}}]" + named("{{a}}"))
	var needs *NotExpandedError
	if len(applications) != 1 || !errors.As(err, &needs) || needs.Generator != "plugin" {
		t.Errorf("got %s and %v", applications, err)
	}
}

func FuzzExpand(f *testing.F) {
	for _, c := range cases {
		f.Add(strings.ReplaceAll(c.spec, "\t", " "))
	}
	f.Fuzz(func(t *testing.T, spec string) {
		applications, _ := expand(spec)
		for _, text := range applications {
			if !json.Valid(text) {
				t.Fatalf("not JSON: %s", text)
			}
		}
	})
}
