// Package common holds the rules that several engines share, and the edits that their own rules share.
package common

import (
	"github.com/rehook/rehook/internal/pass"
	"github.com/rehook/rehook/internal/release"
)

type object = release.Object

// Rules lists them. Each engine chooses their order.
var Rules = []*pass.Rule{
	overrideRule, noHooksRule, neverRunsRule, serverFieldsRule, stableNameRule, sharedIdentityRule, removalHookRule,
	stateRule, sidecarsRule, onChangeRule, lifecycleRule, ttlRule, onlyEventRule, lastingRightsRule, filledDataRule,
	generatedSecretRule, keepValuesRule, workflowSidecarsRule, workflowDeadlineRule, workflowTTLRule,
	emptyFieldsRule, repeatedKeysRule, otherWritersRule,
}
