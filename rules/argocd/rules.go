// Package argocd holds the rules for Argo CD.
package argocd

import (
	"github.com/rehook/rehook/internal/pass"
	"github.com/rehook/rehook/internal/release"
)

type object = release.Object

// Rules lists them. Each engine chooses their order.
var Rules = []*pass.Rule{
	argoHookRule, generatedDataRule, helmAnnotationsRule, nullMetadataRule, ordinaryJobTTLRule, deleteNeedsRule,
	noPreDeleteRule,
	blockingDeleteHookRule, standingRightsRule, needsRule, postHooksRule, wavesRule,
	deletePolicyRule, keepDataRule, lateKindRule, preserveUnknownFieldsRule, largeObjectRule,
	applicationSetFinalizersRule, exactRule, helperOptionsRule, patchedFieldsRule, operatorOrderRule,
}
