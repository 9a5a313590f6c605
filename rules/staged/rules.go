// Package staged holds the rules of the engines with no hooks, which apply one stage after another.
package staged

import (
	"github.com/rehook/rehook/internal/pass"
)

// Rules lists them. Each engine chooses their order.
var Rules = []*pass.Rule{
	argoPhasesRule, noDeleteHooksRule, keepVolumesRule, twoPhasesRule, stagesRule,
}
