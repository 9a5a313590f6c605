// Package argocd holds the rules for Argo CD.
package argocd

import (
	"github.com/rehook/rehook/internal/pass"
)

// Rules lists them. Each engine chooses their order.
var Rules = []*pass.Rule{
	argoHookRule, generatedDataRule, helmAnnotationsRule, nullMetadataRule, ordinaryJobTTLRule, deleteNeedsRule, noPreDeleteRule,
	blockingDeleteHookRule, standingRightsRule, needsRule, postHooksRule, wavesRule,
	deletePolicyRule, keepDataRule, lateKindRule, preserveUnknownFieldsRule, largeObjectRule,
	applicationSetFinalizersRule,
}
