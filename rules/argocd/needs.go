package argocd

import (
	"slices"

	"github.com/rehook/rehook/internal/finding"
	"github.com/rehook/rehook/internal/hints"
	"github.com/rehook/rehook/internal/pass"
	"github.com/rehook/rehook/internal/release"
	"github.com/rehook/rehook/rules/common"
)

// preHooks says where the pre hooks run.
type preHooks struct {
	InSync       bool                  // they run in Sync waves below all others
	Immovable    map[*object]bool      // needed by a pre hook, but its controller comes later
	Unreferenced map[*object][]*object // what a Job needs without naming it
}

var preHooksOf = pass.Result[preHooks]{Of: finding.RuleNeeds}

// needsRule lets pre hooks find the tracked objects that they use.
var needsRule = &pass.Rule{
	ID:       finding.RuleNeeds,
	Phase:    pass.Schedule,
	Requires: []string{finding.RuleLifecycle},
	Run: func(p *pass.Pass) error {
		neededEarly := common.NeededByAuthorsPreSync(p)
		hooks := release.InHelmOrder(p.Editable(func(o *object) bool {
			return !o.KeepsPhase && !o.NeverApplied && o.Events.Has(release.Pre) && !neededEarly[o]
		}))
		immovable, unreferenced := common.Immovable{}, map[*object][]*object{}
		var first *object
		var moved []*object
		seen := map[*object]bool{}
		move := func(hook, needed *object) {
			if first == nil {
				first = hook
			}
			if !seen[needed] {
				seen[needed], moved = true, append(moved, needed)
			}
		}
		walker, definitions := p.Walker(release.Pre), hints.ChartDefinitions(p.Release)
		var earlier []*object // promoted objects that Helm creates before the next Job
		for _, hook := range hooks {
			if hook.Tracked && !hook.IsRunnable() {
				earlier = append(earlier, hook)
				continue
			}
			if hook.Tracked {
				move(hook, hook)
			}
			walker.From(hook, func(need release.Need) bool {
				if need.Optional && need.Object.IsOrdinary() || !immovable.CanComeFirst(p, need) {
					return false
				}
				if need.Object.Tracked {
					move(hook, need.Object)
				}
				return true
			})
			if hook.IsRunnable() {
				unreferenced[hook] = definitions.UsedBy(hook)
				// A script may use these without any reference that shows.
				for _, o := range slices.Concat(earlier, unreferenced[hook]) {
					move(hook, o)
				}
				earlier = nil
			}
		}
		preHooksOf.Set(p, preHooks{InSync: first != nil, Immovable: immovable, Unreferenced: unreferenced})
		if first != nil {
			p.Note(first, "It needs objects that Argo CD applies only after PreSync. So the pre hooks run as the "+
				"first Sync waves, and these objects change before them, at an upgrade too.",
				slices.DeleteFunc(moved, func(o *object) bool { return o == first })...)
		}
		return nil
	},
}
