package argocd

import (
	"cmp"
	"errors"

	"github.com/rehook/rehook/internal/release"
	"github.com/rehook/rehook/internal/yaml"
)

// MarkerToApply returns the marker that a running application needs before its
// first sync with helpers. Without a name, the manifests must tell it.
func MarkerToApply(name, namespace string, custom HelperCustom, manifests []yaml.Input) ([]byte, error) {
	s, err := yaml.Read(yaml.ParseOnDemand, manifests...)
	if err != nil {
		return nil, err
	}
	r, err := release.Load(s, namespace)
	if err != nil {
		return nil, err
	}
	if name == "" && len(r.Objects()) == 0 {
		return nil, errors.New("the input has no objects to take the release's name from; use --release-name")
	}
	name, _ = r.Name(name)
	marker := r.Add(HelperOwner{Release: name, Namespace: cmp.Or(namespace, r.WrittenNamespace())}.Marker(1))
	// Argo CD would prune a live object of a hook's name that is no hook.
	SetPhases(marker, release.Post)
	SetPolicies(marker, release.BeforeCreation)
	custom.Apply(marker.Edit())
	return marker.Text()
}
