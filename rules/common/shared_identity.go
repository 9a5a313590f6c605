package common

import (
	"slices"

	"github.com/rehook/rehook/internal/finding"
	"github.com/rehook/rehook/internal/pass"
	"github.com/rehook/rehook/internal/release"
)

// sharedIdentityRule separates the objects of a sync that have one name.
var sharedIdentityRule = &pass.Rule{
	ID:       finding.RuleSharedIdentity,
	Phase:    pass.Restructure,
	Requires: []string{finding.RuleStableName},
	Run: func(p *pass.Pass) error {
		var hooks []*object
		replaced := map[*object]*object{}
		seen := map[release.Key]bool{}
		for _, o := range p.Objects() {
			if seen[o.Key] {
				continue
			}
			seen[o.Key] = true
			twins := slices.DeleteFunc(p.Named(o.Key), func(twin *object) bool {
				return !twin.Tracked && !twin.Events.Has(release.Sync)
			})
			if len(twins) < 2 {
				continue
			}
			keeper := NameKeeper(twins)
			for _, twin := range twins {
				switch {
				case twin == keeper || !p.MayEdit(twin):
				case twin.Tracked || twin.HasFixedName() || twin.DeletionCascades():
					mergeTwin(p, twin, keeper)
				default:
					hooks, replaced[twin] = append(hooks, twin), keeper
				}
			}
		}
		// Accounts go last: by then it is known which of their bindings have a hook twin.
		slices.SortStableFunc(hooks, func(a, b *object) int { return release.CompareKinds(b.Kind, a.Kind) })
		hadTwin := map[*object]bool{}
		for _, hook := range hooks {
			hadTwin[replaced[hook]] = true
			events := hook.Events & release.Sync
			RenameTwin(p, Twin{Hook: hook, Keeper: replaced[hook], Events: events, Bound: events}, hadTwin)
		}
		return nil
	},
}

func mergeTwin(p *pass.Pass, twin, keeper *object) {
	if !keeper.Tracked && !keeper.KeepsPhase {
		keeper.Events |= twin.Events
	}
	p.Remove(twin)
	p.Warn(twin, "The chart has this object twice. The one at "+keeper.Place.String()+" is kept, and this one dropped.",
		keeper).
		Advise("If this is the one you want, `drop` the other with an annotation or an override by event.")
}
