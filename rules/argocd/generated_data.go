package argocd

import (
	"github.com/rehook/rehook/internal/finding"
	"github.com/rehook/rehook/internal/pass"
	"github.com/rehook/rehook/rules/common"
)

// generatedDataRule lets Argo CD add one more snapshot at each sync, as Helm does at each upgrade.
var generatedDataRule = &pass.Rule{
	ID:       finding.RuleGeneratedData,
	Phase:    pass.Classify,
	Requires: []string{finding.RuleArgoHook},
	Required: true,
	Run: func(p *pass.Pass) error {
		generated := map[*object]bool{}
		for _, o := range p.Editable(func(o *object) bool {
			return o.IsHook() && o.Name == "" && o.IsGeneratedData()
		}) {
			generated[o] = true
			p.Note(o, "Keeps generateName, so each sync adds one and none is replaced.").
				Advise("Delete the old ones by hand.")
		}
		common.KeepsGenerateName.Set(p, generated)
		return nil
	},
}
