package argocd_test

import (
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/rehook/rehook/internal/engine/argocd"
	"github.com/rehook/rehook/internal/pipeline"
	"github.com/rehook/rehook/internal/release"
	"github.com/rehook/rehook/internal/yaml"
	y "github.com/rehook/rehook/internal/yaml/yamltest"
)

func TestWaves(t *testing.T) {
	type places = map[string]argocd.Place
	pre := func(wave int) argocd.Place { return argocd.Place{Phases: release.Pre, Wave: wave} }
	sync := func(wave int) argocd.Place { return argocd.Place{Phases: release.Apply, Wave: wave} }
	post := func(wave int) argocd.Place { return argocd.Place{Phases: release.Post, Wave: wave} }
	before, after := y.Hook("pre-install,pre-upgrade"), y.Hook("post-install,post-upgrade")
	web := y.Workload("Deployment", "web", "shop", "", "")
	members := strings.Replace(
		y.Workload("StatefulSet", "db", "db", "volumeClaimTemplates: [{metadata: {name: data}}]", ""),
		"annotations: {", `annotations: {argocd.argoproj.io/sync-wave: "-2"`, 1)

	for name, test := range map[string]struct {
		objects []string
		want    places
	}{
		"by weight, then by name": {
			[]string{y.Job("b", before, "run", ""), y.Job("a", before, "run", ""),
				y.Job("c", before+`, helm.sh/hook-weight: "-5"`, "run", "")},
			places{"c": pre(0), "a": pre(1), "b": pre(2)},
		},
		"a need comes a wave before its first user": {
			[]string{web, y.Object("v1", "ServiceAccount", "shop", "", ""), y.Job("a", before, "run", ""),
				y.Job("b", before, "run", "serviceAccountName: shop")},
			places{"a": sync(-4), "shop": sync(-3), "b": sync(-2), "web": sync(0)},
		},
		"the need of an early post hook comes after the pre hooks": {
			[]string{web, y.Object("v1", "ServiceAccount", "shop", "", ""), y.Job("a", before, "run", ""),
				y.Job("b", after, "migrate", "serviceAccountName: shop")},
			places{"a": pre(0), "shop": sync(-1), "b": sync(0), "web": sync(0)},
		},
		"a claim shares its first user's wave": {
			[]string{y.Claim("data", y.Hook("pre-install"), ""), y.Job("a", before, "run", ""),
				y.Job("b", before, "run", y.Mounts("data"))},
			places{"a": sync(-2), "b": sync(-1), "data": sync(-1)},
		},
		"a StatefulSet is its claim's user": {
			[]string{members, y.Claim("data-db-2", y.Hook("pre-install"), "")},
			places{"db": sync(-2), "data-db-2": sync(-2)},
		},
		"a post hook waits for the workloads": {
			[]string{web, y.Job("a", after, "notify", ""), y.Job("b", after, "notify", "")},
			places{"web": sync(0), "a": post(0), "b": post(1)},
		},
		"a migration runs after its database, with the workloads": {
			[]string{web, y.Workload("StatefulSet", "db", "postgres", "", ""), y.Job("a", after, "migrate", "")},
			places{"db": sync(0), "a": sync(1), "web": sync(1)},
		},
		"an idle claim comes last": {
			[]string{web, y.Claim("spare", "", ""), y.Job("a", after, "notify", "")},
			places{"web": sync(0), "a": sync(1), "spare": sync(2)},
		},
		"an author's wave stays": {
			[]string{y.Job("a", before, "run", ""), y.Job("b",
				before+`, argocd.argoproj.io/hook: PreSync, argocd.argoproj.io/sync-wave: "-3"`, "run", "")},
			places{"a": pre(-4), "b": pre(-3)},
		},
	} {
		t.Run(name, func(t *testing.T) {
			config := pipeline.Config{Options: pipeline.Options{Namespace: "shop"}}
			if err := config.Set("exact", "false"); err != nil {
				t.Fatal(err)
			}
			result, err := pipeline.Run(config.Options, yaml.Input{
				Name: "in", Data: []byte(strings.Join(test.objects, "")),
			})
			if err != nil {
				t.Fatal(err)
			}
			output, err := result.Output("shop")
			if err != nil {
				t.Fatal(err)
			}
			got := places{}
			for _, o := range output.Objects() {
				if got[o.Name] = sync(argocd.Wave(o)); argocd.Read(o).Hook {
					got[o.Name] = argocd.Place{Phases: argocd.Read(o).Phases, Wave: argocd.Wave(o)}
				}
			}
			if diff := cmp.Diff(test.want, got); diff != "" {
				t.Errorf("want (-), got (+):\n%s", diff)
			}
		})
	}
}
