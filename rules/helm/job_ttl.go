package helm

import (
	"fmt"

	"github.com/rehook/rehook/internal/finding"
	"github.com/rehook/rehook/internal/hints"
	"github.com/rehook/rehook/internal/pass"
	"github.com/rehook/rehook/internal/release"
	"github.com/rehook/rehook/internal/yaml"
)

// jobTTLRule does not remove the TTL: charts rely on it to have the Job, which cannot be changed, gone by the next
// upgrade.
var jobTTLRule = &pass.Rule{
	ID:         finding.RuleHelmJobTTL,
	Phase:      pass.Restructure,
	Standalone: true,
	Requires:   []string{finding.RuleOverride},
	Run: func(p *pass.Pass) error {
		for _, o := range p.Editable(func(o *object) bool { return o.IsJob() && !hints.IsHookOfAnyEngine(o) }) {
			if ttl, set := p.TTL(o); set && ttl < p.Settings.MinTTL {
				yaml.Set(yaml.Get(o.Edit(), "spec"), release.TTLField, yaml.Int(p.Settings.MinTTL))
				p.Note(o, fmt.Sprintf("TTL raised to %d seconds, so that the Job outlives Helm's wait.",
					p.Settings.MinTTL)).
					Remedy = finding.EntryOf(finding.RuleHelmJobTTL).Remedy
			}
		}
		return nil
	},
}
