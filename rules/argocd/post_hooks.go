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

// postHooks says where the post hooks run.
type postHooks struct {
	Joined map[*object]bool // they run in the workloads' wave
	Wave   int
	// AddsWait is set if Argo CD alone runs none of them, and so waits for no health.
	AddsWait bool
	// AfterBackends and each of the Leading Jobs take a wave ahead of the objects for which ComesLater holds.
	AfterBackends bool
	Leading       []*object
	ComesLater    func(*object) bool
}

var postHooksOf = pass.Result[postHooks]{Of: finding.RulePostHooks}

// postHooksRule chooses between PostSync and Sync for the post hooks.
var postHooksRule = &pass.Rule{
	ID:       finding.RulePostHooks,
	Phase:    pass.Schedule,
	Requires: []string{finding.RuleLifecycle},
	Run: func(p *pass.Pass) error {
		hooks := p.Editable(func(o *object) bool {
			return !o.KeepsPhase && !o.NeverApplied && o.Events.Has(release.Post)
		})
		switch wait := p.Settings.Wait; {
		case len(hooks) == 0:
		case wait == nil:
			startEarly(p, hooks)
		case !*wait:
			joined := map[*object]bool{}
			for _, o := range hooks {
				joined[o] = true
			}
			postHooksOf.Set(p, postHooks{Joined: joined, Wave: highestOrdinaryWave(p)})
		}
		return nil
	},
}

func startEarly(p *pass.Pass, hooks []*object) {
	waits := hints.FindWaits(p.Release)
	// Only Jobs can be held for a helper, which keeps their order in one wave.
	canOrder := p.Settings.Exact &&
		!slices.ContainsFunc(hooks, func(o *object) bool { return o.IsRunnable() && !o.IsJob() })
	repeated := p.Repeated()
	addsWait := !slices.ContainsFunc(hooks, func(o *object) bool { return !repeated[o] })
	if len(waits) == 0 && !addsWait {
		hooks = beforeFirstArming(p, hooks)
	}
	start := hints.FindEarlyStart(p.Release, hooks, waits,
		canOrder || addsWait && len(p.RunnablesAt(release.Post)) == 1)
	post := postHooks{Joined: start.Hooks, Wave: highestOrdinaryWave(p), AddsWait: addsWait}
	for _, w := range waits {
		if w.Workload.IsOrdinary() {
			post.Wave = min(post.Wave, argocd.Wave(w.Workload))
		}
	}
	afterBackends := slices.ContainsFunc(p.Objects(), func(o *object) bool {
		return start.First[o] && !o.IsPassive() && o.Tracked && argocd.Wave(o) >= post.Wave
	})
	// A Sync hook of the author's keeps its wave, and so must what it may need.
	canRaise := !slices.ContainsFunc(p.Objects(), func(o *object) bool {
		return o.KeepsPhase && o.RunsAt(release.Apply) && argocd.Wave(o) >= post.Wave
	})
	// The hooks then start along with their backends, as under Helm, which a guess is no reason for.
	isTied := (afterBackends || len(start.Leading) > 0) && partsGeneratedValues(p, start.ComesLater)
	if len(start.Hooks) == 0 || len(waits) == 0 && !canRaise || start.Guessed && isTied {
		postHooksOf.Set(p, postHooks{AddsWait: addsWait})
		return
	}
	if canRaise && !isTied && start.First != nil {
		post.AfterBackends, post.Leading, post.ComesLater = afterBackends, start.Leading, start.ComesLater
	}
	postHooksOf.Set(p, post)
	var backends []*object
	if post.AfterBackends {
		backends = start.Backends
	}
	common.NoteEarlyStart(p, start.Cause, backends)
	for _, job := range post.Leading {
		p.Note(job, "To keep the order of the post hooks, it runs before the workloads are applied. "+
			"Helm runs it just after.")
	}
}

// beforeFirstArming returns the hooks that Helm runs before one that changes a webhook which is shipped open. Argo CD
// applies a wave's webhooks after its Jobs, which could undo that change, and no workload waits for an open webhook.
func beforeFirstArming(p *pass.Pass, hooks []*object) []*object {
	arms := map[*object]bool{}
	for _, patched := range hints.FindPatched(p.Release) {
		arms[patched.Hook] = arms[patched.Hook] || len(patched.Fields) > 0 && patched.Object.FailsOpen()
	}
	hooks = release.InHelmOrder(slices.Clone(hooks))
	if first := slices.IndexFunc(hooks, func(o *object) bool { return arms[o] }); first >= 0 {
		return hooks[:first]
	}
	return hooks
}

func highestOrdinaryWave(p *pass.Pass) int {
	ordinary := p.Select(func(o *object) bool { return o.IsOrdinary() && o.Events == 0 })
	if len(ordinary) == 0 {
		return 0
	}
	return argocd.Wave(
		slices.MaxFunc(ordinary, func(a, b *object) int { return cmp.Compare(argocd.Wave(a), argocd.Wave(b)) }))
}
