package rules

import (
	"slices"

	"github.com/rehook/rehook/internal/release"
)

// StandingRights stops BlockingDeleteHook from making broad rights permanent unasked.
var StandingRights = &Rule{
	ID:     "standing-rights",
	Action: "Refuses to make delete-time rights permanent if they are `cluster-admin`, hold wildcards or go to the `default` account.",
	Reason: "Under Helm they exist for seconds. For an old Argo CD they must stand for the application's life, and anyone who can run a pod in the namespace can use them.",
	Remedy: "Upgrade to Argo CD 3.4, or `drop` the delete hooks and use `rehook --event`. If the risk is fine: `--accept standing-rights`.",
	Run: func(p *Pass) error {
		for _, o := range p.plan.standing {
			if risk := p.riskOf(o); risk != "" {
				p.report(Finding{Severity: Error, Object: o, Message: "These rights would become permanent, and they " + risk + "."})
			}
		}
		return nil
	},
}

func (p *Pass) riskOf(o *object) string {
	role := o
	if o.IsBinding() {
		if o.Role().Is(release.GroupRBAC, "ClusterRole") && o.Role().Name == "cluster-admin" {
			return "are cluster-admin"
		}
		if slices.ContainsFunc(o.Refs(), func(ref release.Ref) bool {
			return ref.Relation == release.Grants && (!ref.Target.IsAccount() || ref.Target.Name == release.DefaultAccount)
		}) {
			return "go to the default account or a whole group"
		}
		role = p.Resolve(o.Role(), release.Delete)
	}
	if role != nil && role.IsRole() && slices.ContainsFunc(p.Permissions(role), release.Permission.HasWildcard) {
		return "hold wildcards"
	}
	return ""
}
