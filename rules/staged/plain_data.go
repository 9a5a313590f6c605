package staged

import (
	"github.com/rehook/rehook/internal/engine/plain"
	"github.com/rehook/rehook/internal/finding"
	"github.com/rehook/rehook/internal/pass"
	"github.com/rehook/rehook/rules/common"
)

// plainDataRule writes down for kpt and Config Sync what they must neither delete nor overwrite.
var plainDataRule = &pass.Rule{
	ID:       finding.RulePlainData,
	Phase:    pass.Restructure,
	Requires: []string{finding.RuleTwoPhases, finding.RuleKeepVolumes},
	Run: func(p *pass.Pass) error {
		kept := p.Editable(common.IsKept)
		for _, o := range kept {
			plain.Keep(o)
		}
		if len(kept) > 0 {
			p.Note(kept[0], "Marked to be kept, which kpt and Config Sync honour. `kubectl delete -f` and `kubectl "+
				"apply --prune` do not.", kept[1:]...).
				Advise("With kubectl, leave out what has cli-utils.sigs.k8s.io/on-remove when you delete.")
		}
		for _, o := range p.Editable(func(o *object) bool {
			return o.IsSecret() && common.IsInstallData(o) && o.IsLeftInPlace()
		}) {
			plain.CreateOnce(o)
		}
		return nil
	},
}
