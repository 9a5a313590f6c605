package predict

import (
	"slices"

	"github.com/rehook/rehook/internal/engine/argocd"
	"github.com/rehook/rehook/internal/engine/flux"
	"github.com/rehook/rehook/internal/finding"
	"github.com/rehook/rehook/internal/release"
	"github.com/rehook/rehook/internal/volatile"
	"github.com/rehook/rehook/internal/yaml"
)

var (
	changingName = &cause{
		Rule: finding.RuleChangingValue, Grade: finding.Risk, Title: neverRests,
		Message: "Its name changes at each render, so each render replaces it with a new object.",
		Remedy:  say("Give it a name that stays. For a Job, the override `run: on-change` does that."),
	}
	changingShape = &cause{
		Rule: finding.RuleChangingValue, Grade: finding.Risk, Title: neverRests,
		Message: "Each render changes %s, which no engine can ignore.",
	}
	changingImmutable = &cause{
		Rule: finding.RuleChangingValue, Grade: finding.Risk, Effects: stuck, Symptom: immutable,
		Message: "Each render changes %s, which Kubernetes does not let a sync change, so that sync fails.",
		Remedy: say("Set the value yourself, or add the settings to the Application. " +
			"A Job can have the override `run: on-change` instead."),
	}
	refusedDryRun = &cause{
		Rule: finding.RuleChangingValue, Grade: finding.Risk, Effects: stuck,
		OnlyWith: finding.ServerSideDiff, Symptom: "error calculating server side diff",
		Message: "Each render changes %s. Server-side diff, which `ServerSideApply=true` turns on, refuses that as " +
			"immutable even where it is ignored, and no sync starts.",
		Remedy: say("If the Application has either option, turn server-side diff off."),
	}
	overwrittenValue = &cause{
		Rule: finding.RuleChangingValue, Grade: finding.Risk, Effects: lost,
		Message: "Helm makes %s once. Each render makes it anew, and applying that overwrites the real value.",
	}
	firstValue = &cause{
		Rule: finding.RuleChangingValue, Grade: finding.Risk, Effects: lost, Title: "A value has been generated anew",
		Message: "Helm makes %s once, and there is no last output to take it from. If the release is running " +
			"already, applying this output overwrites the real value.",
		Remedy: say("For a running release, set the value yourself. For a new one, keep this output: " +
			"each run that writes over it keeps the value."),
	}
	rotatedSecret = &cause{
		Rule: finding.RuleChangingValue, Grade: finding.Harm, Effects: lost,
		Message: "Each render makes a new value for %s, and Argo CD writes it over the one that is in use. " +
			"Helm does so only at an upgrade.",
	}
	derivedValue = &cause{
		Rule: finding.RuleChangingValue, Grade: finding.Risk, Title: neverRests,
		Message: "A value that Helm makes once feeds %s. Each render changes it, and a sync applies that.",
	}
	hookValue = &cause{
		Rule: finding.RuleChangingValue, Grade: finding.Risk, Title: "A hook gets another value than the one in use",
		Message: "A value that Helm makes once feeds %s. Argo CD makes the hook anew for each sync, with a new value.",
		Remedy:  say("Set the value yourself. No setting of the Application keeps a hook's values."),
	}
	driftingValue = &cause{
		Rule: finding.RuleChangingValue, Grade: finding.Risk, Title: neverRests,
		Message: "Each render changes %s, so the application never stays in sync.%s",
	}
	ignoredValue = &cause{
		Rule: finding.RuleChangingValue, Grade: finding.Noted, Title: "A value is renewed at each sync",
		Message: "Argo CD ignores %s, which each render changes. A sync renews it, as an upgrade does under Helm.",
		Remedy: say("Argo CD before 3.6 needs a list in the Application for that. To get it, give %s.",
			finding.ArgoCDVersion),
	}
	changingJob = &cause{
		Rule: finding.RuleChangingValue, Grade: finding.Differs, Effects: extra,
		Message: "Each render changes %s, so it runs again for each new render.",
	}
	renewedValue = &cause{
		Rule: finding.RuleChangingValue, Grade: finding.Noted, Title: "A value is renewed at each render",
		Message: "Each render changes %s, and applying it writes the new value.",
	}
	maybeGenerated = &cause{
		Rule: finding.RuleGeneratedSecret, Grade: finding.Risk, Effects: lost,
		Message: "If the chart generates its values, each render makes new ones, and applying them overwrites the " +
			"real ones.",
	}
)

