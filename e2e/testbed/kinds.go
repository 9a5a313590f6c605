package testbed

import (
	"context"
	"fmt"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"

	"github.com/rehook/rehook/e2e/manifest"
)

// ServeKinds stands in for the operators of custom resources. It creates an open CRD for a kind that
// has none, and has Argo CD take every object of it for healthy.
//
// On a running Argo CD that empties its cache, so give the kinds in [Options] where they are known.
func (b *Bed) ServeKinds(ctx context.Context, kinds []manifest.CustomKind) error {
	b.kindsMu.Lock()
	defer b.kindsMu.Unlock()
	for _, kind := range kinds {
		if b.kinds[kind] {
			continue
		}
		if kind.DefinedBy == "" {
			for _, args := range [][]string{
				{"apply", "--server-side", "--validate=false"}, {"wait", "--for=condition=Established"},
			} {
				if err := b.AwaitStart("the API of "+kind.Kind, func() error {
					_, err := b.Kubectl(ctx, kind.OpenCRD(), append(args, "-f", "-")...)
					return err
				}); err != nil {
					return err
				}
			}
		}
		if b.Options.ArgoCD != "" {
			patch := fmt.Appendf(nil, `{"data": {"resource.customizations.health.%s_%s": "return {status = `+
				`'Healthy'}"}}`, kind.Group, kind.Kind)
			if _, err := b.Client.CoreV1().ConfigMaps(ArgoCDNamespace).Patch(ctx, "argocd-cm", types.MergePatchType,
				patch, metav1.PatchOptions{}); err != nil {
				return err
			}
		}
		b.kinds[kind] = true
	}
	return nil
}
