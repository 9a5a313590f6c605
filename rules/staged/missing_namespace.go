package staged

import (
	"slices"

	"github.com/rehook/rehook/internal/engine"
	"github.com/rehook/rehook/internal/finding"
	"github.com/rehook/rehook/internal/pass"
	"github.com/rehook/rehook/internal/yaml"
)

// missingNamespaceRule puts objects where helm install -n would. kubectl and Flux do not know it.
var missingNamespaceRule = &pass.Rule{
	ID:         finding.RuleMissingNamespace,
	Phase:      pass.Write,
	Standalone: true,
	Run: func(p *pass.Pass) error {
		// In a folder for Flux, each kustomization.yaml sets it.
		isInFolder := p.Settings.Engine == engine.Flux && slices.Contains(p.Settings.Disable, finding.RuleSingleStream)
		if p.NamespaceGiven && !isInFolder {
			for _, o := range p.Editable(p.LacksNamespace) {
				yaml.Set(o.EditMetadata(), "namespace", yaml.String(p.Namespace))
			}
		}
		return nil
	},
}
