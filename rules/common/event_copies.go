package common

import (
	"slices"

	"github.com/rehook/rehook/internal/pass"
	"github.com/rehook/rehook/internal/release"
)

// EventCopier gives one event objects of its own: whatever it shares with
// another time, or needs and would not find, is copied under a unique name.
type EventCopier struct {
	*pass.Pass
	Event     release.Events
	Available func(*object) bool // it is there at the event without being one of its hooks
	Copyable  func(*object) bool
	Renamable func(*object) bool // nil allows every kind that can be

	names  map[release.Key]string
	Own    []*object        // the event's objects
	taken  map[*object]bool // the originals of own
	copied []*object        // the originals that the event did not declare
}

func (c *EventCopier) suffix() string { return "-" + c.Event.String() }

// Run starts from the event's own hooks.
func (c *EventCopier) Run(roots []*object) {
	c.names, c.taken = map[release.Key]string{}, map[*object]bool{}
	reached, accounts := c.reach(roots)
	for _, o := range reached {
		if o.Events.Has(c.Event) || !c.Available(o) {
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
	for _, o := range c.Own {
		c.Follow(o, c.names)
	}
}

// reach returns the roots and all that they need, and the accounts that their pods run as.
func (c *EventCopier) reach(roots []*object) ([]*object, map[release.Key]bool) {
	reached, seen := slices.Clone(roots), map[*object]bool{}
	for _, root := range roots {
		seen[root] = true
	}
	accounts := map[release.Key]bool{}
	walker := c.Walker(c.Event)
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
func (c *EventCopier) helmHasIt(o *object) bool {
	switch {
	case o.Events.Has(c.Event):
		return true
	case o.IsOrdinary():
		return c.Event != release.PostDelete || o.Keep
	}
	return o.IsLeftInPlace() && (o.Events.Has(release.Sync) || c.Event == release.PostDelete)
}

// countsAsBinding keeps a Job from gaining rights that were not meant for it.
// A binding that Helm would have removed by now counts only if it names the
// Job's account outright, and is ordinary or is deleted together with that account.
func (c *EventCopier) countsAsBinding(binding *object, accounts map[release.Key]bool) bool {
	// An earlier run has settled these.
	standsFor := binding.Annotation(release.AnnotationForEvent)
	if !binding.Events.Has(c.Event) && c.HasCopy(binding, c.suffix()) ||
		standsFor != "" && standsFor != c.Event.String() {
		return false
	}
	return c.helmHasIt(binding) || slices.ContainsFunc(binding.Accounts(), func(key release.Key) bool {
		if !accounts[key] || key.Name == release.DefaultAccount {
			return false
		}
		account := c.Resolve(key, c.Event)
		return binding.IsOrdinary() || account != nil && !c.helmHasIt(account) && account.Events.Has(binding.Events)
	})
}

func (c *EventCopier) refersToRenamed(o *object) bool {
	return slices.ContainsFunc(o.Refs(), func(ref release.Ref) bool {
		_, renamed := c.names[ref.Target]
		return renamed &&
			(ref.Relation == release.Requires || ref.Relation == release.Grants || ref.Relation == release.PermitsUse)
	})
}

// take makes o, or a copy of it, one of the event's own objects, and reports whether it could.
func (c *EventCopier) take(o *object, accounts map[release.Key]bool) bool {
	declared, old := o.Events.Has(c.Event), o.Key
	own := o
	switch {
	case slices.Contains(o.Overrides.Disable, c.Rule()), declared && o.Overrides.LeaveAlone:
		return false
	case !o.Tracked && o.Events == c.Event:
		if len(c.Named(o.Key)) > 1 && !o.HasFixedName() && (c.Renamable == nil || c.Renamable(o)) {
			c.Rename(o, c.SuffixedName(o, c.suffix()))
		}
	case !c.Copyable(o):
		return false
	default:
		own = c.Copy(o, c.suffix(), c.Event)
		o.Events &^= c.Event
		if declared && o.HoldsData() && !o.IsConfig() && o.IsLeftInPlace() {
			own.Keep = true // such as the last backup
		} else if !o.IsRunnable() {
			own.Policies |= release.BeforeCreation | release.Succeeded
		}
		if o.IsBinding() &&
			(!declared || slices.ContainsFunc(o.Accounts(), func(key release.Key) bool { return accounts[key] })) {
			c.LimitSubjects(own, accounts)
		}
		if !declared {
			c.copied = append(c.copied, o)
		}
	}
	if _, named := c.names[old]; !named && own.Name != old.Name {
		c.names[old] = own.Name
	}
	c.taken[o], c.Own = true, append(c.Own, own)
	return true
}

// CanCopy reports whether a copy of o can serve an event in its place.
func CanCopy(o *object, event release.Events) bool {
	switch {
	case o.HasFixedName():
		return false
	case o.Events.Has(event):
		return !o.DeletionCascades() || !o.IsLeftInPlace()
	}
	return o.IsRBAC() || o.IsConfig() || o.IsPriorityClass() || o.Kind == "PodSecurityPolicy" ||
		o.Kind == "WorkflowTemplate"
}

// ReportCopies says what the event got beyond what the chart declared for it.
func (c *EventCopier) ReportCopies() {
	if i := slices.IndexFunc(c.Own, func(o *object) bool { return o.IsRunnable() }); i >= 0 && len(c.copied) > 0 {
		c.Note(c.Own[i], "At "+c.Event.String()+" it gets copies, with the suffix "+c.suffix()+
			", of the objects and rights that it needs.", c.copied...)
	}
}
