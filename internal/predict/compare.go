package predict

import (
	"slices"

	"github.com/rehook/rehook/internal/engine/argocd"
	"github.com/rehook/rehook/internal/finding"
)

// compare reports how the finished play differs from Helm's.
func (c *cluster) compare() {
	for _, c.operation = range Operations {
		c.compareRuns()
		if c.operation == Delete {
			c.compareRemains()
		} else {
			c.compareState()
			c.compareCreated()
		}
	}
}

// rule returns the ID of the rule that deals with a difference under this engine.
func (c *cluster) rule(withHooks, without string) string {
	if c.Simulator.HasHooks() {
		return withHooks
	}
	return without
}

func byObject(runs []Run) map[*object][]Run {
	grouped := map[*object][]Run{}
	for _, run := range runs {
		grouped[run.Object] = append(grouped[run.Object], run)
	}
	return grouped
}

func (c *cluster) compareRuns() {
	want, got := c.chart.Helm[c.operation].runs(), byObject(c.life[c.operation].runs())
	take := func(expected Run, match func(Run) bool) (run Run, found bool) {
		runs := got[expected.Object]
		if i := slices.IndexFunc(runs, match); i >= 0 {
			run, found = runs[i], true
			got[expected.Object] = slices.Delete(runs, i, i+1)
		}
		return run, found
	}
	var unmatched []int
	paired := make([]Run, len(want))
	for i, expected := range want {
		run, found := take(expected, func(run Run) bool { return run.isEarly() == expected.isEarly() || !expected.Object.Hook.Declared })
		if !found {
			unmatched = append(unmatched, i)
			continue
		}
		c.compareRights(expected, run, finding.Error)
		paired[i] = run
		if !expected.Object.Hook.Declared && run.isEarly() && c.hasAuthorsPhase(expected.Object) {
			c.report(expected.Object, note(finding.RuleAuthorPhase, finding.Timing,
				"Its own Argo CD phase runs it before the release's objects change. Helm applies it together with them.", "Nothing, if that is meant."))
		}
	}
	for _, i := range unmatched {
		expected := want[i]
		if run, found := take(expected, func(Run) bool { return true }); found {
			c.reportTiming(expected)
			c.compareRights(expected, run, finding.Error)
			paired[i] = run
		} else if !isEnginesOwn(expected.Object) && !c.blocked[during{c.operation, expected.Object}] {
			c.reportAbsent(expected.Object, finding.Skipped, "Helm runs it at this point, and "+c.engineName()+" does not.")
		}
	}
	c.compareOrders(want, paired)
	c.reportExtras(got)
}

// compareOrders holds each hook against the one before it. One on the wrong side of the apply hides no order between its neighbours.
func (c *cluster) compareOrders(want, paired []Run) {
	var previous, previousOnTime [2]Run // Helm's, and the engine's
	for i, expected := range want {
		pair := [2]Run{expected, paired[i]}
		if pair[1].Object == nil || !expected.Object.Hook.Declared {
			continue
		}
		if previous[0].Object != previousOnTime[0].Object {
			c.compareOrder(previous, pair)
		}
		c.compareOrder(previousOnTime, pair)
		if previous = pair; pair[1].isEarly() == expected.isEarly() {
			previousOnTime = pair
		}
	}
}

// reportAbsent quotes the engine's cause, if it has noted one. If not, the manifests lack the object, and the rule is override.
func (c *cluster) reportAbsent(o *object, effect, message string) {
	f, noted := c.causes[during{c.operation, o}]
	switch {
	case noted:
	case c.hasAuthorsPhase(o):
		f = harm(finding.RuleAuthorPhase, "", message+" Its own Argo CD phase says otherwise.", c.authorsPhaseRemedy())
	default:
		f = harm(finding.RuleOverride, "", message, "Check its annotations, and any override that names it.")
	}
	f.Effects = []string{effect}
	c.report(o, f)
}

func (c *cluster) hasAuthorsPhase(o *object) bool {
	return c.Simulator == ArgoCD && argocd.HookOf(o).Declared && (!c.behindRehook() || !o.Overrides.ChangesRole())
}

// saysOrderIsLost holds where checkStages has said so of every hook.
func (c *cluster) saysOrderIsLost() bool { return c.Simulator == Plain && c.behindRehook() }

func (c *cluster) compareOrder(first, second [2]Run) {
	if first[0].Object == nil || first[0].isEarly() != second[0].isEarly() || first[1].precedes(second[1]) || c.saysOrderIsLost() {
		return
	}
	how := "together with"
	if second[1].precedes(first[1]) {
		how = "before"
	}
	f := difference(c.rule(finding.RuleHookOrder, finding.RuleStages), finding.Order, "It runs "+how+" a hook that Helm lets finish first.", "Make sure that the order does not matter.")
	if how != "before" && first[0].Object.IsJob() && second[0].Object.IsJob() {
		f = c.withExact(f, "If the order matters, use `--exact`.")
	}
	if c.Simulator == ArgoCD && c.operation != Delete && first[0].Object.Hook.Weight == second[0].Object.Hook.Weight && !c.behindRehook() {
		f.TemplateChange = "Give each Job a `helm.sh/hook-weight` of its own."
	}
	c.report(second[0].Object, f, first[0].Object)
}

func (c *cluster) reportTiming(expected Run) {
	f := difference(c.rule(finding.RuleHookOrder, finding.RuleStages), finding.Timing, "Helm runs it after the release's objects change. Here it runs before.", "Make sure that the timing does not matter.")
	if expected.isEarly() {
		f.Message = "Helm lets it finish before the release's objects change. Here they do not wait for it."
	}
	if c.hasAuthorsPhase(expected.Object) {
		f.Rule, f.Remedy = finding.RuleAuthorPhase, c.authorsPhaseRemedy()
	} else if c.Simulator == ArgoCD && !c.behindRehook() {
		f.TemplateChange = "Write one Job for its pre events and one for its post events, each with a name of its own."
	}
	if !c.saysOrderIsLost() {
		c.report(expected.Object, f)
	}
}
