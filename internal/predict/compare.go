package predict

import (
	"slices"

	"github.com/rehook/rehook/internal/engine/argocd"
	"github.com/rehook/rehook/internal/finding"
	"github.com/rehook/rehook/internal/release"
)

var (
	absent = &cause{
		Rule: finding.RuleOverride, Grade: finding.Harm, Message: "%s",
		Remedy: say("Check its annotations, and any override that names it."),
	}
	absentByAuthor = &cause{
		Rule: finding.RuleAuthorPhase, Grade: finding.Harm, Message: "%s Its own Argo CD phase says otherwise.",
	}
	earlyByAuthor = &cause{
		Rule: finding.RuleAuthorPhase, Grade: finding.Noted, Effects: timing,
		Message: "Its own Argo CD phase runs it before the release's objects change. " +
			"Helm applies it together with them.",
	}
	outOfOrder = &cause{
		Rule: finding.RuleHookOrder, Grade: finding.Differs, Effects: order,
		Message: "It runs %s a hook that Helm lets finish first.",
		Remedy:  say("Make sure that the order does not matter."),
	}
	tooEarly = &cause{
		Rule: finding.RuleHookOrder, Grade: finding.Differs, Effects: timing,
		Message: "Helm runs it after the release's objects change. Here it runs before some or all of them do.",
		Remedy:  say("Make sure that the timing does not matter."), Chart: jobForEachSide,
	}
	tooLate = &cause{
		Rule: finding.RuleHookOrder, Grade: finding.Differs, Effects: timing,
		Message: "Helm lets it finish before the release's objects change. Here they do not wait for it.",
		Remedy:  say("Make sure that the timing does not matter."), Chart: jobForEachSide,
	}
)

const jobForEachSide = "Write one Job for its pre events and one for its post events, each with a name of its own."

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
		run, found := take(expected, func(run Run) bool {
			return run.isEarly() == expected.isEarly() || !expected.Object.Hook.Declared
		})
		if !found {
			unmatched = append(unmatched, i)
			continue
		}
		c.compareRights(expected, run, finding.Harm)
		paired[i] = run
		if !expected.Object.Hook.Declared && run.isEarly() && c.hasAuthorsPhase(expected.Object) {
			c.report(expected.Object, earlyByAuthor.Of())
		}
	}
	for _, i := range unmatched {
		expected := want[i]
		if run, found := take(expected, func(Run) bool { return true }); found {
			c.reportTiming(expected)
			c.compareRights(expected, run, finding.Harm)
			paired[i] = run
		} else if !isEnginesOwn(expected.Object) && !c.blocked[during{c.operation, expected.Object}] {
			c.reportAbsent(expected.Object, finding.Skipped,
				"Helm runs it at this point, and "+c.engineName()+" does not.")
		}
	}
	c.compareOrders(want, paired)
	c.reportExtras(got)
}

// compareOrders holds each hook against the one before it.
// One on the wrong side of the apply hides no order between its neighbours.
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

// reportAbsent gives the engine's reason, if it has noted one. If not, the manifests lack the object.
func (c *cluster) reportAbsent(o *object, effect, underHelm string) {
	d, noted := c.absences[during{c.operation, o}]
	switch {
	case noted:
	case c.hasAuthorsPhase(o):
		d = absentByAuthor.Of(underHelm)
	default:
		d = absent.Of(underHelm)
	}
	d.Effects = []string{effect}
	c.report(o, d)
}

// skipDeleteHooks plays the delete events that the engine does not have.
func (c *cluster) skipDeleteHooks(events release.Events, why difference) {
	for event := range events.Each() {
		var jobs, others []*object
		for _, o := range c.chart.Select(func(o *object) bool {
			return (o.Hook.Events | argocd.HookOf(o).Phases).Has(event)
		}) {
			if o.IsRunnable() {
				jobs = append(jobs, o)
			} else if !slices.ContainsFunc(c.chart.Named(o.Key), (*object).IsOfSync) {
				others = append(others, o)
			}
		}
		if len(jobs) == 0 && len(others) > 0 {
			c.report(others[0], why.As(finding.Risk), others[1:]...)
		}
		for i, o := range jobs {
			d := why
			if i == 0 {
				d.Related = release.Describe(others)
			}
			// Helm would not run a hook that was written for Argo CD, so no comparison shows it.
			if c.leaveOut(o, d); isEnginesOwn(o) {
				c.report(o, d)
			}
		}
	}
}

func (c *cluster) hasAuthorsPhase(o *object) bool {
	return c.Simulator == ArgoCD && argocd.HookOf(o).Declared && (!c.behindRehook() || !o.Overrides.ChangesRole())
}

// saysOrderIsLost holds where checkStages has said so of every hook.
func (c *cluster) saysOrderIsLost() bool { return c.Simulator == Plain && c.behindRehook() }

func (c *cluster) compareOrder(first, second [2]Run) {
	if first[0].Object == nil || first[0].isEarly() != second[0].isEarly() || first[1].precedes(second[1]) ||
		c.saysOrderIsLost() {
		return
	}
	how := "together with"
	if second[1].precedes(first[1]) {
		how = "before"
	}
	d := c.orInStages(finding.RuleStages, outOfOrder.Of(how))
	if !second[1].precedes(first[1]) && first[0].Object.IsJob() && second[0].Object.IsJob() {
		d = c.orExact(d)
	}
	c.report(second[0].Object, d, first[0].Object)
}

func (c *cluster) reportTiming(expected Run) {
	o, d := expected.Object, tooEarly.Of()
	if expected.isEarly() {
		d = tooLate.Of()
	}
	isMoved := c.behindRehook() && !o.Overrides.LeaveAlone
	switch {
	case c.saysOrderIsLost():
		return
	case c.hasAuthorsPhase(o):
		d.Rule, d.Remedy = finding.RuleAuthorPhase, finding.EntryOf(finding.RuleAuthorPhase).Remedy
	case isMoved && c.Simulator == ArgoCD && !expected.isEarly():
		d.Rule, d.Remedy = finding.RulePostHooks, finding.EntryOf(finding.RulePostHooks).Remedy
		// What comes later is nothing that such a Job works on.
		if c.patchesWebhooks(o) {
			d = d.As(finding.Noted)
		}
	case isMoved && c.Simulator == Flux && expected.isEarly():
		d.Rule = finding.RuleFluxJobs
		d.Advise("Once the release is installed, use %s, which lets it finish first.", finding.UpgradeLifecycle)
	default:
		d = c.orInStages(finding.RuleStages, d)
	}
	c.report(o, d)
}
