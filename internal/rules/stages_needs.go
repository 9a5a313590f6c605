package rules

import (
	"slices"

	"github.com/rehook/rehook/internal/release"
)

// pull moves o up to the stage, and reports whether it moved.
func (s *stager) pull(o *object, to *stage) bool {
	if s.at[o].rank <= to.rank || !s.mayEdit(o) {
		return false
	}
	s.at[o], to.pulled = to, append(to.pulled, o)
	return true
}

func (s *stager) pullDefinitions() {
	if slices.ContainsFunc(s.hooks, func(o *object) bool { return s.at[o].Phase == release.PrePhase }) {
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
	walker := s.Walker(release.Sync)
	for _, st := range s.stages {
		for _, user := range st.members {
			if s.at[user] != st || st.Phase != release.ReleasePhase && !isSyncHook(user) {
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
				if s.at[o].rank > st.rank && (need.Optional && o.IsOrdinary() || !s.canComeFirst(need)) {
					return false
				}
				pull(o)
				pullDefinition(o)
				return true
			})
			if len(moved) > 0 {
				s.report(Finding{
					Object: user, Related: moved,
					Message: "It needs ordinary objects, so these are applied before it, at an upgrade too.",
				})
			}
		}
	}
}

// postHooksWait reports whether the post hooks are to wait for healthy workloads.
func (p *Pass) postHooksWait() bool {
	wait := p.Settings.Wait
	if wait != nil && !*wait || len(p.Select(func(o *object) bool { return o.Events.Has(release.Post) })) == 0 {
		return false
	}
	waits := p.findWaits()
	if len(waits) == 0 {
		return true
	}
	finding := Finding{
		Object: waits[0].hook, Related: []*object{waits[0].workload},
		Message: "A workload " + waits[0].how + ", so the post hooks do not wait for healthy workloads, as under Helm without `--wait`.",
		Remedy:  "If no workload waits for these hooks, set `--wait`.",
	}
	if wait != nil {
		finding.Severity, finding.Effects = Warning, []Effect{Stuck}
		finding.Message = "A workload " + waits[0].how + ". With `--wait` the install may hang, as `helm install --wait` would."
		finding.Remedy = "Leave `--wait` unset."
	}
	p.report(finding)
	return wait != nil
}
