package helm

import (
	"math"
	"slices"

	"github.com/rehook/rehook/internal/finding"
	"github.com/rehook/rehook/internal/pass"
	"github.com/rehook/rehook/internal/release"
	"github.com/rehook/rehook/rules/common"
)

// twinsRule is SharedIdentity for real Helm, where a rename must change nothing that Helm does.
var twinsRule = &pass.Rule{
	ID:       finding.RuleHelmTwins,
	Phase:    pass.Restructure,
	Requires: []string{finding.RuleOverride},
	After:    []string{finding.RulePostDeleteRBAC},
	Run: func(p *pass.Pass) error {
		objects := p.Objects()
		// Accounts go last: by then it is known which of their bindings had a hook twin.
		slices.SortStableFunc(objects, func(a, b *object) int { return release.CompareKinds(b.Kind, a.Kind) })
		hadTwin, runnables := map[*object]bool{}, newByName(p.Select((*object).IsRunnable))
		for _, o := range objects {
			twins := p.Named(o.Key)
			if len(twins) < 2 {
				continue
			}
			switch keeper := common.NameKeeper(twins); {
			case o == keeper:
			case p.MayEdit(o) && canRename(p, o, keeper, runnables):
				hadTwin[keeper] = true
				rename(p, o, keeper, hadTwin, runnables)
			default:
				p.Warn(o, "The object at "+keeper.Place.String()+
					" has the same identity, which kustomize refuses. A new name would change what Helm does.")
			}
		}
		return nil
	},
}

// rename keeps the hook, and the bindings that are copied for it, ahead of the Jobs that came after it.
func rename(p *pass.Pass, hook, keeper *object, hadTwin map[*object]bool, runnables *byName) {
	old, earlier := hook.Name, max(hook.Hook.Weight, math.MinInt+1)-1
	// An ordinary binding does not exist before the install or after the deletion.
	bound := hook.Events &^ (release.PreInstall | release.PostDelete)
	common.RenameTwin(p, common.Twin{Hook: hook, Keeper: keeper, Events: hook.Events, Bound: bound}, hadTwin)
	if hook.IsRunnable() {
		runnables.add(hook)
	}
	for _, user := range p.Users(hook.Key) {
		if user.IsBinding() && user.CopyOf != nil {
			user.Hook.Weight = min(user.Hook.Weight, earlier)
		}
	}
	if runnables.passesAnother(hook, old, hook.Name) {
		hook.Hook.Weight = earlier
	}
}

// canRename reports whether the hook only serves its own events, and neither replaces nor removes the keeper on
// purpose.
func canRename(p *pass.Pass, hook, keeper *object, runnables *byName) bool {
	if !hook.IsHook() || hook.Events == 0 || hook.HasFixedName() {
		return false
	}
	if hook.IsRunnable() {
		return len(p.Referrers(hook.Key)) == 0 && !runnables.passesAnother(hook, hook.Name, hook.Name+common.TwinSuffix)
	}
	used := hook.IsBinding()
	for _, user := range p.Users(hook.Key) {
		if user.RunsAt(hook.Events) {
			// At its other events the user would not find the new name.
			if !p.MayEdit(user) || !user.Events.Only(hook.Events) && (!hook.IsAccount() || !user.IsBinding()) {
				return false
			}
			used = true
		}
	}
	if !used || !hook.IsRBAC() && !hook.IsConfig() {
		return false
	}
	if !keeper.Tracked {
		return !hook.IsLeftInPlace() && !keeper.IsLeftInPlace() && !hook.Events.Has(keeper.Events)
	}
	return !keeper.Keep && (!hook.IsLeftInPlace() || !hook.Events.Has(release.Post|release.PostRollback))
}
