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
	Action:   "Marks ordinary claims, volumes and namespaces to be kept. Notes the CRDs from `templates/`, which are kept too.",
	Reason:   "Helm deletes them only at an upgrade or uninstall that someone runs. An engine that prunes does it after any wrong commit.",
	Remedy:   "Delete them by hand when you no longer want them, or use `--disable keep-volumes`.",
	Run: func(p *pass.Pass) error {
		for _, o := range p.Editable(func(o *object) bool {
			return o.DeletionCascades() && o.IsOrdinary() && !o.Keep && !common.IsStaged(o)
		}) {
			o.Keep = true
			p.Note(o, "It holds data, so it is never pruned. Helm would delete it with the release.", finding.Left)
		}
		if crds := p.Editable(func(o *object) bool { return o.IsTemplatedCRD() && !common.IsStaged(o) }); len(crds) > 0 {
			p.Report(crds[0], finding.Finding{
				Effects: []string{finding.Left},
				Message: "It is never pruned, since its custom resources would go with it. Helm would delete a CRD from templates/.",
				Remedy:  "Delete it by hand when you no longer want it.",
			}, crds[1:]...)
		}
		return nil
	},
}
