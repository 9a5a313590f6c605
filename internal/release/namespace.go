package release

import (
	"cmp"
	"maps"
	"slices"
)

// inferNamespace finds which of the namespaces that a chart spells out is the
// release's own. The indexes still keep it apart from the absent one.
func (r *Release) inferNamespace() string {
	// A proof is a reference that resolves only if the two are the same place.
	proofs, mentions := map[string]int{}, map[string]int{}
	spelledOut := map[Key][]string{}
	for key := range r.byKey {
		if namespace := key.Namespace; namespace != "" {
			key.Namespace = ""
			spelledOut[key] = append(spelledOut[key], namespace)
			mentions[namespace]++
		}
	}
	for key, users := range r.users {
		if isClusterKind(key.Group, key.Kind) || key.Kind == kindGroup {
			continue
		}
		absent := key
		absent.Namespace = ""
		if key.Namespace != "" {
			mentions[key.Namespace]++
		}
		switch {
		case len(r.byKey[key]) > 0:
		case key.Namespace == "":
			for _, namespace := range spelledOut[key] {
				proofs[namespace] += len(users)
			}
		case len(r.byKey[absent]) > 0:
			proofs[key.Namespace] += len(users)
		}
	}
	// Two ordinary objects cannot have one identity, so these are other places.
	for absent, namespaces := range spelledOut {
		for _, namespace := range namespaces {
			key := absent
			key.Namespace = namespace
			if slices.ContainsFunc(r.byKey[absent], (*Object).IsOrdinary) &&
				slices.ContainsFunc(r.byKey[key], (*Object).IsOrdinary) {
				delete(mentions, namespace)
			}
		}
	}
	candidates := slices.DeleteFunc(slices.Sorted(maps.Keys(mentions)), func(namespace string) bool {
		return proofs[namespace] == 0 &&
			slices.Contains([]string{"kube-system", "kube-public", "kube-node-lease"}, namespace) &&
			r.hasAbsentNamespace()
	})
	if len(candidates) == 0 {
		return ""
	}
	return slices.MaxFunc(candidates, func(a, b string) int {
		return cmp.Or(cmp.Compare(proofs[a], proofs[b]), cmp.Compare(mentions[a], mentions[b]))
	})
}

func (r *Release) hasAbsentNamespace() bool {
	return slices.ContainsFunc(r.objects, func(o *Object) bool {
		return o.origin.Namespace == "" && !o.IsCustom() && !isClusterKind(o.Group, o.Kind)
	})
}

// WrittenNamespace returns what a new object in the release's namespace
// should say: nothing, unless the chart spells it out everywhere.
func (r *Release) WrittenNamespace() string {
	if r.hasAbsentNamespace() {
		return ""
	}
	return r.Namespace
}

// LacksNamespace reports whether the object needs a namespace and names none.
func (r *Release) LacksNamespace(o *Object) bool {
	return o.origin.Namespace == "" && !r.IsClusterScoped(o)
}
