package hosts

import (
	"regexp"
	"strings"
	"testing"
)

func TestKustomizeManual(t *testing.T) {
	t.Parallel()
	u := newUser(t, "3").withRehook()
	want := u.run(`helm template shop ./shop -n shop | rehook -n shop --argocd-version 3.6; mkdir charts; mv ` +
		`shop charts`)
	u.write("kustomization.yaml", block(t, "hosts.md", "file: kustomization.yaml"))
	const configMap = `apiVersion: v1
kind: ConfigMap
metadata: {name: rehook, annotations: {config.kubernetes.io/function: "exec: {path: rehook}"}}
data: {namespace: shop, argocdVersion: "3.6"}`
	for _, config := range []string{block(t, "hosts.md", "file: rehook.yaml"), configMap} {
		u.write("rehook.yaml", config)
		wantSameObjects(t, config, want, u.follow("hosts.md", "build"))
	}
	u.write("rehook.yaml", block(t, "hosts.md", "file: rehook.yaml")+"strict: true\nexact: false\n")
	if out, err := u.try(block(t, "hosts.md", "step: build")); err == nil || out != "" ||
		!strings.Contains(err.Error(), "[one-sided]") {
		t.Errorf("a finding that fails the run gave %v and %q", err, out)
	}
}

// Kustomize mends references only after its functions have run. The result must be as if it had finished first.
func TestFunctionEqualsFilterAfterKustomize(t *testing.T) {
	const chart = "helmGlobals: {chartHome: .}\nhelmCharts: [{name: shop, releaseName: shop}]\n"
	const generator = `
configMapGenerator: [{name: extra, literals: [a=b]}]
patches:
- target: {kind: Job}
  patch: |
    - {op: add, path: /spec/template/spec/containers/0/envFrom/-, value: {configMapRef: {name: extra}}}
`
	// Kustomize 5.8 hands its namespace to Helm and does not write it on a chart's objects.
	const spellOutNamespace = `- target: {kind: Job|Pod|Deployment|ConfigMap|ServiceAccount}
  patch: |
    - {op: add, path: /metadata/namespace, value: prod}
`
	for name, kustomization := range map[string]string{
		"chart with namespace": chart + "namespace: prod\n" + generator + spellOutNamespace,
		"chart with prefix":    chart + "namePrefix: eu-\n" + generator,
		"chart with both":      chart + "namespace: prod\nnamePrefix: eu-\n" + generator + spellOutNamespace,
		"moved render":         "resources: [rendered.yaml]\nnamespace: prod\nnameSuffix: -v2\n" + generator,
		"two bases":            "resources: [eu, us]\nnamespace: prod\nnamePrefix: all-\n",
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			u := newUser(t, "3").withRehook()
			u.run(`helm template shop ./shop > rendered.yaml
				for base in eu us; do
					mkdir $base; cp rendered.yaml $base
					echo "{resources: [rendered.yaml], namePrefix: $base-}" > $base/kustomization.yaml
				done`)
			u.write("kustomization.yaml", kustomization)
			want := u.run(`kustomize build --enable-helm . | rehook`)
			u.write("rehook.yaml", strings.Split(configHead, "namespace:")[0])
			u.write("kustomization.yaml", kustomization+"transformers: [rehook.yaml]\n")
			got := u.follow("hosts.md", "build")

			// A copy is made before its original is hashed.
			want = regexp.MustCompile(`(extra(?:-v2)?)-\w{10}-post-delete`).ReplaceAllString(want, "$1-post-delete")
			want = regexp.MustCompile(`(copy-of: \S*extra(?:-v2)?)-\w{10}`).ReplaceAllString(want, "$1")
			// So is the digest of the hooks that name it. The generated object itself then starts the sync.
			if digest := regexp.MustCompile(`digest: "?[0-9a-f]{32}"?`); strings.Contains(kustomization, generator) {
				want = digest.ReplaceAllString(want, digest.FindString(got))
			}
			wantSameObjects(t, "the function", want, got)
			wantText(t, got, "-post-delete")
			for key, object := range objects(t, got) {
				if strings.Contains(kustomization, "namespace: prod") && strings.Contains(key, "extra") &&
					!strings.Contains(object, "\n  namespace: prod\n") {
					t.Errorf("%s is not in the kustomization's namespace:\n%s", key, object)
				}
			}
		})
	}
}

// Here kustomize 5.8 by itself leaves the binding with its account's old name.
func TestBindingFollowsAPrefixedAccount(t *testing.T) {
	t.Parallel()
	u := newUser(t, "3").withRehook()
	u.write("rehook.yaml", strings.Split(configHead, "namespace:")[0])
	u.write("kustomization.yaml", "{namespace: prod, namePrefix: eu-, helmGlobals: {chartHome: .}, helmCharts: "+
		"[{name: shop, releaseName: shop}], transformers: [rehook.yaml]}")
	got := objects(t, u.follow("hosts.md", "build"))
	wantText(t, got["ClusterRoleBinding/eu-shop-cleanup"],
		"- kind: ServiceAccount\n  name: eu-shop-cleanup\n  namespace: prod\n")
	wantText(t, got["Job/eu-shop-cleanup"], "name: eu-shop-settings-post-delete")
}
