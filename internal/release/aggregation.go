package release

import (
	"slices"
	"strings"

	"github.com/rehook/rehook/internal/yaml"
)

func (o *Object) aggregationSelectors() []*yaml.Node {
	if !o.Is(GroupRBAC, "ClusterRole") {
		return nil
	}
	return yaml.Items(o.Get("aggregationRule", "clusterRoleSelectors"))
}

// Aggregated returns the release's ClusterRoles from which a role takes its rules.
func (r *Release) Aggregated(role *Object) []*Object {
	selectors := role.aggregationSelectors()
	if len(selectors) == 0 {
		return nil
	}
	return r.Select(func(o *Object) bool {
		return o != role && o.Is(GroupRBAC, "ClusterRole") &&
			slices.ContainsFunc(selectors, func(selector *yaml.Node) bool {
				return Selects(selector, o.Get("metadata", "labels"))
			})
	})
}

// AggregatedInto returns a role into which a ClusterRole's labels feed its rules, by Kubernetes' convention.
func (o *Object) AggregatedInto() string {
	for key, value := range yaml.Fields(o.Get("metadata", "labels")) {
		if _, role, found := strings.Cut(key, "aggregate-to-"); found && o.Is(GroupRBAC, "ClusterRole") &&
			yaml.Text(value) != "false" {
			return role
		}
	}
	return ""
}

// Selects reports whether a label selector matches a map of labels.
func Selects(selector, labels *yaml.Node) bool {
	for key, value := range yaml.Fields(selector, "matchLabels") {
		if label := yaml.Get(labels, key); label == nil || yaml.Text(label) != yaml.Text(value) {
			return false
		}
	}
	for _, expression := range yaml.Items(selector, "matchExpressions") {
		label := yaml.Get(labels, yaml.Text(expression, "key"))
		listed := label != nil && slices.Contains(yaml.Texts(expression, "values"), yaml.Text(label))
		if !map[string]bool{"In": listed, "NotIn": !listed, "Exists": label != nil,
			"DoesNotExist": label == nil}[yaml.Text(expression, "operator")] {
			return false
		}
	}
	return true
}

// standAlone cuts a copied ClusterRole out of aggregation: it feeds no other
// role, and spells out the rules that it took from roles that may be gone.
func (r *Release) standAlone(role *Object) {
	if parts := r.Aggregated(role); len(parts) > 0 {
		rules := yaml.List()
		for _, part := range parts {
			for _, rule := range yaml.Items(part.Get("rules")) {
				yaml.Append(rules, yaml.Detach(rule))
			}
		}
		yaml.Delete(role.Edit(), "aggregationRule")
		yaml.Set(role.Edit(), "rules", rules)
	}
	var feeding []string
	for key := range yaml.Fields(role.Get("metadata", "labels")) {
		if strings.Contains(key, "aggregate-to") || r.aggregationLabels[key] {
			feeding = append(feeding, key)
		}
	}
	for _, key := range feeding {
		yaml.Delete(yaml.Get(role.EditMetadata(), "labels"), key)
	}
}

func (r *Release) noteAggregationLabels(role *Object) {
	for _, selector := range role.aggregationSelectors() {
		for key := range yaml.Fields(selector, "matchLabels") {
			r.aggregationLabels[key] = true
		}
		for _, expression := range yaml.Items(selector, "matchExpressions") {
			r.aggregationLabels[yaml.Text(expression, "key")] = true
		}
	}
}
