package release

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"github.com/rehook/rehook/internal/yaml"
)

// Helm's annotations.
const (
	HelmHookAnnotation   = "helm.sh/hook"
	HelmWeightAnnotation = "helm.sh/hook-weight"
	HelmPolicyAnnotation = "helm.sh/hook-delete-policy"
	helmResourcePolicy   = "helm.sh/resource-policy"
)

// CRDInstall is Helm 2's event for CRDs.
const CRDInstall = "crd-install"

// HelmPolicies are Helm's words for the delete policies.
var HelmPolicies = PolicyNames{"before-hook-creation", "hook-succeeded", "hook-failed"}

// HelmHook is what Helm reads from an object's annotations.
type HelmHook struct {
	Declared bool   // it has the hook annotation
	Events   Events // empty if any event is unknown: Helm then skips the object
	Unknown  string // the annotation, if so
	Weight   int
	Policies Policies
}

// IsCRDInstall reports whether the hook has Helm 2's event for CRDs.
func (h HelmHook) IsCRDInstall() bool {
	return slices.Contains(SplitList(strings.ToLower(h.Unknown)), CRDInstall)
}

func readHelmHook(annotations *yaml.Node) HelmHook {
	list := yaml.Get(annotations, HelmHookAnnotation)
	if list == nil || yaml.Text(list) == CRDInstall && yaml.Get(annotations, AnnotationFormerHook) != nil {
		return HelmHook{}
	}
	hook := HelmHook{
		Declared: true, Weight: readWeight(yaml.Get(annotations, HelmWeightAnnotation)), Policies: BeforeCreation,
	}
	var err error
	if hook.Events, err = ParseEvents(strings.Split(yaml.Text(list), ",")); err != nil {
		hook.Unknown = yaml.Text(list)
	}
	if policies := yaml.Get(annotations, HelmPolicyAnnotation); policies != nil {
		hook.Policies = HelmPolicies.Parse(SplitList(strings.ToLower(yaml.Text(policies))))
	}
	return hook
}

// readWeight follows Helm, whose YAML reader turns an unquoted number into a
// string first: 010 is 8 and 2.0 is 2.
func readWeight(n *yaml.Node) int {
	text := yaml.Text(n)
	if yaml.IsScalar(n) {
		var integer int64
		var float float64
		switch {
		case n.ShortTag() == yaml.IntTag && n.Decode(&integer) == nil:
			text = strconv.FormatInt(integer, 10)
		case n.ShortTag() == yaml.FloatTag && n.Decode(&float) == nil:
			text = strconv.FormatFloat(float, 'g', -1, 32)
		}
	}
	weight, err := strconv.Atoi(text)
	if err != nil {
		return 0
	}
	return weight
}

// RemoveHelmHook removes Helm's hook annotations. o.Helm() still tells what they said.
func (o *Object) RemoveHelmHook() {
	for _, key := range []string{HelmHookAnnotation, HelmWeightAnnotation, HelmPolicyAnnotation,
		"helm.sh/hook-output-log-policy", "helm.sh/hook-delete-timeout"} {
		o.RemoveAnnotation(key)
	}
}

// WrittenHelmHook reads Helm's annotations as they stand now.
func (o *Object) WrittenHelmHook() HelmHook { return readHelmHook(o.annotations()) }

// ResourcePolicy returns Helm's resource policy as the chart wrote it.
func (o *Object) ResourcePolicy() string { return o.Annotation(helmResourcePolicy) }

// HasResourcePolicy reports whether Helm's uninstall leaves an ordinary object.
// It does so for any policy, even an empty one.
func (o *Object) HasResourcePolicy() bool { return o.HasAnnotation(helmResourcePolicy) }

// HasKeepPolicy reports whether the chart asks to keep the object, also when an upgrade drops it.
func (o *Object) HasKeepPolicy() bool {
	return strings.EqualFold(strings.TrimSpace(o.ResourcePolicy()), "keep")
}

// installOrder is the order in which Helm creates kinds. Others follow by name.
var installOrder = []string{
	"PriorityClass", "Namespace", "NetworkPolicy", "ResourceQuota", "LimitRange", "PodSecurityPolicy",
	"PodDisruptionBudget", "ServiceAccount", "Secret", "SecretList", "ConfigMap", "StorageClass", "PersistentVolume",
	"PersistentVolumeClaim", "CustomResourceDefinition", "ClusterRole", "ClusterRoleList", "ClusterRoleBinding",
	"ClusterRoleBindingList", "Role", "RoleList", "RoleBinding", "RoleBindingList", "Service", "DaemonSet", "Pod",
	"ReplicationController", "ReplicaSet", "Deployment", "HorizontalPodAutoscaler", "StatefulSet", "Job", "CronJob",
	"IngressClass", "Ingress", "APIService",
}

// CompareKinds orders kinds as Helm creates them.
func CompareKinds(a, b string) int {
	return cmp.Or(cmp.Compare(KindRank(a), KindRank(b)), cmp.Compare(a, b))
}

// KindRank returns a kind's place in that order. Those that Helm does not know share the last.
func KindRank(kind string) int {
	if rank := slices.Index(installOrder, kind); rank >= 0 {
		return rank
	}
	return len(installOrder)
}

// InHelmOrder sorts hooks as Helm runs them: by weight, name and kind. It goes
// by the chart's names, so a copy stands where its original did.
func InHelmOrder(hooks []*Object) []*Object {
	slices.SortStableFunc(hooks, func(a, b *Object) int {
		if c := cmp.Or(cmp.Compare(a.Hook.Weight, b.Hook.Weight), cmp.Compare(a.origin.Name, b.origin.Name)); c != 0 {
			return c
		}
		return cmp.Or(CompareKinds(a.Kind, b.Kind), cmp.Compare(a.position, b.position))
	})
	return hooks
}

// Timeline returns the hooks that Helm creates for any of the events, in its order.
func (r *Release) Timeline(events Events) []*Object {
	return InHelmOrder(r.Select(func(o *Object) bool { return o.Hook.Events.Has(events) }))
}

// HooksAt returns the objects that the engine creates as hooks of any of the events.
func (r *Release) HooksAt(events Events) []*Object {
	return r.Select(func(o *Object) bool { return o.RunsAt(events) })
}

// RunnablesAt returns the Jobs, Pods and Workflows of the events, in Helm's order.
func (r *Release) RunnablesAt(events Events) []*Object {
	return InHelmOrder(r.Select(func(o *Object) bool { return o.RunsAt(events) && o.IsRunnable() }))
}
