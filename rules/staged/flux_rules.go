package staged

import (
	"github.com/rehook/rehook/internal/pass"
	"github.com/rehook/rehook/internal/release"
)

// FluxRules lists them. Each engine chooses their order.
var FluxRules = []*pass.Rule{fluxJobsRule, fluxNameRule, fluxDataRule, fluxNamespaceRule}

type object = release.Object
