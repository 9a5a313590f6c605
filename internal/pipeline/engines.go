package pipeline

import (
	"slices"

	"github.com/rehook/rehook/internal/engine"
	"github.com/rehook/rehook/internal/finding"
	"github.com/rehook/rehook/internal/predict"
)

var engines = []Engine{
	register(engine.ArgoCD, predict.ArgoCD, Supports{Exact: true}, []string{
		finding.RuleOverride, finding.RuleNoHooks, finding.RuleArgoHook, finding.RuleHelmAnnotations,
		finding.RuleNeverRuns, finding.RuleServerFields, finding.RuleNullMetadata,
		finding.RuleEmptyFields, finding.RuleRepeatedKeys, finding.RuleOtherWriters,
		finding.RuleGeneratedData, finding.RuleStableName,

		finding.RuleSharedIdentity, finding.RuleRemovalHook, finding.RuleState,
		finding.RuleDeleteNeeds, finding.RuleNoPreDelete, finding.RuleBlockingDeleteHook, finding.RuleStandingRights,
		finding.RuleSidecars, finding.RuleWorkflowSidecars, finding.RuleWorkflowDeadline, finding.RuleWorkflowTTL,
		finding.RuleOnChange, finding.RuleOrdinaryJobTTL,
		finding.RuleLastingRights, finding.RuleLifecycle, finding.RuleFilledData, finding.RuleTTL,
		finding.RulePatchedFields,

		finding.RuleNeeds, finding.RulePostHooks, finding.RuleWaves,

		finding.RuleDeletePolicy, finding.RuleKeepData, finding.RuleLateKind, finding.RulePreserveUnknownFields,
		finding.RuleKeepValues, finding.RuleGeneratedSecret,
		finding.RuleExact, finding.RuleHelperOptions, finding.RuleOperatorOrder, finding.RuleLargeObject,
		finding.RuleApplicationSetFinalizers,
	}),
	register(engine.Helm, predict.Helm, Supports{Patches: true}, []string{
		finding.RuleOverride, finding.RuleNoHooks, finding.RuleServerFields,

		finding.RulePostDeleteRBAC, finding.RuleHelmTwins, finding.RuleTTL, finding.RuleHelmJobTTL,
		finding.RuleWorkflowTTL, finding.RuleSidecars, finding.RuleWorkflowSidecars,

		finding.RuleBeforeHookCreation,
		finding.RuleKeepValues,
	}),
	register(engine.Flux, predict.Flux, Supports{StageFolders: true}, slices.Concat(hookless, []string{
		finding.RuleFluxJobs, finding.RuleFluxData, finding.RuleStages,
		finding.RuleKeepValues, finding.RuleMissingNamespace,
	})),
	register(engine.Plain, predict.Plain, Supports{}, slices.Concat(hookless, []string{
		finding.RulePlainJobs, finding.RulePlainData, finding.RuleStages, finding.RuleDependsOn,
		finding.RuleKeepValues, finding.RuleMissingNamespace,
	})),
}

// hookless starts the list of an engine with no hooks.
var hookless = []string{
	finding.RuleOverride, finding.RuleNoHooks, finding.RuleArgoPhases, finding.RuleNeverRuns, finding.RuleServerFields,
	finding.RuleEmptyFields, finding.RuleRepeatedKeys, finding.RuleOtherWriters, finding.RuleStableName,

	finding.RuleRemovalHook, finding.RuleNoDeleteHooks, finding.RuleSharedIdentity, finding.RuleState,
	finding.RuleKeepVolumes,
	finding.RuleSidecars, finding.RuleWorkflowSidecars, finding.RuleOnChange, finding.RuleLifecycle,
	finding.RuleFilledData, finding.RuleTwoPhases,
	finding.RuleLastingRights,
}

// EventRules take the place of any engine's under --event.
var EventRules = mustList([]string{
	finding.RuleOverride, finding.RuleArgoHook, finding.RuleServerFields, finding.RuleStableName,

	finding.RuleRemovalHook, finding.RuleOnlyEvent, finding.RuleSidecars,
})
