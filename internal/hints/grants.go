package hints

import (
	"slices"
	"strings"

	"github.com/rehook/rehook/internal/release"
)

// grant is a rule that lets an account update or patch.
type grant struct{ release.Permission }

// grants tells what the release's accounts may change.
type grants struct {
	of func(account release.Key) *accountGrants
}

type accountGrants struct {
	all         []grant
	byNamespace map[string][]grant
	// names are those to which some of the grants are limited.
	names []string
}

func newGrants(r *release.Release) grants {
	permissions := release.Memo(r.Permissions)
	return grants{release.Memo(func(account release.Key) *accountGrants {
		g := &accountGrants{byNamespace: map[string][]grant{}}
		for _, binding := range r.Bindings(account) {
			var rules []release.Permission
			if role := r.Resolve(binding.Role(), binding.Events); role != nil {
				rules = permissions(role)
			} else if slices.Contains([]string{"cluster-admin", "admin", "edit"}, binding.Role().Name) {
				every := []string{"*"}
				rules = []release.Permission{{Groups: every, Resources: every, Verbs: every}}
			}
			for _, rule := range rules {
				if rule.Allows("update", "patch") {
					g.all, g.names = append(g.all, grant{rule}), append(g.names, rule.Names...)
					g.byNamespace[binding.Namespace] = append(g.byNamespace[binding.Namespace], grant{rule})
				}
			}
		}
		return g
	})}
}

// mayChange reports whether the account may change the object, or with a subresource that part of it.
func (g grants) mayChange(account release.Key, o *object, subresource string) bool {
	covers := func(grant grant) bool { return grant.covers(o, subresource) }
	in := g.of(account).byNamespace
	return slices.ContainsFunc(in[""], covers) || slices.ContainsFunc(in[o.Namespace], covers)
}

func (g grant) covers(o *object, subresource string) bool {
	// A plural may change its kind's last letter, and adds at most three.
	stem := strings.ToLower(o.Kind[:len(o.Kind)-1])
	return (len(g.Names) == 0 || slices.Contains(g.Names, o.Name)) &&
		(slices.Contains(g.Groups, o.Group) || slices.Contains(g.Groups, "*")) &&
		slices.ContainsFunc(g.Resources, func(resource string) bool {
			plural, part, _ := strings.Cut(resource, "/")
			isKind := strings.HasPrefix(plural, stem) && len(plural) <= len(stem)+len("ses")
			isPart := part == subresource || part == "scale" && subresource == ""
			return resource == "*" || (isKind || plural == "*") && isPart
		})
}