// checkValues says what the engine makes of the fields that each render changes.
func (c *cluster) checkValues() {
	switch {
	case c.Changes != nil && c.Changes.Carried:
		// They stay as the previous output has them.
	case c.Simulator == Helm:
		// Helm renders once for each release, and with the cluster at hand.
	case c.Changes == nil:
		for _, o := range c.applied.Select(c.isFormerHookSecret) {
			d := maybeGenerated.Of().Under(c.secretRule()).GuessedIf(true)
			if c.Simulator == ArgoCD {
				d.Settings = keeping(o, "/data")
			}
			c.reportAt(finding.Syncs, o, d)
		}
	default:
		c.checkChangingFields()
		c.checkHookValues()
	}
}

// checkHookValues reads the fields that checkChangingFields has marked.
func (c *cluster) checkHookValues() {
	for _, o := range c.applied.Select(func(o *object) bool {
		return c.Simulator == ArgoCD && o.IsRunnable() && argocd.Read(o).Hook &&
			c.original(o).Hook.Events.Has(release.Upgrade)
	}) {
		if once := volatile.Pointers(o, volatile.IsOnceInSpec); len(once) > 0 {
			c.reportAt(finding.Upgrade, o, hookValue.Of(volatile.List(once)))
		}
	}
}

func (c *cluster) checkChangingFields() {
	changing := c.applied.Select(func(o *object) bool {
		// A copy for the deletion is not compared, and starts no sync.
		return c.markChanging(o) && c.life[Install].live[keyOf(o)] != nil
	})
	found, freezes := map[*object]difference{}, false
	for _, o := range changing {
		if d, differs := c.judgeValues(o); differs {
			found[o] = d
			freezes = freezes || slices.Contains(d.Settings.SyncOptions, argocd.RespectIgnoreDifferences)
		}
	}
	freezes = freezes || slices.ContainsFunc(c.differences, func(d difference) bool {
		return slices.Contains(d.Settings.SyncOptions, argocd.RespectIgnoreDifferences)
	})
	escapes := release.Checksummed(c.applied, (*object).EscapesDigests, func(all []bool) bool {
		return slices.Contains(all, true)
	})
	for _, o := range changing {
		isCompared := c.Simulator == ArgoCD && !argocd.Read(o).Hook
		isFrozen := isCompared && freezes && !o.IsRunnable()
		if d, differs := found[o]; differs && (!isFrozen || d.Cause != ignoredValue) {
			c.reportAt(finding.Syncs, o, c.ofFormerHook(o, d))
		}
		if immutable := immutableFields(o); isCompared && len(immutable) > 0 {
			noDryRun := finding.Settings{CompareOptions: []string{argocd.NoServerSideDiff}}
			c.reportAt(finding.Syncs, o, refusedDryRun.Of(volatile.List(immutable)).With(noDryRun))
		}
		if isFrozen {
			c.checkFrozen(o, escapes)
		}
	}
}

// markChanging gives an applied object the changing fields of its original, but for those that the output holds still.
func (c *cluster) markChanging(o *object) bool {
	original := c.original(o)
	o.SetChanging(slices.DeleteFunc(slices.Clone(original.ChangingIn(o)), func(f release.ChangingField) bool {
		rendered, _ := f.In(original.Get())
		applied, _ := f.In(o.Get())
		return o.IsRunnable() && o.HasAnnotation(release.AnnotationDigest) && !yaml.Equal(rendered, applied)
	}))
	return len(o.Changing()) > 0
}

func (c *cluster) judgeValues(o *object) (d difference, differs bool) {
	once := volatile.Pointers(o, volatile.IsOnce)
	isHook := c.Simulator == ArgoCD && argocd.Read(o).Hook
	switch structural := volatile.Pointers(o, func(f release.ChangingField) bool { return f.Structural }); {
	case isHook && (len(once) == 0 || !o.HoldsData()), c.Simulator == Flux && flux.IsCreatedOnce(o):
		return d, false
	case slices.ContainsFunc(o.Changing(), release.ChangingField.IsName):
		if d = changingName.Of(); o.IsJob() {
			d.Effects = extra
		} else if o.HoldsData() {
			d.Grade, d.Effects = finding.Harm, lost
		}
	case len(structural) > 0 && (len(once) == 0 || c.Simulator != ArgoCD):
		d = changingShape.Of(volatile.List(structural))
	case isHook:
		d = c.overwrites(o, once)
	case c.Simulator == ArgoCD:
		d = c.judgeTrackedValues(o, once).With(c.settingsFor(o))
	case o.IsRunnable() &&
		slices.ContainsFunc(o.Changing(), func(f release.ChangingField) bool { return f.IsUnder("spec") }):
		d = changingJob.Of(volatile.List(volatile.Pointers(o, nil)))
	case len(once) > 0 && o.HoldsData():
		d = c.overwrites(o, once)
	default:
		d = renewedValue.Of(volatile.List(volatile.Pointers(o, nil)))
	}
	return d, true
}

