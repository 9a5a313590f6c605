package transform

import (
	"slices"

	"github.com/rehook/rehook/internal/rules"
)

// The engines that have no hooks.
var (
	hooklessRules = []*rules.Rule{
		// What is each object?
		rules.Overrides, rules.ArgoPhases, rules.NeverRuns, rules.ServerFields, rules.StableName,
		// One object, one lifetime.
		rules.RemovalHook, rules.NoDeleteHooks, rules.SharedIdentity, rules.State, rules.KeepVolumes, rules.CloudIdentity,
		// These edit pods, so they come before any digest.
		rules.Sidecars, rules.WorkflowSidecars,
		rules.OnChange, rules.Lifecycle, rules.TwoPhases,
		// What differs from Helm under any such engine?
		rules.UpgradeOnly, rules.LastingHooks, rules.LastingRights, rules.MissingNeed,
		rules.WorkflowHTTPHook, rules.VanishingSource,
	}

	fluxRules = slices.Concat(hooklessRules, []*rules.Rule{
		rules.FluxJobs, rules.FluxData, rules.Stages, rules.SingleStream, rules.FluxNamespace,
	})

	plainRules = slices.Concat(hooklessRules, []*rules.Rule{
		rules.PlainJobs, rules.PlainData, rules.Stages, rules.DependsOn, rules.NoWaiting, rules.KubectlLimits,
	})
)
