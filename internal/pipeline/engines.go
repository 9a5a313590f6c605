package pipeline

import (
	"slices"

	"github.com/rehook/rehook/internal/engine"
	"github.com/rehook/rehook/internal/finding"
	"github.com/rehook/rehook/internal/predict"
)

var engines = []Engine{
	register(engine.ArgoCD, predict.ArgoCD, Supports{Exact: true}, []string{
		finding.RuleOverride, finding.RuleNoHooks, finding.RuleArgoHook, finding.RuleHelmAnnotations, finding.RuleNeverRuns, finding.RuleServerFields, finding.RuleNullMetadata,
		finding.RuleGeneratedData, finding.RuleStableName,

		finding.RuleSharedIdentity, finding.RuleRemovalHook, finding.RuleState, finding.RuleRecreatedData, finding.RuleOrdinaryJobTTL,
		finding.RuleDeleteNeeds, finding.RuleNoPreDelete, finding.RuleBlockingDeleteHook, finding.RuleStandingRights, finding.RuleCloudIdentity,
		finding.RuleSidecars, finding.RuleWorkflowSidecars, finding.RuleWorkflowDeadline, finding.RuleWorkflowTTL,
		finding.RuleOnChange, finding.RuleLastingRights, finding.RuleLifecycle, finding.RuleFilledData, finding.RuleTTL,

		finding.RuleNeeds, finding.RulePostHooks, finding.RuleWaves,

		finding.RuleDeletePolicy, finding.RuleKeepData, finding.RuleLateKind, finding.RulePreserveUnknownFields, finding.RuleKeepValues, finding.RuleGeneratedSecret,
		finding.RuleExact, finding.RuleHelperOptions, finding.RuleHelperNetwork, finding.RuleLargeObject,
		finding.RuleOneSided, finding.RuleHookOrder, finding.RuleAuthorPhase, finding.RuleMissingNeed, finding.RuleHooksOnly, finding.RuleHookChange,
		finding.RuleWorkflowHTTPHook, finding.RuleApplicationSetFinalizers, finding.RuleVanishingSource, finding.RuleLeftBehind, finding.RuleNotRendered,
		finding.RuleChangingValue, finding.RuleLookup, finding.RuleReleaseState, finding.RuleStuckApplication,
	}),
	register(engine.Helm, predict.Helm, Supports{Patches: true}, []string{
		finding.RuleOverride, finding.RuleNoHooks, finding.RuleServerFields,

		finding.RulePostDeleteRBAC, finding.RuleHelmTwins, finding.RuleTTL, finding.RuleHelmJobTTL, finding.RuleWorkflowTTL, finding.RuleSidecars, finding.RuleWorkflowSidecars,

		finding.RuleBeforeHookCreation, finding.RuleMissingNeed, finding.RuleHelmWebhook, finding.RuleWorkflowHTTPHook, finding.RuleApplicationSetFinalizers, finding.RuleVanishingSource, finding.RuleLeftBehind, finding.RuleNotRendered,
		finding.RuleKeepValues, finding.RuleChangingValue,
	}),
	register(engine.Flux, predict.Flux, Supports{StageFolders: true}, slices.Concat(hookless, []string{
		finding.RuleFluxJobs, finding.RuleFluxData, finding.RuleStages, finding.RuleSingleStream, finding.RuleFluxNamespace,
		finding.RuleKeepValues, finding.RuleChangingValue, finding.RuleLookup,
	})),
	register(engine.Plain, predict.Plain, Supports{}, slices.Concat(hookless, []string{
		finding.RulePlainJobs, finding.RulePlainData, finding.RuleStages, finding.RuleDependsOn, finding.RuleNoWaiting, finding.RuleKubectlLimits,
		finding.RuleKeepValues, finding.RuleChangingValue, finding.RuleLookup,
	})),
}

// hookless starts the list of an engine with no hooks.
var hookless = []string{
	finding.RuleOverride, finding.RuleNoHooks, finding.RuleArgoPhases, finding.RuleNeverRuns, finding.RuleServerFields, finding.RuleStableName,

	finding.RuleRemovalHook, finding.RuleNoDeleteHooks, finding.RuleSharedIdentity, finding.RuleState, finding.RuleKeepVolumes, finding.RuleCloudIdentity,
	finding.RuleSidecars, finding.RuleWorkflowSidecars, finding.RuleOnChange, finding.RuleLifecycle, finding.RuleFilledData, finding.RuleTwoPhases,
	finding.RuleUpgradeOnly, finding.RuleLastingHooks, finding.RuleLastingRights, finding.RuleMissingNeed,
	finding.RuleWorkflowHTTPHook, finding.RuleVanishingSource, finding.RuleLeftBehind, finding.RuleNotRendered,
}

// EventRules take the place of any engine's under --event.
var EventRules = mustList([]string{
	finding.RuleOverride, finding.RuleArgoHook, finding.RuleServerFields, finding.RuleStableName,

	finding.RuleRemovalHook, finding.RuleOnlyEvent, finding.RuleCloudIdentity, finding.RuleSidecars,
})

// patchesOnly lend their IDs to findings of --patches.
var patchesOnly = mustList([]string{finding.RulePatches})

// outputOnly lend their IDs to findings of the code that writes files.
var outputOnly = mustList([]string{finding.RuleSecretInFile, finding.RuleFluxName})
