package argocd

import (
	"github.com/rehook/rehook/internal/release"
	"github.com/rehook/rehook/internal/yaml"
)

// DefaultHelperImage has kubectl and no shell. `wait --for=create` needs 1.31 or later.
const DefaultHelperImage = "registry.k8s.io/kubectl:v1.34.3"

// MaxChain keeps a helper, with four steps for each Job, small enough for a client-side apply.
const MaxChain = 100

var helperName = release.Pattern(`^rehook-.+-(prepare$|sync$|clean-up$|start-|abort-)`)

// IsHelperName tells a helper where only its name is known, as in an Application's status.
func IsHelperName(name string) bool { return helperName().MatchString(name) }

const maxName = 63

// HelperOwner is the release that helpers belong to.
type HelperOwner struct {
	Release   string
	Namespace string // as the manifests spell it; empty where it is left to the engine
}

// Name returns the name of the release's helper object for a purpose.
func (o HelperOwner) Name(purpose string) string {
	return release.Shorten("rehook-"+o.Release+"-"+purpose, "", maxName)
}

// header starts a manifest.
func header(apiVersion, kind, namespace, name string) *yaml.Node {
	root := yaml.Map("apiVersion", apiVersion, "kind", kind)
	metadata := yaml.Map("name", name)
	if namespace != "" {
		yaml.Set(metadata, "namespace", yaml.String(namespace))
	}
	yaml.Set(metadata, "labels", yaml.Map(release.ManagedByLabel, release.ManagedByRehook))
	yaml.Set(root, "metadata", metadata)
	return root
}

func with(m *yaml.Node, key string, value *yaml.Node) *yaml.Node {
	yaml.Set(m, key, value)
	return m
}
