package scan

import (
	"fmt"
	"maps"
	"math/rand/v2"
	"slices"
	"strings"

	"github.com/rehook/rehook/e2e/testbed"
)

const (
	drawn       = "repoURL: 'https://HOST/git/drawn.git'"
	destination = "shop"
)

// generator draws Applications and ApplicationSets, and gathers the files of their repository.
type generator struct {
	*rand.Rand
	files map[string]string
}

type generated struct{ name, instance, file string }

func newGenerator(seed uint64) *generator {
	const secret = `---
apiVersion: v1
kind: Secret
metadata: {name: %s, namespace: argocd, labels: {argocd.argoproj.io/secret-type: cluster, %s}, annotations: {%s}}
stringData: {name: %s, server: "https://HOST/%[1]s", config: "{}"}
`
	return &generator{rand.New(rand.NewPCG(seed, 0)), map[string]string{
		"clusters.yaml": fmt.Sprintf(secret, "eu", "tier: prod, zone: a", "owner: ops", "EU_1") +
			fmt.Sprintf(secret, "us", "tier: prod", "", "us") +
			fmt.Sprintf(secret, "lab", "tier: dev", "owner: ''", "lab"),
		"shared/far.yaml":           "{word: far, nested: {c: 3}}",
		"empty/README":              "",
		"teams/Red_1/config.yaml":   "{team: red, size: 3, deep: {a: 1, b: null}, list: [x, {z: 1}]}",
		"teams/blue/config.yaml":    "{team: blue, size: '', deep: {}, tier: prod}",
		"teams/blue/eu/config.yaml": "{team: eu, size: 1.5, tier: dev}",
	}}
}

func (g *generator) one(choices ...string) string { return choices[g.IntN(len(choices))] }

// some joins a random part of the fields. A field may list its alternatives with " | ".
func (g *generator) some(chance float64, fields ...string) string {
	var taken []string
	for _, field := range fields {
		if g.Float64() < chance {
			key, values, _ := strings.Cut(field, ": ")
			taken = append(taken, key+": "+g.one(strings.Split(values, " | ")...))
		}
	}
	return strings.Join(taken, ", ")
}

// list draws with repeats.
func (g *generator) list(most int, choices ...string) string {
	items := make([]string, g.IntN(most+1))
	for i := range items {
		items[i] = g.one(choices...)
	}
	return "[" + strings.Join(items, ", ") + "]"
}

func (g *generator) helm(chance float64) string {
	return "helm: {" + g.some(chance,
		"valueFiles: "+g.list(5, "a.yaml", "b.yaml", "./a.yaml", "nulls.yaml", "blank.yaml", "'more/*.yaml'",
			"more/x.yaml", "/shared/far.yaml", "values.yaml"),
		"ignoreMissingValueFiles: true | false",
		"values: '' | 'word: inline' | 'nested: null' | '# nothing'",
		"valuesObject: {} | null | {word: null} | {nested: {a: null, z: 1000000}} | "+
			"{nested: {b: null}} | {word: object, list: [1]}",
		"parameters: "+g.list(3, "{name: word, value: 'a,b'}", "{name: word, value: '1', forceString: true}",
			"{name: nested.a, value: 'null'}", "{name: list, value: '{a,b}'}", "{name: blank}",
			"{name: count, value: '1'}",
			"{name: app, value: '$ARGOCD_APP_NAME in ${ARGOCD_APP_NAMESPACE} $$ $OTHER'}",
			"{name: kube, value: $KUBE_VERSION}"),
		"fileParameters: [] | [{name: note, path: note.txt}]",
		"releaseName: '' | other | null", "namespace: '' | seen", "skipCrds: true | false",
		"kubeVersion: '' | v1.30.4-eks-a737599 | 1.29.1+k3s1 | '1.31' | v1.28.3-gke.100",
		"apiVersions: [] | [example.org/v1]",
	) + "}"
}

func (g *generator) kustomize(chance float64) string {
	return "kustomize: {" + g.some(chance,
		"namePrefix: '' | eu-", "nameSuffix: -b", "namespace: '' | "+destination,
		"commonLabels: {} | {team: $ARGOCD_APP_NAME}", "commonAnnotations: {} | {note: $ARGOCD_APP_NAMESPACE}",
		"commonAnnotationsEnvsubst: true", "labelWithoutSelector: true | false",
		"images: [] | ['app:2'] | ['app=mirror/app'] | ['app=mirror/app:3']", "replicas: [] | [{name: web, count: 3}]",
		`patches: [] | [{target: {kind: ConfigMap}, `+
			`patch: '[{"op": "add", "path": "/data/patched", "value": "yes"}]'}]`,
	) + "}"
}

