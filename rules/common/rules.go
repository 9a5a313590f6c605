// Package common holds the rules that several engines share.
package common

import (
	"github.com/rehook/rehook/internal/pass"
)

// Rules lists them. Each engine chooses their order.
var Rules = append([]*pass.Rule{
	overrideRule, noHooksRule, neverRunsRule, serverFieldsRule, stableNameRule, sharedIdentityRule, removalHookRule,
	stateRule, cloudIdentityRule, sidecarsRule, onChangeRule, lifecycleRule, ttlRule,
	onlyEventRule, lastingRightsRule, filledDataRule,
}, judged...)
