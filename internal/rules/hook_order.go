package rules

import (
	"slices"

	"github.com/rehook/rehook/internal/release"
)

// HookOrder reports where the placement is not Helm's.
var HookOrder = &Rule{
	ID:     "hook-order",
	Action: "Warns where Jobs that Helm runs one at a time will run at once or in another order.",
	Reason: "Argo CD starts all hooks of a delete event together, and all hooks of a wave. An author's phase or wave may also differ from Helm's order.",
	Remedy: "If the order matters, use `--exact`.",
	Run: func(p *Pass) error {
		reported := map[*object]bool{}
		for event := range (p.Settings.Lifecycle | release.Delete).Each() {
			jobs := p.runnablesOfHelm(event)
			if p.isOutOfOrder(jobs, event) && slices.ContainsFunc(jobs, func(o *object) bool { return !reported[o] }) {
				finding := Finding{Severity: Warning, Object: jobs[0], Related: jobs[1:], Effects: []Effect{Order},
					Message: "Helm runs these hooks one after the other. Argo CD does not keep that order."}
				if p.Settings.Exact || slices.ContainsFunc(jobs, func(o *object) bool { return o.Pinned && !release.Delete.Has(event) }) {
					finding.Remedy = "Make sure that the order does not matter. An `events` override lets rehook place a hook that has an Argo CD phase."
				}
				p.report(finding)
				for _, o := range jobs {
					reported[o] = true
				}
			}
		}
		return nil
	},
}

// runnablesOfHelm returns those that Helm runs at the event and the engine runs too.
func (p *Pass) runnablesOfHelm(event release.Events) []*object {
	if release.Delete.Has(event) {
		return slices.DeleteFunc(p.runnablesAt(event), func(o *object) bool { return !o.Helm.Declared })
	}
	return slices.DeleteFunc(p.Timeline(event), func(o *object) bool { return !o.IsRunnable() || p.plan.places[o] == nil })
}

func (p *Pass) isOutOfOrder(jobs []*object, event release.Events) bool {
	for i := 1; i < len(jobs); i++ {
		previous, job := jobs[i-1], jobs[i]
		order := 0
		if !release.Delete.Has(event) {
			order = p.plan.places[previous].at(event).compare(p.plan.places[job].at(event))
		}
		if order > 0 || order == 0 && (!p.plan.ordered[previous] || !p.plan.ordered[job]) {
			return true
		}
	}
	return false
}
