package argocd

import (
	"slices"
	"strings"

	"github.com/rehook/rehook/internal/release"
	"github.com/rehook/rehook/internal/yaml"
)

const rbacVersion = release.GroupRBAC + "/v1"

// verbsOf has the rights that a command of kubectl needs. list and watch work with resourceNames because
// kubectl selects by name.
var verbsOf = map[string][]string{
	"get": {"get"}, "wait": {"get", "list", "watch"}, "patch": {"get", "patch"}, "annotate": {"get", "patch"},
	"delete": {"delete"},
}

// HelperGrant is the rights on one object.
type HelperGrant struct {
	HelperTarget
	Verbs []string
}

// Grants returns the rights that the steps need, and no more.
func Grants(steps []HelperStep) []HelperGrant {
	var grants []HelperGrant
	index := map[HelperTarget]int{}
	for _, s := range steps {
		for _, target := range s.targets {
			if _, known := index[target]; !known {
				index[target], grants = len(grants), append(grants, HelperGrant{HelperTarget: target})
			}
			grant := &grants[index[target]]
			grant.Verbs = release.Union(grant.Verbs, verbsOf[s.verb])
			slices.Sort(grant.Verbs)
		}
	}
	return grants
}

// Account builds a helper's ServiceAccount.
func (o HelperOwner) Account(name string) *yaml.Node {
	return header("v1", "ServiceAccount", o.Namespace, name)
}

// HelperRole builds a role, of kind Role or ClusterRole, that names each object, and its binding to the account.
func HelperRole(kind, namespace, name string, grants []HelperGrant, account release.Key) (role, binding *yaml.Node) {
	rules, byAccess := yaml.List(), map[string]*yaml.Node{}
	for _, grant := range grants {
		access := grant.Resource + " " + strings.Join(grant.Verbs, " ")
		if byAccess[access] == nil {
			byAccess[access] = yaml.List()
			resource, group, _ := strings.Cut(grant.Resource, ".")
			rule := with(yaml.Map(), "apiGroups", yaml.Strings(group))
			yaml.Set(rule, "resources", yaml.Strings(resource))
			yaml.Set(rule, "resourceNames", byAccess[access])
			yaml.Append(rules, with(rule, "verbs", yaml.Strings(grant.Verbs...)))
		}
		yaml.Append(byAccess[access], yaml.String(grant.Name))
	}
	binding = header(rbacVersion, kind+"Binding", namespace, name)
	yaml.Set(binding, "roleRef", yaml.Map("apiGroup", release.GroupRBAC, "kind", kind, "name", name))
	yaml.Set(binding, "subjects", yaml.List(release.AccountSubject(account)))
	return with(header(rbacVersion, kind, namespace, name), "rules", rules), binding
}