func (g *generator) directory(chance float64) string {
	return "directory: {" + g.some(chance,
		"recurse: true | false", "include: '' | '*.yaml' | '{plain.yaml,deep/*}'", "exclude: '' | 'deep/*'",
		"disableExtensionFilter: true | false", "jsonnet: {}",
	) + "}"
}

const deployment = `apiVersion: apps/v1
kind: Deployment
metadata: {name: web}
spec:
  selector: {matchLabels: {app: web}}
  template: {metadata: {labels: {app: web}}, spec: {containers: [{name: web, image: "app:1"}]}}
`

// application draws a folder for one tool or for two, a source with blocks that may be empty, and override files.
func (g *generator) application(name string) generated {
	dir, tool := "sources/"+name, g.one("helm", "helm", "helm", "helm", "kustomize", "directory", "both")
	add := func(file, text string) { g.files[dir+"/"+file] = text }
	block := map[string]func(float64) string{"kustomize": g.kustomize, "directory": g.directory}[tool]
	add("plain.yaml", configMap("plain")+"---\n"+deployment)
	if block == nil {
		block = g.helm
		maps.Copy(g.files, echo(dir, "1.0.0"))
		g.files[dir+"/templates/echo.yaml"] += "  version: {{ .Capabilities.KubeVersion.Version }}\n"
		add("a.yaml", "{word: a, nested: {a: a}}")
		add("b.yaml", "{word: b, nested: {b: b}}")
		add("nulls.yaml", "{word: null, nested: {b: null}, fresh: null}")
		add("blank.yaml", "")
		add("more/x.yaml", "word: x")
		add("more/y.yaml", "{word: why, nested: {}}")
	}
	if tool == "kustomize" || tool == "both" {
		add("kustomization.yaml", "{resources: [plain.yaml], "+
			g.some(.4, "namePrefix: own-", "images: [{name: app, newTag: '9'}]",
				"replicas: [{name: web, count: 2}]")+"}")
	}
	if tool == "directory" {
		add("deep/deep.yml", configMap("deep"))
		add("other.tmpl", configMap("other"))
	}
	fields := []string{drawn, "path: " + dir}
	if g.IntN(6) > 0 {
		fields = append(fields, block([]float64{0, .3, .6}[g.IntN(3)]))
	}
	for _, empty := range []string{"directory: {recurse: false}", "kustomize: {images: []}", "helm: {parameters: []}"} {
		key, _, _ := strings.Cut(empty, ":")
		if g.IntN(5) == 0 &&
			!slices.ContainsFunc(fields, func(field string) bool { return strings.HasPrefix(field, key) }) {
			fields = append(fields, g.one(empty, key+": {}", key+": null"))
		}
	}
	namespace, instance := testbed.ArgoCDNamespace, name
	if g.IntN(3) == 0 {
		namespace, instance = testbed.TenantNamespace, testbed.TenantNamespace+"_"+name
	}
	for _, suffix := range []string{"", "-" + name, "-" + testbed.TenantNamespace + "_" + name} {
		if g.IntN(4) == 0 {
			add(".argocd-source"+suffix+".yaml", g.one(block(.2), block(.4), "{helm: null, path: elsewhere}"))
		}
	}
	source := "source: {" + strings.Join(fields, ", ") + "}"
	if g.IntN(3) == 0 {
		source = strings.ReplaceAll(source, "/shared/", "$values/shared/")
		source = "sources: [" + strings.TrimPrefix(source, "source: ") + ", {" + drawn + ", ref: values}]"
	}
	c := generated{name, instance, "apps/" + name + ".yaml"}
	g.files[c.file] = fmt.Sprintf(`apiVersion: argoproj.io/v1alpha1
kind: Application
metadata: {name: %s, namespace: %s, labels: {drawn: "true"}}
spec: {project: default, destination: {name: in-cluster, namespace: %s}, %s}
`, name, namespace, destination, source)
	return c
}