func (c *cluster) overwrites(o *object, once []string) difference {
	if c.Changes.Committed && !c.isFormerHookSecret(o) {
		return firstValue.Of(volatile.List(once))
	}
	d := overwrittenValue.Of(volatile.List(once))
	if o.IsSecret() {
		d.Grade = finding.Harm
	}
	return d
}

func (c *cluster) judgeTrackedValues(o *object, once []string) difference {
	all := volatile.List(volatile.Pointers(o, volatile.IsIgnorable))
	switch immutable := immutableFields(o); {
	case len(immutable) > 0:
		return changingImmutable.Of(volatile.List(immutable))
	case len(once) > 0 && o.HoldsData():
		return c.overwrites(o, once)
	case len(once) > 0:
		return derivedValue.Of(volatile.List(once))
	case c.settingsFor(o).IsZero():
		return ignoredValue.Of(all)
	case o.IsSecret():
		return rotatedSecret.Of(all)
	case o.IsWorkload() &&
		slices.ContainsFunc(o.Changing(), func(f release.ChangingField) bool { return f.IsUnder("spec", "template") }):
		return driftingValue.Of(all, " Each sync restarts its pods.")
	}
	return driftingValue.Of(all, "")
}

// settingsFor returns what an Application needs so that the object's changing fields do as under Helm.
func (c *cluster) settingsFor(o *object) finding.Settings {
	var settings finding.Settings
	pointers := volatile.Pointers(o, volatile.IsIgnorable)
	mustStay := len(volatile.Pointers(o, volatile.IsOnce))+len(immutableFields(o)) > 0
	// Where a value is at stake, an Argo CD of unknown version is not trusted to read the annotation.
	if c.Version.Has(argocd.IgnoreDifferencesAnnotation) && (c.Version.IsSet() || !mustStay) {
		ignored := map[string]bool{}
		for _, pointer := range argocd.IgnoredFields(o) {
			ignored[pointer] = true
		}
		pointers = slices.DeleteFunc(pointers, func(pointer string) bool { return ignored[pointer] })
	}
	if len(pointers) > 0 {
		if settings = ignoring(o, pointers...); o.IsJob() && o.HasAnnotation(release.AnnotationDigest) {
			// Its name changes with the digest. With none, the entry holds for each Job.
			settings.IgnoreDifferences[0].Name = ""
		}
	}
	if mustStay {
		settings.SyncOptions = []string{argocd.RespectIgnoreDifferences}
	}
	return settings
}

// immutableFields returns the pointers of the changing fields that the API server refuses to change.
func immutableFields(o *object) []string {
	return volatile.Pointers(o, func(f release.ChangingField) bool {
		isFixed := o.IsRunnable() && f.IsUnder("spec") ||
			o.IsConfig() && yaml.True(o.Get("immutable")) && !f.IsUnder("metadata")
		return isFixed && !f.Structural && !argocd.HasSyncOption(o, argocd.Force)
	})
}

// isFormerHookSecret reports whether rehook has made a hook Secret an object that each new render is written over.
func (c *cluster) isFormerHookSecret(o *object) bool {
	original := c.original(o)
	switch {
	case !o.IsSecret() || !c.behindRehook() || !original.Hook.Events.Has(release.Sync) ||
		c.isOff(c.secretRule(), original):
		return false
	case c.Simulator == ArgoCD:
		return !argocd.Read(o).Hook
	}
	return c.Simulator == Plain && original.IsInstallOnly() && original.IsLeftInPlace()
}

func (c *cluster) secretRule() string {
	if c.Simulator == Plain {
		return finding.RulePlainData
	}
	return finding.RuleGeneratedSecret
}

// ofFormerHook stops the run where rehook's own change would have a Secret that Helm writes only at install
// overwritten.
func (c *cluster) ofFormerHook(o *object, d difference) difference {
	if !c.isFormerHookSecret(o) {
		return d
	}
	if c.original(o).IsInstallOnly() && o.IsMadeOnce() {
		d.Grade = finding.Stops
	}
	return d.Under(c.secretRule())
}
