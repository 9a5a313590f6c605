package common

import (
	"github.com/rehook/rehook/internal/pass"
)

// ChangingRules lists them. Each engine chooses their order.
var ChangingRules = []*pass.Rule{generatedSecretRule, keepValuesRule, changingValueRule, lookupRule, releaseStateRule, secretInFileRule}

func changes(o *object) bool { return len(o.Changing()) > 0 && !o.NeverApplied }
