package argocd

import (
	"github.com/rehook/rehook/internal/finding"
	"github.com/rehook/rehook/internal/pass"
	"github.com/rehook/rehook/internal/release"
)

// helperOptionsRule comes last, so that users have the last word on a helper.
var helperOptionsRule = &pass.Rule{
	ID:       finding.RuleHelperOptions,
	Phase:    pass.Write,
	After:    []string{finding.RuleExact},
	Required: true,
	Run: func(p *pass.Pass) error {
		if p.Settings.Exact {
			for _, o := range p.Select((*release.Object).IsHelper) {
				p.Settings.Helpers.Apply(o.Edit())
			}
		}
		return nil
	},
}
