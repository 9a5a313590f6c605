package manifest

import (
	"testing"

	"github.com/rehook/rehook/e2e/must"
)

func TestCalls(t *testing.T) {
	backend := object("v1", "Service", "name: db") + "\nspec: {selector: {app: db}}\n---\n" +
		object("apps/v1", "StatefulSet", "name: db") + "\nspec: {template: {metadata: {labels: {app: db}}}}\n---\n" +
		object("v1", "Secret", "name: settings") + "\nstringData: {host: 'db:5432', other: none}"
	for container, want := range map[string]int{
		"args: [--host, db]":                                                        1,
		"env: [{name: A, value: 'sql://db.shop.svc/a'}]":                            1,
		"envFrom: [{secretRef: {name: settings}}]":                                  1,
		"env: [{name: A, valueFrom: {secretKeyRef: {name: settings, key: host}}}]":  1,
		"env: [{name: A, valueFrom: {secretKeyRef: {name: settings, key: other}}}]": 0,
		"args: [/var/db, db.sql, db-init, mongodb, db.elsewhere]":                   0,
	} {
		r := release(t, "shop", backend,
			object("batch/v1", "Job", "name: a")+"\nspec: {template: {spec: {containers: [{"+container+"}]}}}")
		if calls := must.Get(r.Objects.Calls())(t); len(calls) != want {
			t.Errorf("%s: got %v", container, calls)
		}
	}
}

func TestServedKeepsCustomHooksAndTheirCRDs(t *testing.T) {
	r := release(t, "shop", crd("a.example.org"), crd("b.example.org"),
		crd("widgets.example.org")+"\nspec: {names: {kind: Widget}}",
		object("example.org/v1", "Widget", "name: hook, annotations: {helm.sh/hook: post-install}"),
		object("example.org/v1", "Gadget", "name: ordinary"))
	if got := names(r.Served(r.Objects)); got != "a.example.org widgets.example.org hook" {
		t.Errorf("served %s", got)
	}
}
