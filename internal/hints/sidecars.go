package hints

import (
	"slices"

	"github.com/rehook/rehook/internal/release"
	"github.com/rehook/rehook/internal/yaml"
)

// Sidecar is one that will be injected into a pod.
type Sidecar struct {
	Mesh string
	// CanEnd is set if the mesh can be set up so that the sidecar ends with the Job.
	CanEnd bool
}

// InjectedSidecars returns those that will keep a hook from ending.
func InjectedSidecars(r *release.Release, o *object) []Sidecar {
	var all []Sidecar
	namespace := namespaceMetadata(r, o)
	for _, m := range meshes {
		if m.isAskedFor(o, namespace) && !m.lets(o, namespace) &&
			!stopsSidecar().MatchString(ScriptsOf(o.Containers())) {
			all = append(all, Sidecar{m.name, m.native != nil})
		}
	}
	return all
}

// SaysNothingOfMeshes reports whether only the labels of a namespace outside the release decide about the hook's
// sidecar.
func SaysNothingOfMeshes(r *release.Release, o *object) bool {
	return namespaceMetadata(r, o) == nil &&
		!slices.ContainsFunc(meshes, func(m mesh) bool { return m.isAskedFor(o, nil) || m.lets(o, nil) })
}

// stopsSidecar finds a Job that ends the proxy itself.
var stopsSidecar = release.Pattern(
	`quitquitquit|linkerd-await|:4191/shutdown|graceful_shutdown|agent/v1/quit|\bscuttle\b`)

// IsHookPod also holds for a hook that an engine with no hooks tracks, and waits for.
func IsHookPod(o *object) bool {
	return o.IsRunnable() && !o.IsWorkflow() && !o.NeverApplied && !o.IsHelper() &&
		(IsHookOfAnyEngine(o) || o.Hook.Declared) && yaml.IsMap(o.PodTemplate())
}

func namespaceMetadata(r *release.Release, o *object) *yaml.Node {
	if namespace := r.Resolve(release.Key{Kind: "Namespace", Name: o.Namespace}, o.Events); namespace != nil {
		return namespace.Get("metadata")
	}
	return nil
}

func (m mesh) isAskedFor(o *object, namespace *yaml.Node) bool {
	return anyIn(m.podAsks, yaml.Get(o.PodTemplate(), "metadata")) || anyIn(m.namespaceAsks, namespace)
}

// lets reports whether the pod can end, whoever asks for the sidecar.
func (m mesh) lets(o *object, namespace *yaml.Node) bool {
	pod := yaml.Get(o.PodTemplate(), "metadata")
	return anyIn(slices.Concat(m.podRefuses, m.native), pod) || anyIn(m.namespaceRefuses, namespace)
}

// OptOut is what keeps one mesh's sidecar from holding a pod open.
type OptOut struct {
	Mesh     string
	Settings []PodSetting
}

// OptOuts returns what the hook's pod lacks under a mode of --sidecars.
func OptOuts(r *release.Release, o *object, mode string) []OptOut {
	var all []OptOut
	namespace := namespaceMetadata(r, o)
	for _, m := range meshes {
		settings := map[string][]PodSetting{"off": m.off, "native": m.native}[mode]
		// Most namespaces are labelled outside the release, and the flag says that this one is.
		if len(settings) > 0 && !m.lets(o, namespace) && (m.isAskedFor(o, namespace) || m.unseen && namespace == nil) {
			all = append(all, OptOut{m.name, settings})
		}
	}
	return all
}
