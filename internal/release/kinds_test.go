package release_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/rehook/rehook/internal/volatile"
)

func TestOnlyALargeCRDThatMayBeClusterScopedIsParsed(t *testing.T) {
	const text = `apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata: {name: herds.example.org}
spec:
  group: example.org
  names: {kind: Herd}
  scope: %s
  versions: [{name: v1, description: %s}]
---
{apiVersion: example.org/v1, kind: Herd, metadata: {name: a}}
`
	for _, c := range []struct {
		scope               string
		isCluster, isParsed bool
	}{{"Namespaced", false, false}, {`"Namespaced"`, false, true}, {"Cluster", true, true}} {
		r, err := volatile.Load(fmt.Appendf(nil, text, c.scope, strings.Repeat("x", 5000)), "shop")
		if err != nil {
			t.Fatal(err)
		}
		crd, resource := r.Objects()[0], r.Objects()[1]
		isCluster := r.IsClusterScoped(resource)
		if isParsed := !crd.UnreadHas("spec"); isCluster != c.isCluster || isParsed != c.isParsed {
			t.Errorf("scope %s: cluster-scoped is %t, and parsed is %t", c.scope, isCluster, isParsed)
		}
	}
}
