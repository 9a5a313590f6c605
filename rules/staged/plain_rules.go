package staged

import (
	"github.com/rehook/rehook/internal/pass"
)

// PlainRules lists them. Each engine chooses their order.
var PlainRules = []*pass.Rule{plainJobsRule, plainDataRule, dependsOnRule}
