package rules

import (
	"slices"

	"github.com/rehook/rehook/internal/release"
)

// PostHooks chooses between PostSync and Sync for the post hooks.
var PostHooks = &Rule{
	ID: "post-hooks",
	Action: "Runs post hooks as `Sync` hooks in the workloads' wave under `--wait=false`, or where a workload waits for one: " +
		"it uses a hook object, names the Job, or seems to wait for what the Job does. An upgrade-only hook is never moved on a guess.",
	Reason: "PostSync is Helm with `--wait`: it starts only once every workload is healthy, and so deadlocks with a workload that waits for it.",
	Remedy: "If no workload waits for these hooks, set `--wait`.",
	Run: func(p *Pass) error {
		hooks := p.editable(func(o *object) bool { return !o.Pinned && !o.Inert && o.Events.Has(release.Post) })
		if len(hooks) == 0 {
			return nil
		}
		waits := p.findWaits()
		switch wait := p.Settings.Wait; {
		case wait != nil && !*wait:
			p.join(hooks, true, p.highestOrdinaryWave())
		case wait != nil:
			for _, w := range waits {
				p.report(Finding{
					Severity: Warning, Object: w.hook, Related: []*object{w.workload}, Effects: []Effect{Stuck},
					Message: "A workload " + w.how + ". With `--wait` the first sync may hang, as `helm install --wait` would.",
					Remedy:  "Leave `--wait` unset.",
				})
			}
		case len(waits) > 0:
			wave := p.highestOrdinaryWave()
			for _, w := range waits {
				if w.workload.IsOrdinary() {
					wave = min(wave, w.workload.Wave())
				}
			}
			p.join(hooks, slices.ContainsFunc(waits, func(w waiting) bool { return w.certain }), wave)
			p.report(Finding{
				Severity: Warning, Object: waits[0].hook, Related: []*object{waits[0].workload},
				Message: "A workload " + waits[0].how + ", so PostSync would deadlock. The post hooks run in the workloads' wave instead.",
			})
			p.reportJoinedEarly(hooks)
		}
		return nil
	},
}

func (p *Pass) join(hooks []*object, upgradeOnlyToo bool, wave int) {
	p.plan.joinWave = wave
	for _, o := range hooks {
		p.plan.joined[o] = upgradeOnlyToo || o.Events.Has(release.PostInstall)
	}
}

// reportJoinedEarly warns where the waiting workload is not in the last of its author's waves.
func (p *Pass) reportJoinedEarly(hooks []*object) {
	if p.plan.joinWave >= p.highestOrdinaryWave() {
		return
	}
	for _, o := range hooks {
		if p.plan.joined[o] && o.IsRunnable() {
			p.warn(o, "It runs before the ordinary objects of later waves, but Helm runs it after all of them.", Timing)
		}
	}
}

func (p *Pass) highestOrdinaryWave() int {
	ordinary := p.Select(func(o *object) bool { return o.IsOrdinary() && o.Events == 0 })
	if len(ordinary) == 0 {
		return 0
	}
	return slices.MaxFunc(ordinary, func(a, b *object) int { return slot{wave: a.Wave()}.compare(slot{wave: b.Wave()}) }).Wave()
}
