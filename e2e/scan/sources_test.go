package scan

import (
	"fmt"
	"maps"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/yaml"

	"github.com/rehook/rehook/e2e/argocd"
	"github.com/rehook/rehook/e2e/must"
)

// echo is a chart that prints all that a source can tell it.
func echo(dir, version string) map[string]string {
	return map[string]string{
		dir + "/Chart.yaml":  "{apiVersion: v2, name: echo, version: " + version + "}",
		dir + "/values.yaml": "{word: default, nested: {a: 1, b: 2}, unset: null}",
		dir + "/prod.yaml":   "{word: prod, nested: {a: null}}\n---\nsecond: document",
		dir + "/note.txt":    "from, a file\n",
		dir + "/crds/a.yaml": "apiVersion: v1\nkind: ConfigMap\nmetadata: {name: from-crds}\n",
		dir + "/templates/echo.yaml": `apiVersion: v1
kind: ConfigMap
metadata:
  name: {{ .Release.Name }}-{{ .Chart.Name }}
data:
  values: {{ toJson .Values | quote }}
  release: {{ .Release.Namespace }} {{ .Release.IsInstall }} {{ .Chart.Version }}
  cluster: {{ .Capabilities.KubeVersion.Minor }} {{ .Capabilities.APIVersions.Has "example.org/v1" }}
`,
	}
}

func configMap(name string) string {
	return "apiVersion: v1\nkind: ConfigMap\nmetadata: {name: " + name + "}\ndata: {word: plain}\n"
}

const (
	ours   = "repoURL: 'https://HOST/git/ours.git', targetRevision: main"
	theirs = "repoURL: 'https://HOST/git/theirs.git'"
)

// forms holds the sources of one Application each.
var forms = map[string]string{
	"path": `source: {` + ours + `, path: echo}`,
	"values": `source: {` + ours +
		`, path: echo, helm: {releaseName: other, namespace: seen, kubeVersion: 1.29.0, apiVersions: [example.org/v1], skipCrds: true,
		valueFiles: [prod.yaml, absent.yaml, /shared/$ARGOCD_APP_NAME.yaml, "https://HOST/files/remote.yaml"],
		ignoreMissingValueFiles: true, values: "inline: text",
		parameters: [{name: list, value: "{a,b}"}, {name: comma, value: "a,b"},
		{name: text, value: "1", forceString: true},
		{name: number, value: "1"}, {name: app, value: $ARGOCD_APP_NAMESPACE}],
		fileParameters: [{name: note, path: note.txt}]}}`,
	"values-object": `source: {` + ours +
		`, path: echo, helm: {values: "lost: true", valuesObject: {word: object, big: 12345678}}}`,
	"overrides":    `source: {` + ours + `, path: overridden}`,
	"dependencies": `source: {` + ours + `, path: parent}`,
	"http": `source: {repoURL: "https://HOST/charts", chart: echo, targetRevision: 1.*, helm: ` +
		`{passCredentials: true, version: v3}}`,
	"oci":     `source: {repoURL: HOST/oci, chart: echo, targetRevision: 1.0.0}`,
	"oci-url": `source: {repoURL: "oci://HOST/oci/echo", path: ., targetRevision: 1.0.0}`,
	"git-tag": `source: {` + theirs +
		`, targetRevision: v1.0.0, path: echo, helm: {parameters: [{name: commit, value: $ARGOCD_APP_REVISION}]}}`,
	"several": `sources: [{repoURL: "https://HOST/charts", chart: echo, targetRevision: 1.0.0,
		helm: {valueFiles: [$values/shared/values.yaml]}},
		{` + ours + `, ref: values}, {` + theirs + `, targetRevision: HEAD, path: plain}]`,
	"directory": `source: {` + ours + `, path: plain, directory: {recurse: true, exclude: "skipped/*"}}`,
	"kustomize": `source: {` + ours +
		`, path: overlay, kustomize: {namePrefix: eu-, commonLabels: {team: a}, commonAnnotations: {note: b},
		patches: [{target: {kind: ConfigMap}, patch: '[{"op": "add", "path": "/data/patched", "value": "yes"}]'}]}}`,
	"helm-charts": `source: {` + ours + `, path: inflated}`,
	"plugin": `source: {` + ours +
		`, path: echo, plugin: {name: rehook, parameters: [{name: parameters, map: {word: plugin}}]}}`,
	"plugin-helm-charts": `source: {` + ours + `, path: inflated, plugin: {name: rehook}}`,
	"stand-in": `source: {` + ours +
		`, path: echo, helm: {parameters: [{name: rehook.enabled, value: "true"}]}}`,
}

