package hosts

import (
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	corev1 "k8s.io/api/core/v1"
)

// repoServer is the part of Argo CD's Deployment that the set-up relies on.
const repoServer = `
apiVersion: apps/v1
kind: Deployment
metadata: {name: argocd-repo-server}
spec:
  template:
    spec:
      initContainers: [{name: copyutil, image: argocd}]
      containers: [{name: argocd-repo-server, image: argocd}]
      volumes: [{name: var-files, emptyDir: {}}, {name: plugins, emptyDir: {}}]
`

func TestComponentsAndValuesAgree(t *testing.T) {
	t.Parallel()
	u := newUser(t, "3")
	u.write("install.yaml", repoServer)
	u.write("kustomization.yaml", block(t, "guide.md", "file: kustomization.yaml"))
	u.run(`cp -R "$ROOT/deploy" . && kustomize build . | yq .spec.template.spec > pod.yaml`)
	wantText(t, u.run(`yq '.containers[0].name' pod.yaml`), "argocd-repo-server")
	if missing := u.run(`yq '[.. | .volumeMounts? | .[].name] - [.volumes[].name] | .[]' pod.yaml`); missing != "" {
		t.Errorf("mounted, but no volume: %s", missing)
	}
	u.run(`sed -i.bak 's,registry.example.com/platform/rehook,registry.example.org/rehook,' pod.yaml`)
	for _, same := range []struct{ setUp, values, pod string }{
		{"plugin", "extraContainers[0]", `.containers[] | select(.name == "rehook")`},
		{"plugin", "volumes[0]", `.volumes[] | select(.name == "rehook-tmp")`},
		{"stand-in", "initContainers[0]", `.initContainers[] | select(.name == "rehook-stand-in")`},
		{"stand-in", "volumeMounts[0]", `.containers[0].volumeMounts[0]`},
		{"stand-in", "volumes[0]", `.volumes[] | select(.name == "rehook-stand-in")`},
	} {
		const sorted = ` | sort_keys(..)' `
		want := u.run(`yq -e -o json '.repoServer.` + same.values + sorted + "deploy/" + same.setUp + "/values.yaml")
		if diff := cmp.Diff(want, u.run(`yq -e -o json '`+same.pod+sorted+"pod.yaml")); diff != "" {
			t.Errorf("%s (-values +component):\n%s", same.setUp, diff)
		}
		field := strings.Replace(same.values, "extraContainers", "sidecarContainers", 1)
		if diff := cmp.Diff(want,
			u.run(`yq -e -o json '.spec.repo.`+field+sorted+"deploy/"+same.setUp+"/operator.yaml")); diff != "" {
			t.Errorf("%s (-values +operator):\n%s", same.setUp, diff)
		}
	}
	for _, query := range []string{".containers[1]", `.initContainers[] | select(.name == "rehook-stand-in")`} {
		if diff := cmp.Diff(restricted, read[corev1.Container](u, query, "pod.yaml").SecurityContext); diff != "" {
			t.Errorf("%s (-want +got):\n%s", query, diff)
		}
	}
}

// restricted satisfies both Pod Security's restricted level and OpenShift's restricted-v2, which assigns the IDs
// itself.
var restricted = &corev1.SecurityContext{
	RunAsNonRoot: new(true), ReadOnlyRootFilesystem: new(true), AllowPrivilegeEscalation: new(false),
	Capabilities:   &corev1.Capabilities{Drop: []corev1.Capability{"ALL"}},
	SeccompProfile: &corev1.SeccompProfile{Type: corev1.SeccompProfileTypeRuntimeDefault},
}
