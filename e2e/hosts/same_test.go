package hosts

import (
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
)

const configHead = `apiVersion: rehook/v1
kind: RehookConfig
metadata:
  name: rehook
  annotations:
    config.kubernetes.io/function: "exec: {path: rehook}"
namespace: shop
releaseName: shop
output: never-written.yaml
`

func TestEveryHostGivesTheSameObjects(t *testing.T) {
	for name, options := range map[string]string{
		"argocd":         "engine: argocd",
		"old":            "engine: argocd\nargocdVersion: '2.13'",
		"no-helpers":     "engine: argocd\nexact: false",
		"old-no-helpers": "engine: argocd\nexact: false\nargocdVersion: '2.13'",
		"helm":           "engine: helm",
		"overrides": "engine: argocd\nwait: false\nminTTL: 900\n" +
			"overrides: [{match: {name: '*-migrate'}, events: [post-upgrade]}]",
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			helm3, helm4 := newUser(t, "3").withRehook(), newUser(t, "4").withRehook().withPostRenderer()
			for _, u := range []*user{helm3, helm4} {
				u.write("shop/rehook.yaml", configHead+options)
				u.write("kustomization.yaml", "helmGlobals: {chartHome: .}\n"+
					"helmCharts: [{name: shop, releaseName: shop, namespace: shop}]\ntransformers: [shop/rehook.yaml]")
				u.env = append(u.env, "STAND_IN="+standIn(t))
			}
			const asHelm = `PATH=$STAND_IN:$PATH helm template shop ./shop --namespace shop --set ` +
				`rehook.enabled=true --set-file rehook.config=shop/rehook.yaml`
			want := helm3.run(`helm template shop ./shop -n shop | rehook --config shop/rehook.yaml -o -`)
			for host, got := range map[string]string{
				"the Helm plugin": helm3.run(`helm-rehook template shop ./shop --config shop/rehook.yaml`),
				"the post-renderer": helm4.run(`helm template shop ./shop -n shop --post-renderer ` +
					`rehook-post-renderer --post-renderer-args=--config=shop/rehook.yaml`),
				"the stand-in, Helm 3": helm3.run(asHelm),
				"the stand-in, Helm 4": helm4.run(asHelm),
				"the KRM function": helm3.run(
					`kustomize build --enable-helm --enable-alpha-plugins --enable-exec .`),
				"the Argo CD plugin": helm3.run(`cd shop; ARGOCD_APP_NAME=shop ARGOCD_APP_NAMESPACE=shop \
					ARGOCD_APP_PARAMETERS='[{"name": "rehook.configFile", "string": "rehook.yaml"}]' helm-rehook cmp`),
			} {
				wantSameObjects(t, host, want, got)
			}
			if written := helm3.run(`find . -name never-written.yaml`) +
				helm4.run(`find . -name never-written.yaml`); written != "" {
				t.Errorf("a host wrote %s", written)
			}
		})
	}
}

// The filter keeps what it does not change byte for byte, so equal outputs show equal renders.
func TestRenderEqualsHelmTemplate(t *testing.T) {
	t.Parallel()
	u := newUser(t, "3").withRehook()
	u.run(`helm create plain && mkdir -p plain/crds && cp -R shop plain/charts/ && helm package plain`)
	u.write("plain/Chart.yaml", "apiVersion: v2\nname: plain\nversion: 1.0.0\n"+
		"dependencies: [{name: shop, version: 1.0.0, alias: store, condition: store.enabled}]")
	u.write("plain/crds/crd.yaml", "---\napiVersion: apiextensions.k8s.io/v1\nkind: CustomResourceDefinition\n"+
		"metadata: {name: things.example.org}\n\n")
	u.write("plain/templates/seen.yaml", `apiVersion: v1
kind: ConfigMap
metadata: {name: seen}
data:
  values: {{ toJson .Values | quote }}
  release: {{ toJson .Release | quote }}
  cluster: {{ .Capabilities.KubeVersion.Version }} {{ .Capabilities.APIVersions.Has "example.org/v1" }}`)
	u.write("a.yaml", "replicaCount: 3\nstore: {greeting: file}\nservice: {port: null}")
	for _, args := range []string{
		"./plain",
		"web plain-0.1.0.tgz -n web --include-crds",
		"web ./plain -n web --include-crds -f a.yaml --set store.greeting=set,n=1 --set-string s=1 --set-json " +
			"'j={\"a\":[1]}' --set-literal l=a,b --set-file f=a.yaml",
		"web ./plain --set store.enabled=false --skip-tests -a example.org/v1",
		"web ./plain --no-hooks --is-upgrade",
	} {
		args += " --kube-version 1.31.4"
		want := u.run("helm template " + args + " | rehook --engine helm")
		if diff := cmp.Diff(want, u.run("helm-rehook template "+args+" --engine helm")); diff != "" {
			t.Errorf("%s (-helm +rehook):\n%s", args, diff)
		}
	}
	// Left to itself, the SDK claims Kubernetes 1.20, which many charts refuse.
	if out := u.run("helm-rehook template ./plain"); !strings.Contains(out, "cluster: v1.3") {
		t.Errorf("the default Kubernetes version is not the SDK's own:\n%s", out)
	}
}
