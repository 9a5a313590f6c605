package common

import (
	"github.com/rehook/rehook/internal/pass"
)

// WorkflowRules lists them. Each engine chooses their order.
var WorkflowRules = []*pass.Rule{workflowSidecarsRule, workflowDeadlineRule, workflowTTLRule}
