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
	After:    []string{finding.RuleExact, finding.RuleOperatorOrder},
	Run: func(p *pass.Pass) error {
		for _, o := range p.Editable(func(o *object) bool { return o.Tracked || o.RunsAt(release.Sync) }) {
			if !argocd.HasSyncOption(o, argocd.Replace) && o.LargerThan(plain.MaxClientSideBytes) {
				argocd.AddSyncOption(o, argocd.ServerSide)
			}
		}
		return nil
	},
}
