package predict

import (
	"github.com/rehook/rehook/internal/engine/argocd"
	"github.com/rehook/rehook/internal/finding"
	"github.com/rehook/rehook/internal/hints"
	"github.com/rehook/rehook/internal/release"
)

var (
	resetBundle = &cause{
		Rule: finding.RuleOtherWriters, Grade: finding.Risk, Effects: stuck, Title: neverRests,
		Message: "A controller or a Job is to fill in %s, and %s resets that. Calls to its Service then fail.",
	}
	resetRules = &cause{
		Rule: finding.RuleOtherWriters, Grade: finding.Risk, Effects: stuck, Title: neverRests,
		Message: "Kubernetes fills in its rules from other roles, and %s resets them again and again.",
	}
	resetReplicas = &cause{
		Rule: finding.RuleOtherWriters, Grade: finding.Risk, Effects: stuck, Title: neverRests,
		Message: "An autoscaler sets its replicas, and %s resets them again and again, which ends pods.",
		Remedy: say("Set the chart's replicas to 1, so that rehook can leave them out, or let the engine " +
			"ignore that field."),
	}
	undonePatch = &cause{
		Rule: finding.RulePatchedFields, Grade: finding.Risk, Effects: lost, Title: "What a hook has changed is undone",
		Message: "A post hook seems to change %s. %s resets that, and does not run the hook again.",
	}
	earlyPatch = &cause{
		Rule: finding.RulePatchedFields, Grade: finding.Risk, Effects: lost,
		Title: "What a hook has changed may be undone",
		Message: "A post hook seems to change %s, and starts before Argo CD has applied this object. " +
			"If the hook is quick, the same sync resets that.",
		Remedy: say("Add the sync option, or make the post hooks wait for the workloads with %s.", finding.Wait),
	}
	openWebhook = &cause{
		Rule: finding.RulePatchedFields, Grade: finding.Differs, Title: "What a hook has changed may be undone",
		Message: "It has `failurePolicy: Ignore`, and a post hook may write to it. If that sets `Fail`, " +
			"%s resets it.",
	}
	deletedWithOperator = &cause{
		Rule: finding.RuleOperatorOrder, Grade: finding.Risk, Effects: stuck, Symptom: pendingDeletion,
		Message: "Argo CD deletes its operator no later than it. If the operator has given it a finalizer, " +
			"nothing clears that, and the deletion never ends.",
	}
	meetsWebhookEarly = &cause{
		Rule: finding.RuleOperatorOrder, Grade: finding.Risk, Effects: stuck, Symptom: "failed calling webhook",
		Message: "It is applied no later than the workload behind its webhook, so a sync can fail until " +
			"that is ready.",
	}
)

// checkWriters finds the fields that someone else writes and the engine resets. Helm does so once for each upgrade.
func (c *cluster) checkWriters() {
	if c.Simulator == Helm {
		return
	}
	isWatched := func(o *object) bool {
		return c.seen[c.original(o)] && (c.Simulator != ArgoCD || !argocd.Read(o).Hook)
	}
	engine := c.engineName()
	report := func(o *object, fields []release.Field, d difference, related ...*object) {
		switch {
		case len(fields) == 0 || !isWatched(o) || c.isIgnored(o, fields):
		case c.Simulator == Plain:
			// kubectl resets them only when it is run, as Helm does.
			c.reportAt(finding.Syncs, o, d.As(finding.Noted), related...)
		default:
			c.reportAt(finding.Syncs, o, d, related...)
		}
	}
	if c.Simulator == Plain {
		engine = "Config Sync"
	}
	for _, o := range c.applied.Objects() {
		bundles := o.InjectedBundles()
		report(o, bundles, resetBundle.Of(release.NameFields(bundles), engine))
		report(o, o.AggregatedRules(), resetRules.Of(engine))
	}
	for _, scaled := range c.applied.Autoscaled() {
		fields, d := []release.Field{scaled.Replicas}, resetReplicas.Of(engine)
		if !scaled.IsDefault() {
			d = c.orIgnoring(d, scaled.Workload, fields)
		}
		report(scaled.Workload, fields, d, scaled.Autoscaler)
	}
	for _, patched := range c.chart.patched {
		o := c.installed(patched.Object)
		switch {
		case o == nil:
		case len(patched.Fields) > 0:
			d := undonePatch.Of(release.NameFields(patched.Fields), engine).GuessedIf(true)
			report(o, patched.Fields, c.orIgnoring(d, o, patched.Fields), patched.Hook)
		case c.Simulator != Plain:
			c.reportAt(finding.Syncs, o, openWebhook.Of(engine).GuessedIf(true), patched.Hook)
		}
	}
}

func (c *cluster) orIgnoring(d difference, o *object, fields []release.Field) difference {
	if c.Simulator != ArgoCD {
		return d
	}
	return d.With(ignoring(o, argocd.Pointers(fields)...))
}

// installed returns what the engine has applied for one of the chart's objects, or nil.
func (c *cluster) installed(o *object) *object {
	if live := c.life[Install].live[o.Key]; live != nil && c.original(live.object) == o {
		return live.object
	}
	return nil
}

// checkEarlyPatches finds the post hooks that start before the object that they change has been applied.
func (a *argoCD) checkEarlyPatches() {
	inSyncPhase := map[*object]*object{}
	for _, o := range a.objects {
		if reading := a.readings[o]; o.IsRunnable() && (!reading.Hook || reading.Phases.Has(release.Apply)) {
			inSyncPhase[a.original(o)] = o
		}
	}
	for _, patched := range a.chart.patched {
		o, hook := a.installed(patched.Object), inSyncPhase[patched.Hook]
		if o != nil && hook != nil && len(patched.Fields) > 0 && argocd.MayStartBefore(hook, o) {
			// The other finding of this rule has the fields ignored.
			respecting := finding.Settings{SyncOptions: []string{argocd.RespectIgnoreDifferences}}
			d := earlyPatch.Of(release.NameFields(patched.Fields)).With(respecting)
			a.reportAt(finding.Upgrade, o, d.GuessedIf(true), patched.Hook)
		}
	}
}

// checkOperators finds the custom resources that are in no later wave than a workload that they need.
func (a *argoCD) checkOperators() {
	type problem struct {
		release.Key
		admits bool
	}
	// One resource stands for all of its kind.
	reported := map[problem]bool{}
	for _, operated := range hints.FindOperated(a.chart.Release) {
		resource, operator := a.installed(operated.Resource), a.installed(operated.Operator)
		if resource == nil || operator == nil || argocd.Read(resource).Hook ||
			argocd.Wave(resource) > argocd.Wave(operator) {
			continue
		}
		p := problem{release.Key{Group: resource.Group, Kind: resource.Kind}, operated.Admits}
		switch {
		case reported[p]:
		case operated.Admits:
			a.reportAt(finding.Syncs, resource, meetsWebhookEarly.Of().GuessedIf(true), operator)
		case argocd.DeletesWithApplication(resource):
			a.reportAt(finding.Delete, resource, deletedWithOperator.Of().GuessedIf(true), operator)
		}
		reported[p] = true
	}
}