// leaf draws a generator of a kind, and returns the parameter that tells its elements apart.
func (g *generator) leaf(kind string, isGo bool) (text, key string) {
	values := func(own string) string {
		const choices = `values: {} | {%s: "{{%s}}"} | {shared: same, %[1]s: ""}`
		return g.some(.6, fmt.Sprintf(choices, kind, g.parameter(own, isGo)))
	}
	switch kind {
	case "list":
		extra := []string{"tier: prod | dev | ''", "name: us | lab"}
		if isGo {
			extra = append(extra, "deep: null | {} | {a: 2, c: false} | {b: [1]}", "size: 0 | 7")
		}
		text = fmt.Sprintf("list: {elements: [{env: a, %s}, {env: b, %s}]}", g.some(.4, extra...), g.some(.4, extra...))
		key = "env"
	case "folders":
		key = "path.basenameNormalized"
		text = fmt.Sprintf("git: {%s, revision: main, directories: %s, %s}", drawn, g.one(
			"[{path: 'teams/*'}]", "[{path: 'teams/*'}, {path: teams/blue, exclude: true}]", "[{path: 'teams/*/*'}]",
		), values(key))
	case "files":
		key = "team"
		text = fmt.Sprintf("git: {%s, revision: HEAD, pathParamPrefix: file, files: %s, %s}", drawn, g.one(
			"[{path: 'teams/*/config.yaml'}]", "[{path: 'teams/**/config.yaml'}, {path: 'teams/R*/*', exclude: true}]",
		), values(key))
	default:
		key = "nameNormalized"
		text = fmt.Sprintf("clusters: {selector: %s, %s}", g.one(
			"{}", "{matchLabels: {tier: prod}}", "{matchExpressions: [{key: zone, operator: DoesNotExist}]}",
		), values(key))
	}
	if g.IntN(6) == 0 {
		text += ", selector: {matchExpressions: [{key: " + g.one("tier", "metadata.labels.tier") +
			", operator: NotIn, values: [dev]}]}"
	}
	return "{" + text + "}", key
}

func (*generator) parameter(name string, isGo bool) string {
	if isGo {
		return "." + name
	}
	return name
}

// set draws a generator, alone or in a matrix or a merge, and a template that shows its parameters.
func (g *generator) set(name string) generated {
	isGo, kinds := g.IntN(3) > 0, []string{"list", "folders", "files", "clusters"}
	g.Shuffle(len(kinds), func(i, j int) { kinds[i], kinds[j] = kinds[j], kinds[i] })
	text, key := g.leaf(kinds[0], isGo)
	keys := []string{key}
	if g.IntN(2) == 0 && (!isGo || kinds[0] != "folders") {
		second, _ := g.leaf(kinds[0], isGo)
		text = fmt.Sprintf("{merge: {mergeKeys: [%s], generators: [%s, %s]}}", key, text, second)
	}
	if g.IntN(2) == 0 {
		second, key := g.leaf(kinds[1], isGo)
		text, keys = fmt.Sprintf("{matrix: {generators: [%s, %s]}}", text, second), append(keys, key)
	}
	suffix, note, more := "", "{{ toJson . }} {{ .absent }}", ""
	for _, key := range keys {
		suffix += "-{{" + g.parameter(key, isGo) + "}}"
	}
	if isGo {
		more = g.some(.4, `templatePatch: '' | 'spec: {source: {directory: null, chart: ""}}' | `+
			`'metadata: {finalizers: [example.org/a], labels: {patched: "yes"}}' | `+
			`'spec: {source: {helm: {values: "a: 1"}}}'`)
	} else {
		note = "{{" + strings.Join(strings.Fields(`tier name server project size deep.a deep.b list.1.z path path[1]
			file.path.filename metadata.labels.tier metadata.annotations.owner values.shared values.clusters
			values.files values.folders absent`), "}} {{") + "}}"
	}
	c := generated{name: name, file: "sets/" + name + ".yaml"}
	g.files[c.file] = fmt.Sprintf(`apiVersion: argoproj.io/v1alpha1
kind: ApplicationSet
metadata: {name: %s, namespace: argocd}
spec: {goTemplate: %t, generators: [%s], syncPolicy: {%s}, template: {
  metadata: {name: '%[1]s%[5]s', labels: {set: %[1]s}, annotations: {note: '%[6]s'}},
  spec: {project: default, destination: {name: in-cluster}, source: {%[7]s, path: empty, %[8]s}}}, %[9]s}
`, name, isGo, text, g.some(.3, "preserveResourcesOnDeletion: true"), suffix, note, drawn,
		g.one("", "directory: {recurse: false}", "helm: {valuesObject: {gone: null, kept: {a: 1, b: null}}}"), more)
	return c
}

// describe returns a case's own file, and its override files.
func (g *generator) describe(c generated) string {
	text := g.files[c.file]
	for _, name := range slices.Sorted(maps.Keys(g.files)) {
		if strings.HasPrefix(name, "sources/"+c.name+"/.") {
			text += fmt.Sprintf("%s: %s\n", name, g.files[name])
		}
	}
	return text
}
