package argocd

import (
	"github.com/rehook/rehook/internal/engine/argocd"
	"github.com/rehook/rehook/internal/engine/plain"
	"github.com/rehook/rehook/internal/finding"
	"github.com/rehook/rehook/internal/pass"
	"github.com/rehook/rehook/internal/release"
)

// largeObjectRule lets Argo CD apply what Helm can create.
var largeObjectRule = &pass.Rule{
	ID:       finding.RuleLargeObject,
	Phase:    pass.Write,
	Requires: []string{finding.RuleWaves},
	After:    []string{finding.RuleExact},
	Action:   "Adds `ServerSideApply=true` to a hook that is too large for a client-side apply. Warns of an ordinary object that is.",
	Reason:   "A client-side apply stores the whole object in an annotation, which may hold 256 KiB. Helm has no such limit.",
	Remedy:   "Add `ServerSideApply=true` to the Application's sync options.",
	Run: func(p *pass.Pass) error {
		for _, o := range p.Editable(func(o *object) bool {
			return (o.Tracked || o.RunsAt(release.Sync)) && (!o.IsOrdinary() || o.Hook.Declared)
		}) {
			if !argocd.HasSyncOption(o, argocd.Replace) && o.LargerThan(plain.MaxClientSideBytes) {
				argocd.AddSyncOption(o, argocd.ServerSide)
			}
		}
		return nil
	},
}
