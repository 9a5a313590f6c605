package release

import (
	"slices"

	"github.com/rehook/rehook/internal/yaml"
)

// apiServerPorts are those on which distributions serve the API. A policy sees the endpoint's port, not the Service's.
var apiServerPorts = []int{443, 6443, 8443}

// BarredFromAPIServer returns the network policies that limit the egress of the object's
// pods, unless one of them may let the pods reach the API server.
func BarredFromAPIServer(o *Object, policies []*Object) []*Object {
	var limiting []*Object
	labels := yaml.Get(o.PodTemplate(), "metadata", "labels")
	for _, policy := range policies {
		spec := policy.Get("spec")
		selector, allows := yaml.Get(spec, "podSelector"), mayAllowAPIServer
		if policy.Kind == "CiliumNetworkPolicy" {
			selector, allows = yaml.Get(spec, "endpointSelector"), ciliumMayAllowAPIServer
		} else if policy.IsCustom() {
			continue
		}
		rules, types := yaml.Items(spec, "egress"), yaml.Texts(spec, "policyTypes")
		limitsEgress := slices.Contains(types, "Egress") || len(types) == 0 && len(rules) > 0
		if !limitsEgress || policy.Namespace != o.Namespace || !Selects(selector, labels) {
			continue
		}
		if slices.ContainsFunc(rules, allows) {
			return nil
		}
		limiting = append(limiting, policy)
	}
	return limiting
}

// mayAllowAPIServer counts any address block, since no manifest tells the API server's address.
func mayAllowAPIServer(rule *yaml.Node) bool {
	return emptyOrHas(yaml.Items(rule, "to"), func(peer *yaml.Node) bool { return yaml.Get(peer, "ipBlock") != nil }) &&
		emptyOrHas(yaml.Items(rule, "ports"), coversAPIServerPort)
}

func ciliumMayAllowAPIServer(rule *yaml.Node) bool {
	named := slices.ContainsFunc(yaml.Texts(rule, "toEntities"), func(entity string) bool {
		return slices.Contains([]string{"kube-apiserver", "all", "cluster", "world"}, entity)
	})
	onlyPorts := yaml.Get(rule, "toPorts") != nil && len(rule.Content) == 2
	return (named || onlyPorts || yaml.Get(rule, "toCIDR") != nil || yaml.Get(rule, "toCIDRSet") != nil ||
		yaml.Get(rule, "toServices") != nil) &&
		emptyOrHas(yaml.Items(rule, "toPorts"), func(group *yaml.Node) bool {
			return emptyOrHas(yaml.Items(group, "ports"), coversAPIServerPort)
		})
}

func coversAPIServerPort(port *yaml.Node) bool {
	first, _ := yaml.Number(port, "port")
	last, _ := yaml.Number(port, "endPort")
	return yaml.Text(port, "protocol") != "UDP" && (yaml.Get(port, "port") == nil ||
		slices.ContainsFunc(apiServerPorts, func(number int) bool {
			return first <= number && number <= max(first, last)
		}))
}

func emptyOrHas(items []*yaml.Node, match func(*yaml.Node) bool) bool {
	return len(items) == 0 || slices.ContainsFunc(items, match)
}
