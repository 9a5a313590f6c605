package transform

import "github.com/rehook/rehook/internal/rules"

// The engines that have no hooks. An engine with no rules is refused.
var fluxRules, plainRules []*rules.Rule
