package staged

import (
	"github.com/rehook/rehook/internal/engine/flux"
	"github.com/rehook/rehook/internal/finding"
	"github.com/rehook/rehook/internal/pass"
	"github.com/rehook/rehook/internal/release"
	"github.com/rehook/rehook/rules/common"
)

// fluxDataRule writes down for Flux what it must neither delete nor overwrite.
var fluxDataRule = &pass.Rule{
	ID:       finding.RuleFluxData,
	Phase:    pass.Restructure,
	Requires: []string{finding.RuleTwoPhases, finding.RuleKeepVolumes},
	Run: func(p *pass.Pass) error {
		for _, o := range p.Editable(common.IsKept) {
			flux.Keep(o)
		}
		for _, o := range p.Editable(func(o *object) bool { return common.IsSyncHook(o) && !o.IsRunnable() }) {
			switch {
			case common.IsInstallData(o):
				flux.CreateOnce(o)
				p.Note(o, "Created once, as under Helm: later changes to it are not applied.").
					Advise("To change it, edit it in the cluster, or delete it so that Flux creates it again.")
			case flux.IsCreatedOnce(o), o.IsNeverDeleted() && !o.IsDisposable():
			case !o.HoldsData() || o.IsConfig() && !common.OnlyAt(o, release.Install):
				flux.Force(o)
			}
		}
		return nil
	},
}
