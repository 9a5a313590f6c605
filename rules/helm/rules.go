// Package helm holds the rules for output that real Helm may install.
package helm

import (
	"github.com/rehook/rehook/internal/pass"
	"github.com/rehook/rehook/internal/release"
)

// Rules lists them. Each engine chooses their order.
var Rules = []*pass.Rule{beforeHookCreationRule, postDeleteRBACRule, twinsRule, jobTTLRule}

type object = release.Object
