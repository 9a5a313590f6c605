package hosts

import (
	"os"
	"testing"

	"github.com/rehook/rehook/e2e/flux"
	"github.com/rehook/rehook/e2e/must"
	"github.com/rehook/rehook/e2e/testbed"
)

const fluxSettings = `apiVersion: rehook/v1
kind: RehookConfig
fluxSpec:
  postBuild:
    substitute: {tag: "7"}
    substituteFrom: [{kind: ConfigMap, name: cluster}]
  commonMetadata: {labels: {team: sales}}
  patches:
  - target: {kind: ConfigMap}
    patch: '[{"op": "add", "path": "/data/escaped", "value": "$${region}"}]'
`

func TestFluxStagesKeepTheUsersSettings(t *testing.T) {
	t.Parallel()
	u := newUser(t, "3").withRehook()
	bed := must.Get(testbed.Start(t.Context(), testbed.Options{Flux: true, LogDir: os.Getenv("REHOOK_E2E_LOGS")}))(t)
	defer bed.Stop()
	must.Succeed(t, bed.CreateNamespace(t.Context(), "shop"))
	source := must.Get(flux.NewSource(bed, "shop"))(t)
	u.env = append(u.env, "KUBECONFIG="+bed.Kubeconfig, "DIR="+source.Dir+"/app")
	u.write("rehook.yaml", fluxSettings)
	u.write("values.yaml", "greeting: hello-${region}\nimage: example.org/shop:v${tag}")
	const write = `helm template shop ./shop -n shop -f values.yaml |
		rehook -n shop --engine flux --output-dir "$DIR" --flux-path app --flux-source shop --flux-name shop`

	// The second run is not told the settings.
	u.run(`rm shop/templates/cleanup.yaml; kubectl create configmap cluster -n flux-system --from-literal region=eu
		` + write + " --config rehook.yaml\n" + write)
	must.Succeed(t, source.Publish(t.Context()))
	u.run(`kubectl create -f "$DIR/flux.yaml"`)
	must.Succeed(t, source.Await(t.Context()))
	wantText(t, u.run(`kubectl get configmap shop-settings -n shop -o yaml`), "greeting: hello-eu",
		"escaped: ${region}", "team: sales")
	for _, object := range []string{"job/shop-migrate", "deployment/shop", "job/shop-warm"} {
		wantText(t, u.run(`kubectl get -n shop -o yaml `+object), "image: example.org/shop:v7", "team: sales")
	}

	// The user's labels leave those in place by which the inventory prunes.
	must.Succeed(t, source.Delete(t.Context()))
	if left := u.run(`kubectl get configmaps,deployments -n shop -l team=sales -o name`); left != "" {
		t.Errorf("left after deletion: %s", left)
	}
}
