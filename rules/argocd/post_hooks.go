package argocd

import (
	"cmp"
	"slices"

	"github.com/rehook/rehook/internal/engine/argocd"
	"github.com/rehook/rehook/internal/finding"
	"github.com/rehook/rehook/internal/hints"
	"github.com/rehook/rehook/internal/pass"
	"github.com/rehook/rehook/internal/release"
	"github.com/rehook/rehook/rules/common"
)

// postHooksRule chooses between PostSync and Sync for the post hooks.
var postHooksRule = &pass.Rule{
	ID:       finding.RulePostHooks,
	Phase:    pass.Schedule,
	Requires: []string{finding.RuleLifecycle},
	Action: "Runs post hooks as `Sync` hooks in the workloads' wave where a workload waits for one, or where a Job seems to migrate, initialise or join. " +
		"Databases that they talk to stay a wave ahead. `--exact` moves all; `--wait=false` moves all, and waits for nothing.",
	Reason: "PostSync is Helm with `--wait`: it starts only once every workload is healthy, and so deadlocks with a workload that waits for it.",
	Remedy: "If no workload needs these hooks, set `--wait`.",
	Run: func(p *pass.Pass) error {
		hooks := p.Editable(func(o *object) bool { return !o.KeepsPhase && !o.NeverApplied && o.Events.Has(release.Post) })
		switch wait := p.Settings.Wait; {
		case len(hooks) == 0:
		case wait == nil:
			startEarly(p, hooks)
		case *wait:
			for _, w := range hints.FindWaits(p.Release) {
				p.Report(w.Hook, finding.Finding{
					Severity: finding.Warning, Effects: []string{finding.Stuck},
					Message: "A workload " + w.How + ". With `--wait` the first sync may hang, as `helm install --wait` would.",
					Remedy:  "Leave `--wait` unset.",
				}, w.Workload)
			}
		default:
			joined := map[*object]bool{}
			for _, o := range hooks {
				joined[o] = true
			}
			p.Results.PostHooks.Set(p, pass.PostHooks{Joined: joined, Wave: highestOrdinaryWave(p)})
		}
		return nil
	},
}

func startEarly(p *pass.Pass, hooks []*object) {
	waits := hints.FindWaits(p.Release)
	// Only Jobs can be held for a helper, which keeps their order in one wave.
	canOrder := p.Settings.Exact && !slices.ContainsFunc(hooks, func(o *object) bool { return o.IsRunnable() && !o.IsJob() })
	repeated := p.Repeated()
	addsWait := !slices.ContainsFunc(hooks, func(o *object) bool { return !repeated[o] })
	start := hints.FindEarlyStart(p.Release, hooks, waits, canOrder || addsWait && len(p.RunnablesAt(release.Post)) == 1)
	post := pass.PostHooks{Joined: start.Hooks, Wave: highestOrdinaryWave(p), AddsWait: addsWait}
	for _, w := range waits {
		if w.Workload.IsOrdinary() {
			post.Wave = min(post.Wave, argocd.Wave(w.Workload))
		}
	}
	// A Sync hook of the author's keeps its wave, and so must what it may need.
	canRaise := len(p.Select(func(o *object) bool { return o.KeepsPhase && o.RunsAt(release.Apply) && argocd.Wave(o) >= post.Wave })) == 0
	if len(start.Hooks) == 0 || len(waits) == 0 && !canRaise {
		p.Results.PostHooks.Set(p, pass.PostHooks{AddsWait: addsWait})
		common.NoteWaitingJobs(p, hooks)
		return
	}
	if canRaise && start.First != nil {
		post.Leading, post.ComesLater = start.Leading, start.ComesLater
		post.AfterBackends = slices.ContainsFunc(p.Objects(), func(o *object) bool {
			return start.First[o] && !o.IsPassive() && o.Tracked && argocd.Wave(o) >= post.Wave
		})
	}
	p.Results.PostHooks.Set(p, post)
	f := finding.Finding{
		Severity: finding.Warning,
		Message:  "A workload " + start.Cause.How + ", so PostSync would deadlock. The post hooks run in the workloads' wave instead.",
	}
	if len(waits) == 0 {
		f.Severity = finding.Note
		f.Message = "Workloads may not get ready before this Job has run, so it does not wait for them, as under Helm."
	}
	if post.AfterBackends && len(start.Backends) > 0 {
		f.Message += " It waits for " + start.Backends[0].String() + ", which the other workloads now come after."
		f.Remedy = "If that too needs the Job, set `--wait=false`. If nothing does, set `--wait`."
	}
	p.Report(start.Cause.Hook, f, common.Present(start.Cause.Workload)...)
	for _, job := range post.Leading {
		p.Warn(job, "To keep the order of the post hooks, it runs before the workloads are applied. Helm runs it just after.", finding.Timing)
	}
	reportJoinedEarly(p, hooks)
	common.NoteWaitingJobs(p, slices.DeleteFunc(slices.Clone(hooks), func(o *object) bool { return start.Hooks[o] }))
}

// reportJoinedEarly warns where the waiting workload is not in the last of its author's waves.
func reportJoinedEarly(p *pass.Pass, hooks []*object) {
	post := p.Results.PostHooks.Get(p)
	if post.Wave >= highestOrdinaryWave(p) {
		return
	}
	for _, o := range hooks {
		if post.Joined[o] && o.IsRunnable() {
			p.Warn(o, "It runs before the ordinary objects of later waves, but Helm runs it after all of them.", finding.Timing)
		}
	}
}

func highestOrdinaryWave(p *pass.Pass) int {
	ordinary := p.Select(func(o *object) bool { return o.IsOrdinary() && o.Events == 0 })
	if len(ordinary) == 0 {
		return 0
	}
	return argocd.Wave(slices.MaxFunc(ordinary, func(a, b *object) int { return cmp.Compare(argocd.Wave(a), argocd.Wave(b)) }))
}
