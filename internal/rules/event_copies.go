package rules

import (
	"slices"

	"github.com/rehook/rehook/internal/release"
)

// eventCopier gives one event objects of its own: whatever it shares with
// another time, or needs and would not find, is copied under a unique name.
type eventCopier struct {
	*Pass
	event     release.Events
	available func(*object) bool // it is there at the event without being one of its hooks
	copyable  func(*object) bool
	renamable func(*object) bool // nil allows every kind that can be

	names  map[release.Key]string
	own    []*object        // the event's objects
	taken  map[*object]bool // the originals of own
	copied []*object        // the originals that the event did not declare
}

func (c *eventCopier) suffix() string { return "-" + c.event.String() }

// run starts from the event's own hooks.
func (c *eventCopier) run(roots []*object) {
	c.names, c.taken = map[release.Key]string{}, map[*object]bool{}
	reached, accounts := c.reach(roots)
	for _, o := range reached {
		if o.Events.Has(c.event) || !c.available(o) {
			c.take(o, accounts)
		}
	}
	// What stays cannot follow a new name, so it is copied too.
	for more := true; more; {
		more = false
		for _, o := range reached {
			if !c.taken[o] && c.refersToRenamed(o) {
				more = c.take(o, accounts) || more
			}
		}
	}
	for _, o := range c.own {
		c.Follow(o, c.names)
	}
}

// reach returns the roots and all that they need, and the accounts that their pods run as.
func (c *eventCopier) reach(roots []*object) ([]*object, map[release.Key]bool) {
	reached, seen := slices.Clone(roots), map[*object]bool{}
	for _, root := range roots {
		seen[root] = true
	}
	accounts := map[release.Key]bool{}
	walker := c.Walker(c.event)
	for _, root := range roots {
		if account, hasPods := root.Account(); hasPods {
			accounts[account] = true
		}
	}
	for _, root := range roots {
		walker.From(root, func(need release.Need) bool {
			o := need.Object
			if o.IsBinding() && !c.countsAsBinding(o, accounts) || need.Optional && !c.helmHasIt(o) && !o.Tracked {
				return false
			}
			if !seen[o] {
				seen[o], reached = true, append(reached, o)
			}
			return true
		})
	}
	return reached, accounts
}

// helmHasIt reports whether o would exist at the event under Helm.
func (c *eventCopier) helmHasIt(o *object) bool {
	switch {
	case o.Events.Has(c.event):
		return true
	case o.IsOrdinary():
		return c.event != release.PostDelete || o.Keep
	}
	return o.IsLeftInPlace() && (o.Events.Has(release.Sync) || c.event == release.PostDelete)
}

// countsAsBinding keeps a Job from gaining rights that were not meant for it.
// A binding that Helm would have removed by now counts only if it names the
// Job's account outright, and is ordinary or shares that account's fate.
func (c *eventCopier) countsAsBinding(binding *object, accounts map[release.Key]bool) bool {
	// An earlier run has settled these.
	standsFor := binding.Annotation(release.AnnotationStandsFor)
	if !binding.Events.Has(c.event) && c.HasCopy(binding, c.suffix()) || standsFor != "" && standsFor != c.event.String() {
		return false
	}
	return c.helmHasIt(binding) || slices.ContainsFunc(binding.Accounts(), func(key release.Key) bool {
		if !accounts[key] || key.Name == release.DefaultAccount {
			return false
		}
		account := c.Resolve(key, c.event)
		return binding.IsOrdinary() || account != nil && !c.helmHasIt(account) && account.Events.Has(binding.Events)
	})
}

func (c *eventCopier) refersToRenamed(o *object) bool {
	return slices.ContainsFunc(o.Refs(), func(ref release.Ref) bool {
		_, renamed := c.names[ref.Target]
		return renamed && (ref.Relation == release.Requires || ref.Relation == release.Grants || ref.Relation == release.PermitsUse)
	})
}

// take makes o, or a copy of it, one of the event's own objects, and reports whether it could.
func (c *eventCopier) take(o *object, accounts map[release.Key]bool) bool {
	declared, old := o.Events.Has(c.event), o.Key
	own := o
	switch {
	case slices.Contains(o.Steering.Disable, c.rule.ID), declared && o.Steering.LeaveAlone:
		return false
	case !o.Tracked && o.Events == c.event:
		if len(c.Named(o.Key)) > 1 && !o.HasFixedName() && (c.renamable == nil || c.renamable(o)) {
			c.Rename(o, c.FreeName(o.Key, c.suffix()))
		}
	case !c.copyable(o):
		return false
	default:
		own = c.Copy(o, c.suffix(), c.event)
		o.Events &^= c.event
		if !o.IsRunnable() {
			own.Policies |= release.BeforeCreation | release.Succeeded
		}
		if o.IsBinding() && (!declared || slices.ContainsFunc(o.Accounts(), func(key release.Key) bool { return accounts[key] })) {
			c.LimitSubjects(own, accounts)
		}
		if !declared {
			c.copied = append(c.copied, o)
		}
	}
	if _, named := c.names[old]; !named && own.Name != old.Name {
		c.names[old] = own.Name
	}
	c.taken[o], c.own = true, append(c.own, own)
	return true
}

// canCopy reports whether a copy of o can serve an event in its place.
func canCopy(o *object, event release.Events) bool {
	switch {
	case o.HasFixedName():
		return false
	case o.Events.Has(event):
		return !o.IsContainer() || !o.IsLeftInPlace()
	}
	return o.IsRBAC() || o.IsConfig() || o.IsPriorityClass() || o.Kind == "PodSecurityPolicy" || o.Kind == "WorkflowTemplate"
}

// reportCopies says what the event got beyond what the chart declared for it.
func (c *eventCopier) reportCopies() {
	if i := slices.IndexFunc(c.own, func(o *object) bool { return o.IsRunnable() }); i >= 0 && len(c.copied) > 0 {
		c.report(Finding{
			Object: c.own[i], Related: c.copied,
			Message: "At " + c.event.String() + " it gets copies, with the suffix " + c.suffix() + ", of the objects and rights that it needs.",
		})
	}
}
