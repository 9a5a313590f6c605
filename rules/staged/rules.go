// Package staged holds the rules of Flux and plain apply, which have no hooks and apply one stage after another.
package staged

import (
	"github.com/rehook/rehook/internal/pass"
	"github.com/rehook/rehook/internal/release"
)

type object = release.Object

// Rules lists them. Each engine chooses their order.
var Rules = []*pass.Rule{
	argoPhasesRule, noDeleteHooksRule, keepVolumesRule, twoPhasesRule, stagesRule,
	fluxJobsRule, fluxDataRule, plainJobsRule, plainDataRule, dependsOnRule, missingNamespaceRule,
}
