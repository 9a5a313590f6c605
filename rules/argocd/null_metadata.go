package argocd

import (
	"github.com/rehook/rehook/internal/finding"
	"github.com/rehook/rehook/internal/pass"
	"github.com/rehook/rehook/internal/yaml"
)

// nullMetadataRule spells out what the API server makes of a label or an annotation with no value.
var nullMetadataRule = &pass.Rule{
	ID:       finding.RuleNullMetadata,
	Phase:    pass.Classify,
	Requires: []string{finding.RuleHelmAnnotations},
	Run: func(p *pass.Pass) error {
		for _, field := range []string{"labels", "annotations"} {
			for _, o := range p.Editable(func(o *object) bool { return !o.IsCRD() && len(o.NullKeys(field)) > 0 }) {
				for _, key := range o.NullKeys(field) {
					yaml.Set(yaml.Get(o.EditMetadata(), field), key, yaml.String(""))
				}
			}
		}
		return nil
	},
}
