package staged

import (
	"github.com/rehook/rehook/internal/finding"
	"github.com/rehook/rehook/internal/pass"
	"github.com/rehook/rehook/rules/common"
)

// keepVolumesRule protects the ordinary objects whose deletion loses data.
var keepVolumesRule = &pass.Rule{
	ID:       finding.RuleKeepVolumes,
	Phase:    pass.Restructure,
	Requires: []string{finding.RuleState},
	Run: func(p *pass.Pass) error {
		for _, o := range p.Editable(func(o *object) bool {
			return o.DeletionCascades() && o.IsOrdinary() && !o.Keep && !common.IsStaged(o)
		}) {
			o.Keep = true
			p.Note(o, "It holds data, so it is never pruned. Helm would delete it with the release.").
				Advise("To have it pruned, use %s.", finding.Disable(finding.RuleKeepVolumes))
		}
		return nil
	},
}
