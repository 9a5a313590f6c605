package staged

import (
	"slices"

	"github.com/rehook/rehook/internal/engine"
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

// pullNeeds moves what an object needs up to that object's stage.
// The earliest user goes first, so each need moves once.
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
				if s.at[o].rank > st.rank &&
					(need.Optional && o.IsOrdinary() || !immovable.CanComeFirst(s.Pass, need)) {
					return false
				}
				pull(o)
				pullDefinition(o)
				return true
			})
			if len(moved) > 0 {
				s.Note(user, "It needs ordinary objects, so these are applied before it, at an upgrade too.", moved...)
			}
		}
	}
}

// earlyPostHooks returns the last post hook that is not to wait for all workloads to be healthy, and those that it does
// wait for.
func earlyPostHooks(p *pass.Pass) (last *object, backends []*object) {
	wait, hooks := p.Settings.Wait, p.Select(func(o *object) bool { return o.Events.Has(release.Post) })
	if len(hooks) == 0 {
		return nil, nil
	}
	if last = release.InHelmOrder(hooks)[len(hooks)-1]; wait != nil && !*wait {
		return last, nil
	}
	if wait != nil {
		return nil, nil
	}
	start := hints.FindEarlyStart(p.Release, hooks, hints.FindWaits(p.Release), false)
	if start.Hooks == nil {
		return nil, nil
	}
	common.NoteEarlyStart(p, start.Cause, start.Backends)
	if start.Guessed {
		last = start.Cause.Hook
	}
	return last, start.Backends
}
