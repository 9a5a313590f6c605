package argocd

import (
	"github.com/rehook/rehook/internal/pass"
	"github.com/rehook/rehook/internal/release"
)

// ExactRules lists them. Each engine chooses their order.
var ExactRules = []*pass.Rule{exactRule, helperOptionsRule, helperNetworkRule}

type object = release.Object
