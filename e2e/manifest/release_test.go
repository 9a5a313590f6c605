package manifest

import (
	"fmt"
	"strings"
	"testing"

	"github.com/rehook/rehook/e2e/must"
)

func release(t *testing.T, name string, documents ...string) Release {
	t.Helper()
	r, err := NewRelease(name, strings.Join(documents, "\n---\n"))
	if err != nil {
		t.Fatal(err)
	}
	return r
}

func object(apiVersion, kind, metadata string) string {
	return fmt.Sprintf("apiVersion: %s\nkind: %s\nmetadata: {%s}", apiVersion, kind, metadata)
}

func crd(name string) string { return object("apiextensions.k8s.io/v1", crdKind, "name: "+name) }

func names(stream Stream) string {
	var all []string
	for _, o := range stream {
		all = append(all, o.ID.Name)
	}
	return strings.Join(all, " ")
}

func TestServedKeepsOneCRDOfEachSort(t *testing.T) {
	r := release(t, "shop",
		"# Source: shop/crds/all.yaml", crd("a"), crd("b"),
		"# Source: shop/charts/crds/templates/c.yaml\n"+crd("c"), crd("d"),
		object("example.org/v1", "Widget", "name: custom"),
		object("autoscaling/v2", "HorizontalPodAutoscaler", "name: scaler"),
		object("v1", "Service", "name: web"))
	served := r.Served(r.Objects)
	if got := names(served); got != "a c web" {
		t.Errorf("served %s", got)
	}
	if got := names(release(t, "shop", served.String()).Objects.Without(Object.InCRDFolder)); got != "c web" {
		t.Errorf("outside crds/ after printing and reading again: %s", got)
	}
	r.AllCRDs = true
	if got := names(r.Served(r.Objects)); got != "a b c d web" {
		t.Errorf("with all CRDs, served %s", got)
	}
}

func TestRenderChangesHooksAndTheProbe(t *testing.T) {
	const pod = "\nspec:\n  template:\n    spec:\n      containers:\n      - name: main\n        env:\n"
	r := release(t, "shop",
		object("batch/v1", "Job", "name: hook, annotations: {helm.sh/hook: pre-upgrade}")+pod,
		object("batch/v1", "Job", "name: ordinary")+pod)
	first, err := r.Render(1)
	if err != nil {
		t.Fatal(err)
	}
	second, err := r.Render(2)
	if err != nil {
		t.Fatal(err)
	}
	for i, want := range []bool{true, false, true} {
		if changed := first[i].Text != second[i].Text; changed != want {
			t.Errorf("%s changed: %t", first[i].ID, changed)
		}
	}
	before, _ := first[0].PodSpec()
	after, err := second[0].PodSpec()
	if err != nil || len(after.Containers[0].Env) != 1 || Fingerprint(before) != Fingerprint(after) {
		t.Errorf("the hook should gain a variable and keep its fingerprint: %v\n%s", err, second[0].Text)
	}
}

func TestClashes(t *testing.T) {
	role := object("rbac.authorization.k8s.io/v1", "ClusterRole", "name: reader")
	service := object("v1", "Service", "name: web")
	shop := release(t, "shop", role, service)
	for name, test := range map[string]struct {
		other Release
		want  bool
	}{
		"the same name in another namespace": {other: release(t, "blog", service)},
		"a cluster-scoped name":              {other: release(t, "blog", role), want: true},
		"the same namespace":                 {other: release(t, "shop"), want: true},
		"an object in its namespace": {
			other: release(t, "blog", object("v1", "Secret", "name: key, namespace: shop")), want: true,
		},
	} {
		if shop.Clashes(test.other) != test.want || test.other.Clashes(shop) != test.want {
			t.Errorf("%s: want %t", name, test.want)
		}
	}
}

func TestAnUpgradeKeepsAHooksFingerprint(t *testing.T) {
	r := release(t, "shop", object("v1", "Pod", "name: a, annotations: {helm.sh/hook: pre-upgrade}")+
		"\nspec:\n  containers:\n  - args:\n    - >-\n      if true; then\n        date\n      fi\n")
	upgrade := must.Get(r.Render(2))(t)
	before, after := must.Get(r.Objects[0].PodSpec())(t), must.Get(upgrade[0].PodSpec())(t)
	if Fingerprint(before) != Fingerprint(after) || len(after.Containers[0].Env) == 0 {
		t.Errorf("%+v became %+v", before.Containers, after.Containers)
	}
}
