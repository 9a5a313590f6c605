package common

import (
	"strings"

	"github.com/rehook/rehook/internal/finding"
	"github.com/rehook/rehook/internal/hints"
	"github.com/rehook/rehook/internal/pass"
)

// serverFieldsRule cleans hooks that were pasted from a live cluster.
var serverFieldsRule = &pass.Rule{
	ID:         finding.RuleServerFields,
	Phase:      pass.Classify,
	Standalone: true,
	Requires:   []string{finding.RuleOverride},
	After:      []string{finding.RuleArgoHook, finding.RuleArgoPhases},
	Run: func(p *pass.Pass) error {
		for _, o := range p.Editable(hints.IsHookOfAnyEngine) {
			if removed := RemoveServerFields(o); len(removed) > 0 {
				p.Note(o, "Removed what only the API server may set: "+strings.Join(removed, ", ")+".")
			}
		}
		return nil
	},
}
