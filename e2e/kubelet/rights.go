package kubelet

import (
	"cmp"
	"context"
	"slices"
	"strings"

	rbacv1 "k8s.io/api/rbac/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"
)

// Right is one thing that an account may do. An empty Namespace or Name means any.
type Right struct {
	Namespace string `json:"namespace,omitempty"`
	Verb      string `json:"verb"`
	Group     string `json:"group,omitempty"`
	Resource  string `json:"resource"`
	Name      string `json:"name,omitempty"`
}

// Covers reports whether an account with this right has the other too.
func (r Right) Covers(other Right) bool {
	return (r.Namespace == "" || r.Namespace == other.Namespace) &&
		(r.Verb == "*" || r.Verb == other.Verb) &&
		(r.Group == "*" || r.Group == other.Group) &&
		(r.Resource == "*" || r.Resource == other.Resource) &&
		(r.Name == "" || r.Name == other.Name)
}

func (r Right) String() string {
	resource := strings.TrimSuffix(r.Resource+"."+r.Group, ".")
	return r.Verb + " " + strings.TrimSuffix(resource+"/"+r.Name, "/") + " in " + cmp.Or(r.Namespace, "the cluster")
}

func (w *podWorker) accountUID(ctx context.Context) (uid types.UID) {
	persist(ctx, func() error {
		account, err := w.cluster.Client.CoreV1().ServiceAccounts(w.pod.Namespace).Get(ctx,
			w.pod.Spec.ServiceAccountName, metav1.GetOptions{})
		if err == nil {
			uid = account.UID
		}
		return err
	})
	return uid
}

// rights returns what is bound to the pod's account, which had the given UID when the pod started.
func (w *podWorker) rights(ctx context.Context, account types.UID) (rights []Right) {
	// A token is void once its account is deleted, even if one of the same name follows.
	if account == "" || w.accountUID(ctx) != account {
		return nil
	}
	persist(ctx, func() (err error) {
		rights, err = w.boundRights(ctx)
		return err
	})
	slices.SortFunc(rights, func(a, b Right) int { return strings.Compare(a.String(), b.String()) })
	return slices.Compact(rights)
}

// boundRights reads past the caches: a binding deleted a moment ago must not count.
func (w *podWorker) boundRights(ctx context.Context) ([]Right, error) {
	rbac := w.cluster.Client.RbacV1()
	clusterWide, err := rbac.ClusterRoleBindings().List(ctx, metav1.ListOptions{})
	if err != nil {
		return nil, err
	}
	bindings, err := rbac.RoleBindings("").List(ctx, metav1.ListOptions{})
	if err != nil {
		return nil, err
	}
	for _, binding := range clusterWide.Items {
		bindings.Items = append(bindings.Items, rbacv1.RoleBinding{
			Subjects: binding.Subjects, RoleRef: binding.RoleRef,
		})
	}
	var rights []Right
	for _, binding := range bindings.Items {
		if !slices.ContainsFunc(binding.Subjects, func(s rbacv1.Subject) bool {
			return w.isSubject(s, binding.Namespace)
		}) {
			continue
		}
		rules, err := w.rules(ctx, binding)
		if err != nil && !apierrors.IsNotFound(err) {
			return nil, err
		}
		for _, rule := range rules {
			rights = append(rights, expand(rule, binding.Namespace)...)
		}
	}
	return rights, nil
}

// isSubject passes over the groups that hold every account, which other releases in the cluster may bind.
func (w *podWorker) isSubject(subject rbacv1.Subject, bindingNamespace string) bool {
	namespace, name := w.pod.Namespace, w.pod.Spec.ServiceAccountName
	switch subject.Kind {
	case rbacv1.ServiceAccountKind:
		return subject.Name == name && cmp.Or(subject.Namespace, bindingNamespace) == namespace
	case rbacv1.UserKind:
		return subject.Name == "system:serviceaccount:"+namespace+":"+name
	}
	return subject.Name == "system:serviceaccounts:"+namespace
}

func (w *podWorker) rules(ctx context.Context, binding rbacv1.RoleBinding) ([]rbacv1.PolicyRule, error) {
	rbac := w.cluster.Client.RbacV1()
	if binding.RoleRef.Kind == "Role" {
		role, err := rbac.Roles(binding.Namespace).Get(ctx, binding.RoleRef.Name, metav1.GetOptions{})
		if err != nil {
			return nil, err
		}
		return role.Rules, nil
	}
	role, err := rbac.ClusterRoles().Get(ctx, binding.RoleRef.Name, metav1.GetOptions{})
	if err != nil {
		return nil, err
	}
	// view, edit and admin grow with every release in the cluster, so each counts as one right.
	if role.AggregationRule != nil && role.Labels["kubernetes.io/bootstrapping"] != "" {
		return []rbacv1.PolicyRule{
			{Verbs: []string{role.Name}, APIGroups: []string{"*"}, Resources: []string{"*"}},
		}, nil
	}
	return role.Rules, nil
}

func expand(rule rbacv1.PolicyRule, namespace string) []Right {
	names := rule.ResourceNames
	if len(names) == 0 {
		names = []string{""}
	}
	var rights []Right
	for _, verb := range rule.Verbs {
		for _, url := range rule.NonResourceURLs {
			rights = append(rights, Right{Namespace: namespace, Verb: verb, Resource: url})
		}
		for _, group := range rule.APIGroups {
			for _, resource := range rule.Resources {
				for _, name := range names {
					rights = append(rights, Right{
						Namespace: namespace, Verb: verb, Group: group, Resource: resource, Name: name,
					})
				}
			}
		}
	}
	return rights
}
