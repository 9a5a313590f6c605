package staged

import (
	"github.com/rehook/rehook/internal/finding"
	"github.com/rehook/rehook/internal/pass"
	"github.com/rehook/rehook/internal/release"
)

// twoPhasesRule gives each run of a Job an object of its own.
var twoPhasesRule = &pass.Rule{
	ID:       finding.RuleTwoPhases,
	Phase:    pass.Restructure,
	Requires: []string{finding.RuleLifecycle},
	Required: true,
	Run: func(p *pass.Pass) error {
		for _, o := range p.Editable(func(o *object) bool {
			return o.IsRunnable() && o.RunsAt(release.Pre) && o.RunsAt(release.Post)
		}) {
			p.Copy(o, "-pre", o.Events&release.Pre)
			o.Events &^= release.Pre
			p.Note(o, "Helm runs it on both sides of the apply, so the run before is a copy with the suffix -pre.")
		}
		return nil
	},
}
