package common

import (
	"github.com/rehook/rehook/internal/finding"
	"github.com/rehook/rehook/internal/pass"
	"github.com/rehook/rehook/internal/release"
)

// generatedSecretRule lets an Application keep a promoted Secret's values, which it can do only under data.
var generatedSecretRule = &pass.Rule{
	ID:       finding.RuleGeneratedSecret,
	Phase:    pass.Write,
	Requires: []string{finding.RuleState},
	After:    []string{finding.RuleOnChange, finding.RuleKeepValues},
	Run: func(p *pass.Pass) error {
		for _, o := range p.Editable(isPromotedSecret) {
			if err := ConvertStringData(o); err != nil {
				return err
			}
		}
		return nil
	},
}

func isPromotedSecret(o *object) bool {
	return o.IsSecret() && o.Tracked && o.Hook.Declared && !o.Events.Only(release.Delete)
}
