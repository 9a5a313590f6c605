package hosts

import (
	"strings"
	"testing"
)

// asHelmController does what Flux's helm-controller does with postRenderers: it sends Helm's stream through kustomize,
// or under the strategy "separate" the hooks and the rest one after the other. The controller itself is not run.
const asHelmController = `#!/bin/bash
set -e -o pipefail
work=$(mktemp -d "$PWD/work.XXXXXX")
yq '{"resources": ["part.yaml"], "patches": (.spec.postRenderers[0].kustomize.patches // [])}' patches.yaml > "$work/kustomization.yaml"
cat > "$work/all.yaml"
parts=(true)
if [ "$(yq .spec.postRenderStrategy patches.yaml)" = separate ]; then
	parts=('.metadata.annotations["helm.sh/hook"] != null' '.metadata.annotations["helm.sh/hook"] == null')
fi
for part in "${parts[@]}"; do
	yq "select($part)" "$work/all.yaml" > "$work/part.yaml"
	echo ---
	kustomize build "$work"
done
`

const (
	kustomizePlugin = `apiVersion: v1
type: postrenderer/v1
runtime: subprocess
name: kustomize
version: 1.0.0
runtimeConfig:
  platformCommand: [{command: "${HELM_PLUGIN_DIR}/run"}]
`
	throughKustomize = `helm template shop ./shop -n shop --post-renderer kustomize`
)

func newHelmReleaseUser(t *testing.T) *user {
	u := newUser(t, "4").withRehook()
	u.write("plugin/plugin.yaml", kustomizePlugin)
	u.write("plugin/run", asHelmController)
	u.run(`chmod +x plugin/run; helm plugin install ./plugin; rm shop/templates/cleanup.yaml`)
	return u
}

func TestPatchesGiveWhatTheFilterGives(t *testing.T) {
	t.Parallel()
	u := newHelmReleaseUser(t)
	u.run(`cp "$ROOT/testdata/faults/hosts/helmrelease-ttl.yaml" shop/templates/app.yaml`)
	u.write("shop/templates/farewell.yaml", `apiVersion: batch/v1
kind: Job
metadata: {name: shop.farewell, annotations: {helm.sh/hook: pre-delete, helm.sh/hook-delete-policy: hook-failed}}
spec: {ttlSecondsAfterFinished: 0, template: {spec: {containers: [{name: main, image: main}]}}}`)
	const filtered = `helm template shop ./shop -n shop | rehook -n shop --engine helm`
	u.follow("hosts.md", "patches")
	wantSameObjects(t, "the patched chart", u.run(filtered), u.run(throughKustomize))
	wantText(t, objects(t, u.run(throughKustomize))["Job/shop-crds-1"], "ttlSecondsAfterFinished: 600")

	// The same patches serve the next version of the chart.
	u.run(`sed -i.bak 's/shop-crds-1/shop-crds-12/; s/shop:1/shop:2/' shop/templates/app.yaml; rm ` +
		`shop/templates/{*.bak,farewell.yaml}`)
	wantSameObjects(t, "the next version", u.run(filtered), u.run(throughKustomize))

	u.run(filtered + ` --no-hooks --patches > patches.yaml`)
	wantSameObjects(t, "the chart without hooks", u.run(filtered+" --no-hooks"), u.run(throughKustomize))
}

func TestTwinsGetPastKustomize(t *testing.T) {
	t.Parallel()
	u := newHelmReleaseUser(t)
	u.run(`rm shop/templates/*.yaml; cp "$ROOT/testdata/faults/hosts/helmrelease-twin.yaml" shop/templates/; echo ` +
		`'spec: {}' > patches.yaml`)
	if _, err := u.try(throughKustomize); err == nil {
		t.Error("kustomize took the twins as they are")
	}
	u.run(`helm template shop ./shop -n shop | rehook -n shop --engine helm > renamed.yaml
		echo 'resources: [renamed.yaml]' > kustomization.yaml; kustomize build .`)

	// The patch must reach the hook, and not its twin.
	u.run(`sed -i.bak 's/before-hook-creation,//' shop/templates/*.yaml; rm shop/templates/*.bak`)
	u.follow("hosts.md", "patches")
	got := u.run(throughKustomize + ` | yq 'select(.kind == "ServiceAccount") | ` +
		`.metadata.annotations["helm.sh/hook-delete-policy"] // "ordinary"' | sort`)
	if words := strings.Fields(strings.ReplaceAll(got, "---", "")); strings.Join(words,
		" ") != "before-hook-creation,hook-succeeded ordinary" {
		t.Errorf("the accounts' policies are %q", words)
	}
}
