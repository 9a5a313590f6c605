package staged

import (
	"slices"

	"github.com/rehook/rehook/internal/engine"
	"github.com/rehook/rehook/internal/finding"
	"github.com/rehook/rehook/internal/hints"
	"github.com/rehook/rehook/internal/pass"
	"github.com/rehook/rehook/internal/release"
	"github.com/rehook/rehook/rules/common"
)

// pull moves o up to the stage, and reports whether it moved.
func (s *stager) pull(o *object, to *stage) bool {
	if s.at[o].rank <= to.rank || !s.MayEdit(o) {
		return false
	}
	s.at[o], to.pulled = to, append(to.pulled, o)
	return true
}

func (s *stager) pullDefinitions() {
	if slices.ContainsFunc(s.hooks, func(o *object) bool { return s.at[o].Phase == engine.PrePhase }) {
		for _, crd := range s.Select(comesBeforeHooks) {
			s.pull(crd, s.stages[0])
		}
	}
}

// pullNeeds moves what an object needs up to that object's stage. The earliest user goes first, so each need moves once.
func (s *stager) pullNeeds() {
	if len(s.hooks) == 0 {
		return
	}
	walker, immovable := s.Walker(release.Sync), common.Immovable{}
	for _, st := range s.stages {
		for _, user := range st.members {
			if s.at[user] != st || st.Phase != engine.ReleasePhase && !common.IsSyncHook(user) {
				continue
			}
			var moved []*object
			pull := func(o *object) {
				if o != nil && s.pull(o, st) && o.IsOrdinary() {
					moved = append(moved, o)
				}
			}
			pullDefinition := func(o *object) {
				if o.IsCustom() {
					pull(s.Definition(o))
				}
			}
			pullDefinition(user)
			walker.From(user, func(need release.Need) bool {
				o := need.Object
				if s.at[o].rank > st.rank && (need.Optional && o.IsOrdinary() || !immovable.CanComeFirst(s.Pass, need)) {
					return false
				}
				pull(o)
				pullDefinition(o)
				return true
			})
			if len(moved) > 0 {
				s.Report(user, finding.Finding{
					Message: "It needs ordinary objects, so these are applied before it, at an upgrade too.",
				}, moved...)
			}
		}
	}
}

// earlyPostHooks returns the last post hook that is not to wait for all workloads to be healthy, and those that it does wait for.
func earlyPostHooks(p *pass.Pass) (last *object, backends []*object) {
	wait, hooks := p.Settings.Wait, p.Select(func(o *object) bool { return o.Events.Has(release.Post) })
	if len(hooks) == 0 {
		return nil, nil
	}
	if last = release.InHelmOrder(hooks)[len(hooks)-1]; wait != nil && !*wait {
		return last, nil
	}
	waits := hints.FindWaits(p.Release)
	if wait != nil {
		if len(waits) > 0 {
			p.Report(waits[0].Hook, finding.Finding{
				Severity: finding.Warning, Effects: []string{finding.Stuck},
				Message: "A workload " + waits[0].How + ". With `--wait` the install may hang, as `helm install --wait` would.",
				Remedy:  "Leave `--wait` unset.",
			}, waits[0].Workload)
		}
		return nil, nil
	}
	start := hints.FindEarlyStart(p.Release, hooks, waits, false)
	if start.Hooks == nil {
		common.NoteWaitingJobs(p, hooks)
		return nil, nil
	}
	f := finding.Finding{
		Message: "A workload " + start.Cause.How + ", so the post hooks do not wait for healthy workloads, as under Helm without `--wait`.",
		Remedy:  "If no workload needs these hooks, set `--wait`.",
	}
	if len(start.Backends) > 0 {
		f.Message += " They still wait for " + start.Backends[0].String() + "."
		f.Remedy = "If that too needs them, set `--wait=false`. If nothing does, set `--wait`."
	}
	p.Report(start.Cause.Hook, f, start.Cause.Workload)
	if start.Guessed {
		last = start.Cause.Hook
	}
	return last, start.Backends
}
