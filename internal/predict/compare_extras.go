package predict

import (
	"cmp"
	"slices"
	"strings"

	"github.com/rehook/rehook/internal/finding"
	"github.com/rehook/rehook/internal/hints"
	"github.com/rehook/rehook/internal/release"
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
		if len(extras[o]) == 0 || isEnginesOwn(o) && !c.chart.hasHelmHooks || c.behindRehook() && o.Overrides.OnChange && c.operation == Upgrade {
			continue
		}
		if !o.Hook.Declared && o.HasTTL() && !isEnginesOwn(o) {
			continue // once its TTL has removed it, Helm too creates it at the next upgrade
		}
		c.report(o, c.extraRun(extras[o][0], early[o]))
		if others := otherSide[o]; len(others) > 0 && o.Hook.Declared {
			c.compareRights(others[0], run, finding.Warning)
		}
	}
}

func (c *cluster) extraRun(run Run, earlyAtInstall bool) finding.Finding {
	o, events := run.Object, run.Object.Hook.Events
	phase := release.Post
	if run.isEarly() {
		phase = release.Pre
	}
	switch {
	case isEnginesOwn(o):
		f := note(c.rule(finding.RuleAuthorPhase, finding.RuleArgoPhases), finding.Extra, "It is a hook for Argo CD alone, and runs at each sync. Helm would create it once.", "Nothing, if that is meant.")
		f.Effects = append(f.Effects, finding.Timing)
		return f
	case o.Hook.Declared && !events.Has(release.Sync) && c.operation != Delete:
		f := difference(finding.RuleNeverRuns, finding.Extra, "It runs as soon as it is applied, but is meant only for "+cmp.Or(events.String(), "an event that Helm does not know")+".", "Keep it out of what is applied.")
		if events.Has(release.Delete) {
			f.Rule = c.rule(finding.RuleAuthorPhase, finding.RuleNoDeleteHooks)
		}
		if events.Has(release.Delete | release.Rollback) {
			f.Severity = finding.Error
		}
		return f
	case c.hasAuthorsPhase(o) && (c.operation == Delete || !events.Has(phase)):
		return difference(finding.RuleAuthorPhase, finding.Extra, "Its own Argo CD phase also runs it where Helm does not, which knows only "+events.String()+".", c.authorsPhaseRemedy())
	case !o.Hook.Declared:
		return difference(c.rule(finding.RuleOrdinaryJobTTL, finding.RuleLifecycle), finding.Extra, "It runs again at each upgrade, where Helm leaves the finished Job as it is.", "Check that it is safe to repeat.")
	}
	return c.atBothSides(o, earlyAtInstall)
}

// atBothSides describes a hook that Helm limits to the install or the upgrade, and the engine does not.
// It says the same at both operations, so that one hook has one finding.
func (c *cluster) atBothSides(o *object, earlyAtInstall bool) finding.Finding {
	events := o.Hook.Events & release.BothSides
	f := difference(c.rule(finding.RuleOneSided, finding.RuleUpgradeOnly), finding.Extra, "", "Check that it is safe to repeat.")
	verb := "runs"
	if !o.IsRunnable() {
		verb = "creates"
	}
	switch engine := c.engineName(); {
	case events.Only(release.Install):
		f.Rule = c.rule(finding.RuleOneSided, finding.RuleLifecycle)
		f.Message = "Helm " + verb + " it only at install. " + engine + " " + verb + " it again at every upgrade."
	case events.Only(release.Upgrade):
		f.Message = "Helm " + verb + " it only at upgrade. " + engine + " also " + verb + " it at the install."
		f.Remedy = "Check that it works on an empty cluster."
	default:
		f.Message = "Helm " + verb + " it at " + strings.ReplaceAll(events.String(), ",", " and ") + ". " + engine + " " + verb + " it both before and after the apply, at install and at upgrade."
	}
	if c.behindRehook() {
		f.Remedy += " Otherwise use `--lifecycle install`, and `--lifecycle upgrade` once it is installed."
	}
	exact := "Check that this is safe, or use `--exact`. An application that is already running then needs `rehook marker` first."
	if used := c.usedTooEarly(o); earlyAtInstall && used != nil {
		f.Severity, f.Related = finding.Error, []finding.Object{used.Describe()}
		f.Effects = append(f.Effects, finding.Stuck)
		f.Message += " On a first sync it starts before the release is up, and is likely to fail or hang."
		exact = "Use `--exact`. An application that is already running then needs `rehook marker` first."
	}
	if o.IsJob() {
		f = c.withExact(f, exact)
	}
	return f
}

// usedTooEarly returns a part of the release that shows a pre-upgrade hook to expect it to be there, if the hook also runs before the install.
func (c *cluster) usedTooEarly(o *object) *object {
	runsEarly := o.IsRunnable() && o.Hook.Events&release.Pre == release.PreUpgrade
	if !runsEarly || !slices.Contains(c.Operations, Install) || c.blocked[during{Install, o}] || !c.Simulator.HasHooks() && (c.Simulator == Plain || !c.behindRehook()) {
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
		if used := ordinary(ref.Target); used != nil && ref.Relation == release.Requires && (used.IsConfig() || used.IsClaim() || used.IsAccount()) {
			return used
		}
	}
	return nil
}

// compareCreated is reportExtras for the hooks that do something without running, such as a custom resource.
func (c *cluster) compareCreated() {
	side := []release.Events{Install: release.Install, Upgrade: release.Upgrade}[c.operation]
	for _, o := range c.chart.Timeline(release.BothSides &^ side) {
		if now := (during{c.operation, o}); c.created[now] && !c.harmed[now] && !o.Hook.Events.Has(side) && !o.IsRunnable() && !o.IsNetworkPolicy() {
			c.report(o, c.atBothSides(o, false))
		}
	}
}
