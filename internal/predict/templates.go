package predict

import (
	"slices"
	"strings"

	"github.com/rehook/rehook/internal/engine/argocd"
	"github.com/rehook/rehook/internal/finding"
	"github.com/rehook/rehook/internal/hints"
	"github.com/rehook/rehook/internal/release"
	"github.com/rehook/rehook/internal/volatile"
)

var (
	emptyLookup = &cause{
		Rule: finding.RuleLookup, Grade: finding.Noted,
		Message: "Its template calls `lookup`, which finds nothing here, so it may differ from what Helm would apply.",
	}
	emptySecret = &cause{
		Rule: finding.RuleLookup, Grade: finding.Risk, Effects: lost, Title: "A Secret is written with an empty value",
		Message: "Its template calls `lookup`, which finds nothing here, and %s.",
	}
	namedByRevision = &cause{
		Rule: finding.RuleReleaseState, Grade: finding.Harm, Effects: stuck, Symptom: immutable,
		Message: "Helm gives it a new name at each upgrade, and an engine does not. " +
			"If it has changed, the sync fails. If not, it does not run again.",
		Remedy: say("Make it a hook, or give it the override `run: on-change`."),
	}
	renamedAtUpgrade = &cause{
		Rule: finding.RuleReleaseState, Grade: finding.Differs,
		Message: "Helm gives it a new name at an upgrade. Under an engine it keeps its first, and adopting a live " +
			"release renames it.",
	}
	changedAtUpgrade = &cause{
		Rule: finding.RuleReleaseState, Grade: finding.Differs, Title: "An upgrade gets what is meant for the install",
		Message: "At an upgrade Helm changes %s. An engine always renders what is meant for the install.",
	}
	renderedAtInstall = &cause{
		Rule: finding.RuleReleaseState, Grade: finding.Differs,
		Message: "Helm renders it only at install. An engine renders it always.",
	}
	renderedAtUpgrade = &cause{
		Rule: finding.RuleReleaseState, Grade: finding.Differs,
		Message: "Helm renders it only at an upgrade. An engine never does.",
		Remedy:  say("After the first sync, render as an upgrade, with %s.", finding.UpgradeLifecycle),
	}
	missingAPI = &cause{
		Rule: finding.RuleMissingAPI, Grade: finding.Differs, Title: "The chart renders otherwise for your cluster",
		Message: "The chart asks whether the cluster has %s, and was told no. If it does, Helm %s.",
	}
	failedUpgradeRender = &cause{
		Rule: finding.RuleReleaseState, Grade: finding.Noted, Title: "The upgrade was not compared",
		Message: "The chart does not render as an upgrade with these values. An engine never asks for that render.",
		Remedy:  say("To see why, run `helm template --is-upgrade`."),
	}
)

// checkTemplates finds what the chart renders otherwise for an engine, which has no cluster and always asks for an
// install.
func (c *cluster) checkTemplates() {
	known := c.Changes
	if known == nil || c.Simulator == Helm {
		return
	}
	for _, o := range c.applied.Select(func(o *object) bool {
		return c.seen[c.original(o)] && c.original(o).IsOfSync()
	}) {
		original := c.original(o)
		if known.LooksUp[original.Identity()] && len(original.Changing()) == 0 {
			c.checkLookup(o)
		}
		if upgraded, differs := known.AtUpgrade[original.Identity()]; differs {
			c.checkUpgraded(o, upgraded)
		}
	}
	for _, o := range known.OnlyAtUpgrade {
		d := renderedAtUpgrade.Of()
		if o.IsRunnable() {
			d.Grade, d.Effects = finding.Harm, skipped
		}
		c.reportAt(finding.Upgrade, o, d)
	}
	for _, api := range known.MissingAPIs {
		switch {
		case len(api.Replaces) > 0:
			c.reportAt(finding.Syncs, nil, missingAPI.Of(api.Name, "installs something else for "+api.Replaces[0]))
		case len(api.Adds) > 0:
			c.reportAt(finding.Syncs, nil, missingAPI.Of(api.Name, "also installs "+strings.Join(api.Adds, ", ")))
		default:
			c.reportAt(finding.Syncs, nil, missingAPI.Of(api.Name, "changes "+api.Alters[0]).As(finding.Noted))
		}
	}
	if known.UpgradeFails {
		c.reportAt(finding.Upgrade, nil, failedUpgradeRender.Of())
	}
}

func (c *cluster) checkLookup(o *object) {
	var all, empty []string
	for key, value := range o.Values() {
		if all = append(all, key); value == "" {
			empty = append(empty, key)
		}
	}
	switch {
	case o.IsSecret() && len(all) == 0:
		c.reportAt(finding.Syncs, o, emptySecret.Of("it has no keys").GuessedIf(true))
	case o.IsSecret() && len(empty) > 0:
		// An optional setting beside real values may be empty under Helm too.
		isGuess := len(empty) < len(all) && !slices.ContainsFunc(empty, hints.IsCredential)
		c.reportAt(finding.Syncs, o, emptySecret.Of("there is no value for "+volatile.List(empty)).GuessedIf(isGuess))
	case !c.Changes.Carried:
		c.reportAt(finding.Syncs, o, emptyLookup.Of())
	}
}

func (c *cluster) checkUpgraded(o *object, upgraded release.Upgraded) {
	isHook := c.Simulator == ArgoCD && argocd.Read(o).Hook
	runsAnew := isHook || o.HasAnnotation(release.AnnotationDigest) || argocd.HasSyncOption(o, argocd.Force)
	switch {
	case upgraded.IsGone && c.original(o).IsInstallOnly():
		// It is dealt with as any such hook.
	case upgraded.IsGone:
		d := renderedAtInstall.Of()
		if o.IsRunnable() {
			d.Effects = extra
		}
		c.reportAt(finding.Upgrade, o, d)
	case !upgraded.IsRenamed:
		c.reportAt(finding.Upgrade, o, changedAtUpgrade.Of(volatile.List(upgraded.Fields)))
	case !o.IsRunnable():
		c.reportAt(finding.Upgrade, o, renamedAtUpgrade.Of())
	case !runsAnew:
		c.reportAt(finding.Upgrade, o, namedByRevision.Of())
	}
}
