package transform

import (
	"cmp"
	"slices"

	"github.com/rehook/rehook/internal/rules"
)

// Each engine is a list of rules, in the order in which they run.
var (
	argoCDRules = []*rules.Rule{
		// What is each object?
		rules.Overrides, rules.ArgoHook, rules.HelmAnnotations, rules.NeverRuns, rules.ServerFields, rules.StableName,
		// One object, one lifetime.
		rules.SharedIdentity, rules.RemovalHook, rules.State, rules.RecreatedData, rules.OrdinaryJobTTL,
		rules.DeleteNeeds, rules.NoPreDelete, rules.BlockingDeleteHook, rules.StandingRights, rules.CloudIdentity,
		// Can it end? These edit pods, so they come before any digest.
		rules.Sidecars, rules.WorkflowSidecars, rules.WorkflowDeadline, rules.WorkflowTTL,
		rules.OnChange, rules.Lifecycle, rules.GeneratedSecret, rules.TTL,
		// When does it run?
		rules.Needs, rules.PostHooks, rules.Waves,
		rules.DeletePolicy, rules.KeepData, rules.LateKind,
		// Exact digests the finished hooks, and may make one larger.
		rules.Exact, rules.LargeObject,
		// What still differs from Helm?
		rules.OneSided, rules.HookOrder, rules.AuthorPhase, rules.MissingNeed,
		rules.WorkflowHTTPHook, rules.ApplicationSetFinalizers, rules.VanishingSource,
	}

	helmRules = []*rules.Rule{
		rules.Overrides, rules.ServerFields, rules.HelmPostDelete, rules.TTL, rules.WorkflowTTL, rules.HelmPolicy,
		rules.Sidecars, rules.WorkflowSidecars, rules.WorkflowHTTPHook, rules.ApplicationSetFinalizers, rules.VanishingSource,
	}

	// What flux and plain have in common.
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

	eventRules = []*rules.Rule{
		rules.Overrides, rules.ArgoHook, rules.ServerFields, rules.StableName, rules.RemovalHook,
		rules.OnlyEvent, rules.CloudIdentity, rules.Sidecars,
	}

	// These only lend their IDs to findings of `rehook check`.
	checkOnlyRules = []*rules.Rule{rules.ChangingValue, rules.Lookup, rules.ReleaseState, rules.LeftBehind}
)

// profiles lists the engines, and --event, which is the same for all of them.
var profiles = []struct {
	name  string
	rules []*rules.Rule
}{
	{string(ArgoCD), argoCDRules}, {string(Helm), helmRules},
	{string(Flux), fluxRules}, {string(Plain), plainRules},
	{eventProfile, eventRules}, {"check", checkOnlyRules},
}

const eventProfile = "--event"

func (o Options) rules() []*rules.Rule {
	name := string(cmp.Or(o.Engine, ArgoCD))
	if o.Event != "" {
		name = eventProfile
	}
	for _, profile := range profiles {
		if profile.name == name {
			return profile.rules
		}
	}
	return nil
}

// Rule describes one rule.
type Rule struct {
	ID     string `json:"id"`
	Action string `json:"action"`
	Reason string `json:"reason"`
	Remedy string `json:"remedy"`
	// Engines lists where it runs: engines' names, "--event" and "check".
	Engines []string `json:"engines"`
	// Required rules cannot be turned off.
	Required bool `json:"required"`
}

// Rules describes all rules.
func Rules() []Rule {
	var all []Rule
	for _, profile := range profiles {
		for _, rule := range profile.rules {
			i := slices.IndexFunc(all, func(known Rule) bool { return known.ID == rule.ID })
			if i < 0 {
				i = len(all)
				all = append(all, Rule{ID: rule.ID, Action: rule.Action, Reason: rule.Reason, Remedy: rule.Remedy, Required: rule.Required})
			}
			all[i].Engines = append(all[i].Engines, profile.name)
		}
	}
	return all
}
