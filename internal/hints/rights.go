package hints

import (
	"slices"

	"github.com/rehook/rehook/internal/release"
)

// Grant is rights that an account can use once the hooks have run, and could not under Helm.
type Grant struct {
	// Object is the binding, or a ClusterRole that is aggregated into roles outside the release.
	Object *object
	// Cause is what Helm removes and the engine keeps: the binding, its role, a role aggregated into that, or an
	// account.
	Cause *object
	// Risk says why the rights are too broad to grant unasked, or is empty.
	Risk string
}

// grantFinder reads each role once, however many bindings it has.
type grantFinder struct {
	*release.Release
	stays      func(*object) bool
	newPartOf  func(role *object) *object
	riskOfRole func(role *object) string
}

func (f *grantFinder) isNew(o *object) bool { return f.stays(o) && isShortLived(f.Release, o) }

// NewGrants compares what each account can do afterwards. stays reports whether the engine keeps an object.
func NewGrants(r *release.Release, stays func(*object) bool) []Grant {
	f := &grantFinder{Release: r, stays: stays}
	f.riskOfRole = release.Memo(func(role *object) string { return riskOf(r.Permissions(role)) })
	f.newPartOf = release.Memo(func(role *object) *object {
		parts := r.Aggregated(role)
		if i := slices.IndexFunc(parts, f.isNew); i >= 0 {
			return parts[i]
		}
		return nil
	})
	var grants []Grant
	for _, o := range r.Select(func(o *object) bool { return o.IsRBAC() && stays(o) }) {
		if o.IsBinding() {
			if grant, found := f.through(o); found {
				grants = append(grants, grant)
			}
		} else if into := o.AggregatedInto(); into != "" && f.isNew(o) {
			grants = append(grants, Grant{o, o, "go to everyone who has the role " + into})
		}
	}
	return grants
}

func (f *grantFinder) through(binding *object) (Grant, bool) {
	role := f.Resolve(binding.Role(), binding.Events)
	if role != nil && !f.stays(role) {
		return Grant{}, false
	}
	causes := []*object{binding, role}
	for _, key := range binding.Accounts() {
		// A binding that Helm leaves behind grants nothing once its account is gone.
		causes = append(causes, f.Resolve(key, binding.Events))
	}
	for _, cause := range causes {
		if cause != nil && f.isNew(cause) {
			return Grant{binding, cause, f.risk(binding, role, !cause.IsAccount())}, true
		}
	}
	if role != nil {
		if part := f.newPartOf(role); part != nil {
			return Grant{binding, part, f.risk(binding, part, true)}, true
		}
	}
	return Grant{}, false
}

// isShortLived reports whether, under Helm, nothing of the object's name is there between two operations.
func isShortLived(r *release.Release, o *object) bool {
	goes := func(o *object) bool {
		hook := o.Helm()
		return !o.IsLeftInPlace() ||
			hook.Declared && (hook.Policies.Has(release.Succeeded) || !hook.Events.Has(release.Sync))
	}
	if o.Events.Only(release.Delete) && o.Tracked {
		return true // a copy too: its original is gone after deletion, and it is not
	}
	if o.CopyOf != nil {
		return goes(o.CopyOf)
	}
	original := o.Key
	original.Name = o.Origin().Name
	// A renamed account has the rights of the ordinary one whose name it had.
	return goes(o) &&
		(!o.IsAccount() || !slices.ContainsFunc(r.Named(original), func(twin *object) bool { return !goes(twin) }))
}

func (f *grantFinder) risk(binding, role *object, allSubjects bool) string {
	if binding.Role().Is(release.GroupRBAC, "ClusterRole") && binding.Role().Name == "cluster-admin" {
		return "are cluster-admin"
	}
	if allSubjects && slices.ContainsFunc(binding.Refs(), func(ref release.Ref) bool {
		return ref.Relation == release.Grants && (!ref.Target.IsAccount() || ref.Target.Name == release.DefaultAccount)
	}) {
		return "go to the default account or a whole group"
	}
	if role == nil {
		return ""
	}
	return f.riskOfRole(role)
}

func riskOf(permissions []release.Permission) string {
	switch {
	case slices.ContainsFunc(permissions, release.Permission.HasWildcard):
		return "hold wildcards"
	case slices.ContainsFunc(permissions, release.Permission.Escalates):
		return "let the account take on other rights"
	}
	return ""
}
