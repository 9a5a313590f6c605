package release

import (
	"cmp"
	"slices"
	"strings"

	"github.com/rehook/rehook/internal/yaml"
)

const (
	kindGroup     = "Group"
	accountPrefix = "system:serviceaccount:"
	allAccounts   = "system:serviceaccounts"
)

// namedResources maps the resources whose names matter in resourceNames to their group and kind.
var namedResources = map[string][2]string{
	"secrets": {"", "Secret"}, "configmaps": {"", "ConfigMap"}, "serviceaccounts": {"", "ServiceAccount"},
	"persistentvolumeclaims": {"", "PersistentVolumeClaim"}, "services": {"", "Service"}, "pods": {"", "Pod"},
	"jobs": {"batch", "Job"}, "cronjobs": {"batch", "CronJob"},
	"deployments": {"apps", "Deployment"}, "statefulsets": {"apps", "StatefulSet"}, "daemonsets": {"apps", "DaemonSet"},
	"roles": {GroupRBAC, "Role"}, "rolebindings": {GroupRBAC, "RoleBinding"},
	"clusterroles": {GroupRBAC, "ClusterRole"}, "clusterrolebindings": {GroupRBAC, "ClusterRoleBinding"},
	"podsecuritypolicies":             {"policy", "PodSecurityPolicy"},
	"securitycontextconstraints":      {"security.openshift.io", "SecurityContextConstraints"},
	"mutatingwebhookconfigurations":   {"admissionregistration.k8s.io", "MutatingWebhookConfiguration"},
	"validatingwebhookconfigurations": {"admissionregistration.k8s.io", "ValidatingWebhookConfiguration"},
}

func (in *refReader) role(o *Object) {
	for _, rule := range yaml.Items(o.Get("rules")) {
		relation := Permits
		if slices.Contains(yaml.Texts(rule, "verbs"), "use") {
			relation = PermitsUse
		}
		names := yaml.Get(rule, "resourceNames")
		for _, resource := range yaml.Texts(rule, "resources") {
			resource, _, _ = strings.Cut(resource, "/")
			if target, known := namedResources[resource]; known {
				for _, name := range yaml.Texts(names) {
					in.refs = append(in.refs, Ref{
						Target: in.key(target[0], target[1], name), Relation: relation, list: names,
					})
				}
			}
		}
	}
}

func (in *refReader) binding(o *Object) {
	in.add(Requires, GroupRBAC, yaml.Text(o.Get("roleRef", "kind")), o.Get("roleRef", "name"))
	for _, subject := range yaml.Items(o.Get("subjects")) {
		if ref, ok := subjectRef(subject, in.namespace); ok {
			in.refs = append(in.refs, ref)
		}
	}
}

func subjectRef(subject *yaml.Node, namespace string) (Ref, bool) {
	name := yaml.Text(subject, "name")
	ref := Ref{Relation: Grants, name: yaml.Get(subject, "name")}
	switch yaml.Text(subject, "kind") {
	case "ServiceAccount":
		ref.Target = Key{
			Kind: "ServiceAccount", Namespace: cmp.Or(yaml.Text(subject, "namespace"), namespace), Name: name,
		}
	case kindGroup:
		ref.Target = Key{Kind: kindGroup, Name: name}
	case "User":
		rest, isAccount := strings.CutPrefix(name, accountPrefix)
		if namespace, account, ok := strings.Cut(rest, ":"); isAccount && ok {
			ref.Target, ref.prefix = Key{
				Kind: "ServiceAccount", Namespace: namespace, Name: account,
			}, accountPrefix+namespace+":"
		}
	}
	return ref, ref.Target.Name != ""
}

// subjectsFor lists the subjects that stand for an account: itself, then its groups.
func subjectsFor(account Key) []Key {
	return []Key{
		account, {Kind: kindGroup, Name: allAccounts + ":" + account.Namespace},
		{Kind: kindGroup, Name: allAccounts}, {Kind: kindGroup, Name: "system:authenticated"},
	}
}

// Bindings returns the bindings that give an account rights, by name or through a group.
func (r *Release) Bindings(account Key) []*Object {
	var bindings []*Object
	subjects := subjectsFor(account)
	for i, subject := range subjects {
		for _, binding := range r.grantsTo(subject) {
			if !slices.ContainsFunc(subjects[:i], func(earlier Key) bool { return binding.targets[earlier] }) {
				bindings = append(bindings, binding)
			}
		}
	}
	return bindings
}

// HasBindings is Bindings without the list.
func (r *Release) HasBindings(account Key) bool {
	return slices.ContainsFunc(subjectsFor(account), func(subject Key) bool {
		return slices.ContainsFunc(r.grants[subject], func(o *Object) bool { return o.stillRefersTo(subject) })
	})
}

