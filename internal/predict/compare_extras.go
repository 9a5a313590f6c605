package predict

import (
	"cmp"
	"strings"

	"github.com/rehook/rehook/internal/finding"
	"github.com/rehook/rehook/internal/hints"
	"github.com/rehook/rehook/internal/release"
)

var (
	enginesOwnHook = &cause{
		Rule: finding.RuleAuthorPhase, Grade: finding.Noted, Effects: []string{finding.Extra, finding.Timing},
		Message: "It is a hook for Argo CD alone, and runs whenever the release changes. Helm would create it once.",
	}
	wrongEvent = &cause{
		Rule: finding.RuleNeverRuns, Grade: finding.Differs, Effects: extra,
		Message: "It runs as soon as it is applied, but is meant only for %s.",
		Remedy:  say("Keep it out of what is applied."),
	}
	extraByAuthor = &cause{
		Rule: finding.RuleAuthorPhase, Grade: finding.Differs, Effects: extra,
		Message: "Its own Argo CD phase also runs it where Helm does not, which knows only %s.",
	}
	repeatedJob = &cause{
		Rule: finding.RuleOrdinaryJobTTL, Grade: finding.Differs, Effects: extra,
		Message: "It runs again at each upgrade, where Helm leaves a finished Job as it is.",
		Remedy:  say("Check that it is safe to repeat, or give it the override `run: on-change`."),
	}
	repeatedInstallHook = &cause{
		Rule: finding.RuleOneSided, Grade: finding.Differs, Effects: extra,
		Message: "Helm %s it only at install. %s does so again at every upgrade.",
		Remedy:  say("Check that it is safe to repeat."),
	}
	earlyUpgradeHook = &cause{
		Rule: finding.RuleOneSided, Grade: finding.Differs, Effects: extra,
		Message: "Helm %s it only at an upgrade. %s also does so at the install.",
		Remedy:  say("Check that it works on an empty cluster."),
	}
	hookOfBothSides = &cause{
		Rule: finding.RuleOneSided, Grade: finding.Differs, Effects: extra,
		Message: "Helm %s it at %s. %s does so both before and after the apply, at install and at upgrade.",
		Remedy:  say("Check that it is safe to repeat."),
	}
	upgradeHookBeforeRelease = &cause{
		Rule: finding.RuleOneSided, Grade: finding.Harm, Effects: []string{finding.Extra, finding.Stuck},
		Title: "The release may hang or fail at install",
		Message: "Helm runs it before an upgrade, when the release is up. %s also runs it before the install, where " +
			"it is likely to fail or hang.",
		Remedy: say("Install with %s, and switch to %s afterwards.", finding.InstallLifecycle,
			finding.UpgradeLifecycle),
	}
)

// reportExtras takes the runs that have no match under Helm.
func (c *cluster) reportExtras(extras map[*object][]Run) {
	var otherSide map[*object][]Run
	if c.operation != Delete {
		otherSide = byObject(c.chart.Helm[Upgrade-c.operation].runs())
	}
	early := map[*object]bool{} // before the install's apply
	for _, run := range c.life[Install].runs() {
		early[run.Object] = early[run.Object] || run.isEarly()
	}
	for _, run := range c.life[c.operation].runs() {
		o := run.Object
		if len(extras[o]) == 0 || isEnginesOwn(o) && !c.chart.hasHelmHooks ||
			c.behindRehook() && o.Overrides.OnChange && c.operation == Upgrade {
			continue
		}
		if !o.Hook.Declared && o.HasTTL() && !isEnginesOwn(o) {
			continue // once its TTL has removed it, Helm too creates it at the next upgrade
		}
		c.report(o, c.extraRun(extras[o][0], early[o]))
		if others := otherSide[o]; len(others) > 0 && o.Hook.Declared {
			c.compareRights(others[0], run, finding.Differs)
		}
	}
}

