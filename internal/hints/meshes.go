package hints

import (
	"slices"
	"strings"

	"github.com/rehook/rehook/internal/yaml"
)

// PodSetting is a label or an annotation of a pod, with its value.
type PodSetting struct{ section, key, value string }

func labelSetting(key, value string) PodSetting      { return PodSetting{"labels", key, value} }
func annotationSetting(key, value string) PodSetting { return PodSetting{"annotations", key, value} }

// isIn takes a setting with no value to mean any.
func (s PodSetting) isIn(metadata *yaml.Node) bool {
	value := yaml.Text(metadata, s.section, s.key)
	return value != "" && (s.value == "" || strings.EqualFold(value, s.value))
}

func (s PodSetting) isDecidedIn(metadata *yaml.Node) bool {
	return yaml.Get(metadata, s.section, s.key) != nil
}

// Key returns the name of the label or annotation.
func (s PodSetting) Key() string { return s.key }

// Write sets it in the metadata of a pod.
func (s PodSetting) Write(metadata *yaml.Node) {
	yaml.Set(yaml.Ensure(metadata, s.section), s.key, yaml.String(s.value))
}

func anyIn(settings []PodSetting, metadata *yaml.Node) bool {
	return slices.ContainsFunc(settings, func(s PodSetting) bool { return s.isIn(metadata) })
}

// mesh is an injector of sidecars.
type mesh struct {
	name string
	// A pod gets the sidecar if it or its namespace asks, and neither refuses.
	podAsks, podRefuses, namespaceAsks, namespaceRefuses []PodSetting
	// off and native are what --sidecars writes. Each ends the Job.
	off, native []PodSetting
	// unseen is set if pods may get the sidecar with no sign in the release.
	unseen bool
}

var meshes = func() []mesh {
	const istio, linkerd = "sidecar.istio.io/inject", "linkerd.io/inject"
	const consul, vault = "consul.hashicorp.com/connect-inject", "vault.hashicorp.com/agent-inject"
	linkerdOn := []PodSetting{annotationSetting(linkerd, "enabled"), annotationSetting(linkerd, "ingress")}
	linkerdOff, consulOff := []PodSetting{annotationSetting(linkerd, "disabled")}, []PodSetting{
		annotationSetting(consul, "false"),
	}
	// Turning Vault's agent off would lose the secrets.
	vaultOnce := []PodSetting{annotationSetting("vault.hashicorp.com/agent-pre-populate-only", "true")}
	return []mesh{{
		name: "Istio", unseen: true,
		podAsks: []PodSetting{
			labelSetting(istio, "true"), annotationSetting(istio, "true"), labelSetting("istio.io/rev", ""),
		},
		podRefuses:       []PodSetting{labelSetting(istio, "false"), annotationSetting(istio, "false")},
		namespaceAsks:    []PodSetting{labelSetting("istio-injection", "enabled"), labelSetting("istio.io/rev", "")},
		namespaceRefuses: []PodSetting{labelSetting("istio-injection", "disabled")},
		off:              []PodSetting{labelSetting(istio, "false")},
		native:           []PodSetting{annotationSetting("sidecar.istio.io/nativeSidecar", "true")},
	}, {
		name: "Linkerd", unseen: true, podAsks: linkerdOn, podRefuses: linkerdOff, namespaceAsks: linkerdOn,
		off: linkerdOff,
		native: []PodSetting{
			annotationSetting("config.beta.linkerd.io/proxy-enable-native-sidecar", "true"),
			annotationSetting("config.alpha.linkerd.io/proxy-enable-native-sidecar", "true"),
		},
	}, {
		name: "Consul", unseen: true, podAsks: []PodSetting{annotationSetting(consul, "true")}, podRefuses: consulOff,
		off: consulOff,
	}, {
		name: "Vault", podAsks: []PodSetting{annotationSetting(vault, "true")}, podRefuses: []PodSetting{
			annotationSetting(vault, "false"),
		},
		off: vaultOnce, native: vaultOnce,
	}}
}()
