package scenarios

import (
	"fmt"
	"testing"

	"github.com/rehook/rehook/e2e/argocd"
	"github.com/rehook/rehook/e2e/must"
	"github.com/rehook/rehook/e2e/testbed"
)

const echoPlugin = `
apiVersion: argoproj.io/v1alpha1
kind: ConfigManagementPlugin
metadata: {name: echo}
spec:
  generate:
    command: [sh, -c, 'echo "{apiVersion: v1, kind: ConfigMap, metadata: {name: $GREETING}}" | yq -P']
`

const onePluginApplication = `
apiVersion: argoproj.io/v1alpha1
kind: ApplicationSet
metadata: {name: %[1]s, namespace: argocd}
spec:
  generators:
  - list: {elements: [{name: %[1]s}]}
  template:
    metadata: {name: "{{name}}"}
    spec:
      project: default
      source: {repoURL: %[2]q, targetRevision: main, path: ., plugin: {name: echo}}
      destination: {server: "https://kubernetes.default.svc", namespace: "{{name}}"}
`

func TestBedRunsPluginsAndApplicationSets(t *testing.T) {
	options := testbed.Options{
		ApplicationSets: true,
		Plugins: []testbed.Plugin{
			{Config: echoPlugin, Environment: testbed.Environment{Env: []string{"GREETING=hello"}}},
		},
	}
	eachArgoCDWith(t, "echo", options, func(t *testing.T, bed *testbed.Bed) {
		r := newRelease(t, bed, inline(t, "generated", ""))
		must.Succeed(t, r.Push(t.Context(), nil))
		must.Get(bed.Kubectl(t.Context(), fmt.Sprintf(onePluginApplication, r.Name, r.Repository.URL()), "create",
			"-f", "-"))(t)
		must.Get(r.Await(t.Context(), func(*argocd.State) bool { return true }))(t)
		must.Succeed(t, r.Sync(t.Context()))
		if r.uid(r.id("ConfigMap", "hello")) == "" {
			t.Error("the plugin's ConfigMap was not applied")
		}
	})
}
