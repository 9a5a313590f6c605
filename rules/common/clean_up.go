package common

import (
	"slices"

	"github.com/rehook/rehook/internal/engine/argocd"
	"github.com/rehook/rehook/internal/pass"
	"github.com/rehook/rehook/internal/release"
)

// CanCleanUp reports whether a helper will remove the permanent rights after deletion.
func CanCleanUp(p *pass.Pass) bool {
	if !p.Settings.Exact || !p.Settings.ArgoCD.Has(argocd.AnyKindAsDeleteHook) || p.Namespace == "" {
		return false
	}
	jobs := p.Select(func(o *object) bool {
		return o.RunsAt(release.PostDelete) && o.PodSpec() != nil && !o.IsHelper()
	})
	return len(jobs) <= argocd.MaxChain && !slices.ContainsFunc(jobs, func(o *object) bool { return !o.IsJob() })
}