func (r *Release) grantsTo(subject Key) []*Object { return stillReferring(r.grants[subject], subject) }

// Accounts returns the accounts that a binding names.
func (o *Object) Accounts() []Key {
	var accounts []Key
	for _, ref := range o.refs {
		if ref.Relation == Grants && ref.Target.IsAccount() {
			accounts = append(accounts, ref.Target)
		}
	}
	return accounts
}

// Role returns the role that a binding grants.
func (o *Object) Role() Key {
	if o.IsBinding() && len(o.refs) > 0 && o.refs[0].Relation == Requires {
		return o.refs[0].Target
	}
	return Key{}
}

// LimitSubjects leaves a binding with those of the accounts to which it gave
// rights, and with no other subject.
func (r *Release) LimitSubjects(binding *Object, accounts map[Key]bool) {
	subjects := yaml.Get(binding.Edit(), "subjects")
	if !yaml.IsList(subjects) {
		return
	}
	var kept, added []*yaml.Node
	named := map[Key]bool{}
	for _, account := range binding.Accounts() {
		named[account] = true
	}
	for _, subject := range subjects.Content {
		ref, ok := subjectRef(subject, cmp.Or(binding.Namespace, r.Namespace))
		keep := ok && accounts[ref.Target]
		if ok && ref.Target.Kind == kindGroup {
			for _, account := range SortedKeys(accounts) {
				switch {
				case named[account] || !slices.Contains(subjectsFor(account), ref.Target):
				case account.Namespace == "":
					keep = true // nothing tells which namespace to write
				default:
					named[account] = true
					added = append(added, AccountSubject(account))
				}
			}
		}
		if keep {
			kept = append(kept, subject)
		}
	}
	subjects.Content = slices.Concat(kept, added)
	r.Refresh(binding)
}

// AddSubject gives a second account what a binding gives the first.
func (r *Release) AddSubject(binding *Object, like Key, name string) {
	subjects := yaml.Get(binding.Edit(), "subjects")
	for _, subject := range yaml.Items(subjects) {
		if ref, ok := subjectRef(subject, cmp.Or(binding.Namespace, r.Namespace)); ok && ref.Target == like {
			added := yaml.Detach(subject)
			yaml.SetText(yaml.Get(added, "name"), ref.prefix+name)
			yaml.Append(subjects, added)
			break
		}
	}
	r.Refresh(binding)
}

// AccountSubject writes an account as a binding's subject.
func AccountSubject(account Key) *yaml.Node {
	subject := yaml.Map("kind", "ServiceAccount", "name", account.Name)
	if account.Namespace != "" {
		yaml.Set(subject, "namespace", yaml.String(account.Namespace))
	}
	return subject
}

// Permission is one rule of a role.
type Permission struct{ Groups, Resources, Verbs, Names []string }

// Permissions returns a role's rules, with those that it aggregates from the release.
func (r *Release) Permissions(role *Object) []Permission {
	var permissions []Permission
	for _, part := range append(r.Aggregated(role), role) {
		for _, rule := range yaml.Items(part.Get("rules")) {
			permissions = append(permissions, Permission{
				Groups: yaml.Texts(rule, "apiGroups"), Resources: yaml.Texts(rule, "resources"),
				Verbs: yaml.Texts(rule, "verbs"), Names: yaml.Texts(rule, "resourceNames"),
			})
		}
	}
	return permissions
}

// HasWildcard reports whether the rule has * for a group, resource or verb.
func (p Permission) HasWildcard() bool {
	return slices.ContainsFunc(slices.Concat(p.Groups, p.Resources, p.Verbs), func(s string) bool {
		return strings.Contains(s, "*")
	})
}

// Escalates reports whether the rule lets an account give itself any rights, or act as anyone.
func (p Permission) Escalates() bool {
	return len(p.Names) == 0 && p.Allows("escalate", "bind", "impersonate")
}

// Allows reports whether the rule has one of the verbs.
func (p Permission) Allows(verbs ...string) bool {
	return slices.ContainsFunc(p.Verbs, func(verb string) bool { return verb == "*" || slices.Contains(verbs, verb) })
}

// SortedKeys returns a set's keys in a stable order.
func SortedKeys(set map[Key]bool) []Key {
	keys := make([]Key, 0, len(set))
	for key := range set {
		keys = append(keys, key)
	}
	slices.SortFunc(keys, func(a, b Key) int {
		return cmp.Or(cmp.Compare(a.Group, b.Group), cmp.Compare(a.Kind, b.Kind), cmp.Compare(a.Namespace, b.Namespace),
			cmp.Compare(a.Name, b.Name))
	})
	return keys
}