func (c *cluster) extraRun(run Run, earlyAtInstall bool) difference {
	o, events := run.Object, run.Object.Hook.Events
	phase := release.Post
	if run.isEarly() {
		phase = release.Pre
	}
	switch {
	case isEnginesOwn(o):
		return c.orInStages(finding.RuleArgoPhases, enginesOwnHook.Of())
	case o.Hook.Declared && !events.Has(release.Sync) && c.operation != Delete:
		d := wrongEvent.Of(cmp.Or(events.String(), "an event that Helm does not know"))
		if events.Has(release.Delete) {
			d = c.orInStages(finding.RuleNoDeleteHooks, d.Under(finding.RuleAuthorPhase))
		}
		if events.Has(release.Delete | release.Rollback) {
			d.Grade = finding.Harm
		}
		return d
	case c.hasAuthorsPhase(o) && (c.operation == Delete || !events.Has(phase)):
		return extraByAuthor.Of(events.String())
	case !o.Hook.Declared:
		return c.orInStages(finding.RuleLifecycle, repeatedJob.Of())
	}
	return c.atBothSides(o, earlyAtInstall)
}

// atBothSides describes a hook that Helm limits to the install or the upgrade, and the engine does not.
// It says the same at both operations, so that one hook has one finding.
func (c *cluster) atBothSides(o *object, earlyAtInstall bool) difference {
	events, verb := o.Hook.Events&release.BothSides, "creates"
	if o.IsRunnable() {
		verb = "runs"
	}
	d, inStages := earlyUpgradeHook.Of(verb, c.engineName()), finding.RuleUpgradeOnly
	switch used := c.usedTooEarly(o); {
	case earlyAtInstall && used != nil:
		d = upgradeHookBeforeRelease.Of(c.engineName()).GuessedIf(true)
		d.Related = []finding.Object{used.Describe()}
	case events.Only(release.Install):
		d, inStages = repeatedInstallHook.Of(verb, c.engineName()), finding.RuleLifecycle
		if c.Simulator == Plain && c.behindRehook() {
			inStages = finding.RulePlainJobs
		}
	case !events.Only(release.Upgrade):
		d = hookOfBothSides.Of(verb, strings.ReplaceAll(events.String(), ",", " and "), c.engineName())
	}
	// What a second run does is unknown, unless the Job only looks.
	if c.operation == Upgrade && c.Simulator == ArgoCD && o.IsRunnable() && !hints.OnlyChecks(o) {
		d = d.As(max(d.Grade, finding.Risk)).GuessedIf(true)
	}
	if o.IsJob() {
		d = c.orExact(d)
	}
	return c.orInStages(inStages, d)
}

// usedTooEarly returns a part of the release that shows a pre-upgrade hook to expect it to be there, if the hook also
// runs before the install.
func (c *cluster) usedTooEarly(o *object) *object {
	runsEarly := o.IsRunnable() && o.Hook.Events&release.Pre == release.PreUpgrade
	if !runsEarly || c.Steps&finding.Install == 0 || c.blocked[during{Install, o}] ||
		!c.Simulator.HasHooks() && (c.Simulator == Plain || !c.behindRehook()) {
		return nil
	}
	ordinary := func(key release.Key) *object {
		if used := c.chart.Resolve(key, release.PreUpgrade); used != nil && isHelmTemplate(used) {
			return used
		}
		return nil
	}
	for _, word := range hints.Words(o) {
		if service := ordinary(release.Key{Kind: "Service", Namespace: o.Namespace, Name: word}); service != nil {
			return service
		}
	}
	for _, ref := range o.Refs() {
		if used := ordinary(ref.Target); used != nil && ref.Relation == release.Requires &&
			(used.IsConfig() || used.IsClaim() || used.IsAccount()) {
			return used
		}
	}
	return nil
}

// compareCreated is reportExtras for the hooks that do something without running, such as a custom resource.
func (c *cluster) compareCreated() {
	side := []release.Events{Install: release.Install, Upgrade: release.Upgrade}[c.operation]
	for _, o := range c.chart.Timeline(release.BothSides &^ side) {
		if now := (during{c.operation, o}); c.created[now] && !c.harmed[now] && !o.Hook.Events.Has(side) &&
			!o.IsRunnable() && !o.IsNetworkPolicy() {
			c.report(o, c.atBothSides(o, false))
		}
	}
}
