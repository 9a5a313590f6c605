package common

import (
	"slices"

	"github.com/rehook/rehook/internal/pass"
	"github.com/rehook/rehook/internal/release"
)

// TwinSuffix ends the name of a hook that had another object's.
const TwinSuffix = "-hook"

// Twin is a hook with the identity of another object, which keeps it.
type Twin struct {
	Hook, Keeper *object
	// Events are those at which other hooks follow it. Bound are those at which an account needs copies of the keeper's
	// bindings.
	Events, Bound release.Events
}

// NameKeeper picks the object that lives under the name: the last ordinary one,
// as in Argo CD, or else a hook that stays.
func NameKeeper(twins []*object) *object {
	for _, twin := range slices.Backward(twins) {
		if twin.Tracked {
			return twin
		}
	}
	for _, prefer := range []func(*object) bool{
		func(o *object) bool { return o.Overrides.LeaveAlone },
		func(o *object) bool { return o.IsLeftInPlace() && o.Events.Has(release.Install) },
		(*object).IsLeftInPlace,
	} {
		if i := slices.IndexFunc(twins, prefer); i >= 0 {
			return twins[i]
		}
	}
	return twins[0]
}

// RenameTwin gives the hook a name of its own. hadTwin holds the objects whose twins have been renamed.
func RenameTwin(p *pass.Pass, twin Twin, hadTwin map[*object]bool) {
	hook, keeper, events := twin.Hook, twin.Keeper, twin.Events
	old, name := hook.Key, p.SuffixedName(hook, TwinSuffix)
	p.Rename(hook, name)
	followed := false
	for _, user := range p.Users(old) {
		if !user.RunsAt(events) || !p.MayEdit(user) ||
			keeper.RunsAt(user.Events&release.Sync) && !keeper.RunsAt(events) {
			continue
		}
		followed = true
		if old.IsAccount() && user.IsBinding() && (user.IsLeftInPlace() || !user.Events.Only(events)) {
			// Under Helm the binding also serves the account that comes later.
			p.AddSubject(user, old, name)
		} else {
			p.Follow(user, map[release.Key]string{old: name})
		}
	}
	message := "Renamed with the suffix " + TwinSuffix + ", since another object has its name."
	var copied []*object
	if old.IsAccount() && twin.Bound != 0 {
		if copied = copyBindings(p, old, hook, twin.Bound, hadTwin); len(copied) > 0 {
			message += " It gets copies of the bindings to that name."
		}
	}
	switch {
	case followed && keeper.Tracked:
		// It only stands in until the ordinary object is there.
		hook.Policies |= release.Succeeded
	case !followed && !hook.IsRunnable() && !hook.IsRBAC():
		p.Warn(hook, message+" Under Helm it replaces that object; here the two exist side by side.").
			Advise("`drop` the one that you do not want.")
		return
	}
	p.Note(hook, message, copied...)
}

// copyBindings gives a renamed account the rights that Helm's hook had through its old name.
func copyBindings(
	p *pass.Pass, old release.Key, account *object, events release.Events, hadTwin map[*object]bool,
) []*object {
	var copied []*object
	for _, binding := range p.Users(old) {
		if !binding.IsBinding() || binding.RunsAt(events) || hadTwin[binding] ||
			!binding.Tracked && (!binding.Events.Has(release.Sync) || !binding.IsLeftInPlace()) {
			continue
		}
		clone := p.Copy(binding, TwinSuffix, events)
		clone.Policies, clone.Hook.Weight = release.BeforeCreation|release.Succeeded, account.Hook.Weight
		p.LimitSubjects(clone, map[release.Key]bool{old: true})
		p.Follow(clone, map[release.Key]string{old: account.Name})
		copied = append(copied, binding)
	}
	return copied
}
