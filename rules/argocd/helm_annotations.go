package argocd

import (
	"github.com/rehook/rehook/internal/engine/argocd"
	"github.com/rehook/rehook/internal/finding"
	"github.com/rehook/rehook/internal/pass"
	"github.com/rehook/rehook/internal/release"
)

// helmAnnotationsRule removes what the engine would misread.
var helmAnnotationsRule = &pass.Rule{
	ID:       finding.RuleHelmAnnotations,
	Phase:    pass.Classify,
	Requires: []string{finding.RuleArgoHook},
	Required: true,
	Run: func(p *pass.Pass) error {
		for _, o := range p.Editable(func(o *object) bool { return !o.Tracked }) {
			if wave := argocd.Wave(o); o.KeepsPhase && o.Events.Has(release.Sync) && wave != 0 {
				argocd.SetWave(o, wave)
			}
			o.RemoveHelmHook()
		}
		return nil
	},
}