// sources compares what scan renders with what Argo CD applies of its repo server's render.
func (s site) sources(t *testing.T) {
	s.publishCharts(t)
	other := echo("echo", "3.0.0")
	other["plain/theirs.yaml"] = configMap("theirs")
	otherDir := s.folder(t, other)
	s.publish(t, otherDir, "theirs")
	s.run(t, otherDir, `git tag -a -m Release v1.0.0 && echo "word: later" > echo/values.yaml && git commit -qam `+
		`Later && git push -q --tags origin main`)

	files := map[string]string{
		"shared/values.yaml":             "shared: file",
		"overridden/.argocd-source.yaml": "helm: {parameters: [{name: word, value: overridden}]}",
		"parent/Chart.yaml": `{apiVersion: v2, name: parent, version: 1.0.0, dependencies: [
			{name: echo, alias: near, version: 2.0.0, repository: "file://../echo"}]}`,
		"parent/values.yaml":         "near: {word: parent}",
		"plain/a.yaml":               configMap("a"),
		"plain/config.yaml":          "cluster: prod",
		"plain/deep/b.json":          `{"apiVersion": "v1", "kind": "ConfigMap", "metadata": {"name": "b"}}`,
		"plain/skipped/c.yaml":       configMap("c"),
		"overlay/a.yaml":             configMap("a"),
		"overlay/kustomization.yaml": "{resources: [a.yaml], configMapGenerator: [{name: made, literals: [a=b]}]}",
		"inflated/kustomization.yaml": `{nameSuffix: -k, helmCharts: [
			{name: echo, repo: "oci://HOST/oci", version: 1.0.0, releaseName: pulled, namespace: seen,
			includeCRDs: true, valuesInline: {word: inline}},
			{name: echo, repo: "oci://HOST/oci", version: 1.0.0, releaseName: merged, namespace: seen,
			valuesMerge: merge, valuesInline: {word: loses, added: wins}},
			{name: echo, repo: "oci://HOST/oci", version: 1.0.0, releaseName: nulled, namespace: seen,
			valuesFile: own.yaml, valuesInline: {nested: {b: null}}}]}`,
		"inflated/own.yaml": "word: file\nnested: {b: 3}\n",
	}
	maps.Copy(files, echo("echo", "2.0.0"))
	maps.Copy(files, echo("overridden", "2.0.0"))
	names := slices.Sorted(maps.Keys(forms))
	if !s.Options.ArgoCD.AtLeast(3, 1) {
		names = slices.DeleteFunc(names, func(name string) bool { return name == "oci-url" })
	}
	for _, name := range names {
		files["apps/"+name+".yaml"] = fmt.Sprintf(`apiVersion: argoproj.io/v1alpha1
kind: Application
metadata: {name: %s, namespace: argocd}
spec: {project: default, destination: {server: "https://kubernetes.default.svc", namespace: %[1]s},
  syncPolicy: {automated: {}, syncOptions: [CreateNamespace=true]}, %s}`, name, forms[name])
	}
	for name, text := range files {
		files[name] = strings.ReplaceAll(text, "\t", " ")
	}
	dir := s.folder(t, files)
	s.publish(t, dir, "ours")
	s.run(t, dir, `kubectl create -f apps`)
	minor := must.Get(s.Client.Discovery().ServerVersion())(t).Minor

	for _, name := range names {
		t.Run(name, func(t *testing.T) {
			shown := s.run(t, dir, `helm rehook scan "apps/$1.yaml" --show "$1" --argocd-version "$ARGOCD" `+
				`--kube-version "1.$2.0"`, name, minor)
			got := map[string]corev1.ConfigMap{}
			for document := range strings.SplitSeq("\n"+shown, "\n---\n") {
				addConfigMap(t, got, document)
			}
			must.Succeed(t, argocd.Open(s.Bed, name, name).AwaitHealthy(t.Context()))
			want := map[string]corev1.ConfigMap{}
			for _, live := range must.Get(s.Client.CoreV1().ConfigMaps(name).List(t.Context(), metav1.ListOptions{}))(
				t).Items {
				addConfigMap(t, want, live.Annotations[corev1.LastAppliedConfigAnnotation])
			}
			if diff := cmp.Diff(want, got); diff != "" || len(want) == 0 {
				t.Errorf("of %d objects (-Argo CD +scan):\n%s", len(want), diff)
			}
		})
	}
}

// addConfigMap leaves out what Argo CD adds after the render, and rehook's mark and warning.
func addConfigMap(t *testing.T, all map[string]corev1.ConfigMap, text string) {
	t.Helper()
	var object corev1.ConfigMap
	must.Succeed(t, yaml.Unmarshal([]byte(text), &object))
	object.Namespace = ""
	for _, pairs := range []*map[string]string{&object.Labels, &object.Annotations} {
		maps.DeleteFunc(*pairs, func(key, value string) bool {
			isMark := key == "rehook/filtered-by" || key == "rehook/warning.release-state" ||
				value == "jsonPointers:\n- /metadata/annotations/rehook~1filtered-by"
			return key == "argocd.argoproj.io/tracking-id" || key == "app.kubernetes.io/instance" || isMark
		})
		if len(*pairs) == 0 {
			*pairs = nil
		}
	}
	if object.Name != "" {
		all[object.Name] = object
	}
}

// publishCharts also gives the password to the user's Helm and to Argo CD.
func (s site) publishCharts(t *testing.T) {
	files := echo("first", "1.0.0")
	maps.Copy(files, echo("second", "1.1.0"))
	files["repositories.yaml"] = `apiVersion: v1
kind: Secret
metadata: {name: charts, namespace: argocd, labels: {argocd.argoproj.io/secret-type: repository}}
stringData: {type: helm, name: charts, username: user, password: secret, url: "https://HOST/charts"}
---
apiVersion: v1
kind: Secret
metadata: {name: oci, namespace: argocd, labels: {argocd.argoproj.io/secret-type: repository}}
stringData: {type: helm, name: oci, enableOCI: "true", url: HOST/oci}`
	write(t, s.served, map[string]string{"files/remote.yaml": "remote: file"})
	s.run(t, s.folder(t, files), `
		helm package first second -d "$SERVED/charts" && helm repo index "$SERVED/charts"
		helm push "$SERVED/charts/echo-1.0.0.tgz" "oci://$HOST/oci"
		helm repo add charts "https://$HOST/charts" --username user --password secret
		kubectl create -f repositories.yaml`)
}
