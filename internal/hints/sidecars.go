package hints

import (
	"slices"

	"github.com/rehook/rehook/internal/finding"
	"github.com/rehook/rehook/internal/release"
	"github.com/rehook/rehook/internal/yaml"
)

// SidecarRemedy is what to do about it.
const SidecarRemedy = "Use `--sidecars native` (Kubernetes 1.29 or later), or `--sidecars off` if the Job needs no mesh."

// InjectedSidecars reports those of the hooks that a sidecar will keep from ending.
func InjectedSidecars(r *release.Release, hooks []*object, report Report) {
	for _, o := range hooks {
		namespace := namespaceMetadata(r, o)
		for _, m := range meshes {
			if !m.isAskedFor(o, namespace) || m.lets(o, namespace) || stopsSidecar().MatchString(ScriptsOf(o.Containers())) {
				continue
			}
			f := finding.Finding{
				Rule: finding.RuleSidecars, Severity: finding.Error, Remedy: SidecarRemedy, Effects: []string{finding.Stuck},
				Message: m.name + " will inject a sidecar. Unless it is set up for native sidecars, the hook never ends.",
			}
			if m.native == nil {
				f.Message = m.name + " will inject a sidecar, so the hook never ends."
				f.Remedy = "Use `--sidecars off`, or have the Job shut the proxy down: rehook knows no native sidecar for " + m.name + "."
			}
			report(o, f)
		}
	}
}

// SaysNothingOfMeshes reports whether only the labels of a namespace outside the release decide about the hook's sidecar.
func SaysNothingOfMeshes(r *release.Release, o *object) bool {
	return namespaceMetadata(r, o) == nil && !slices.ContainsFunc(meshes, func(m mesh) bool { return m.isAskedFor(o, nil) || m.lets(o, nil) })
}

// stopsSidecar finds a Job that ends the proxy itself.
var stopsSidecar = release.Pattern(`quitquitquit|linkerd-await|:4191/shutdown|graceful_shutdown|agent/v1/quit|\bscuttle\b`)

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
