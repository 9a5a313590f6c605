package main

import (
	"os"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/rehook/rehook/e2e/must"
	"github.com/rehook/rehook/e2e/programs"
	"github.com/rehook/rehook/e2e/testbed"
)

// harmAlone lists, for each chart of testdata, what Argo CD alone must be seen to do to it. That shows that the
// conditions bite.
var harmAlone = map[string][]string{
	"large": {"stuck ConfigMap/dashboards"},
	"empty": {
		"restless ConfigMap/knobs", "restless Service/keeper", "restless StatefulSet/keeper",
		"restless CustomResourceDefinition/silos.empty-alone.example.org",
	},
	"shared": {
		"restless ClusterRole/shared-alone-all", "undone Deployment/small", "undone Deployment/big",
		"undone ValidatingWebhookConfiguration/shared-alone-armed",
		"undone ValidatingWebhookConfiguration/shared-alone-empty",
		"undone ValidatingWebhookConfiguration/shared-alone-placeholder",
	},
	"resumed":  {"undone CronJob/nightly"},
	"operator": {"rotated Secret/drover-tls"},
	"chosen":   {"rotated Secret/agent"},
}

// The charts name their cluster-scoped objects after the release, so all columns can share a control plane.
func TestWholeCharts(t *testing.T) {
	if testing.Short() {
		t.Skip("needs real Helm and Argo CD")
	}
	bin := must.Get(buildPrograms(t.Context(), t.TempDir()))(t)
	for _, version := range must.Get(programs.ParseArgoCDVersions(os.Getenv("REHOOK_E2E_ARGOCD")))(t) {
		t.Run(string(version), func(t *testing.T) {
			runs := map[string][]*trial{}
			var charts []*chart
			for name := range harmAlone {
				for _, col := range []column{underHelm, alone, behindRehook, behindRehookServerSide} {
					c := must.Get(loadChart(t.Context(), "testdata/"+name, name+"-"+col.name))(t)
					runs[name], charts = append(runs[name], &trial{chart: c, column: col}), append(charts, c)
				}
			}
			s := must.Get(startSite(t.Context(), testbed.Options{ArgoCD: version}, bin, charts))(t)
			t.Cleanup(s.stop)
			for _, name := range []string{"post-pod", "post-job", "pre-secret", "pre-pod"} {
				t.Run("tied-"+name, func(t *testing.T) { installOnePassword(t, s, name) })
			}
			// t.Parallel would run only as many as there are processors, and these mostly wait.
			var all sync.WaitGroup
			all.Go(func() { t.Run("renewal", func(t *testing.T) { renewFrozenCertificate(t, s) }) })
			for name, trials := range runs {
				all.Go(func() { t.Run(name, func(t *testing.T) { compareWithHelm(t, s, trials, harmAlone[name]) }) })
			}
			all.Wait()
		})
		t.Run(string(version)+"-lagging", func(t *testing.T) { withLaggingCache(t, version, bin) })
	}
}

// compareWithHelm takes the first trial for the reference.
func compareWithHelm(t *testing.T, s *site, trials []*trial, wantAlone []string) {
	var all sync.WaitGroup
	for _, r := range trials {
		all.Go(func() { r.life, r.err = s.live(t.Context(), r.chart, r.column) })
	}
	all.Wait()
	must.Succeed(t, trials[0].err)
	for _, r := range trials {
		t.Run(r.column.name, func(t *testing.T) {
			must.Succeed(t, r.err)
			r.check(t, s, trials[0].life, wantAlone)
		})
	}
}

type trial struct {
	chart  *chart
	column column
	life   *life
	err    error
}

func (r *trial) check(t *testing.T, s *site, helm *life, wantAlone []string) {
	harms := r.life.against(helm)
	if r.column != alone {
		if len(harms) > 0 {
			t.Errorf("harmed: %s", harms)
		}
		if r.chart.chosen != "" && len(r.life.changes[choose]) == 0 {
			t.Error("the user's values have changed nothing")
		}
		return
	}
	for _, want := range wantAlone {
		kind, object, _ := strings.Cut(want, " ")
		if !slices.ContainsFunc(harms, func(h harm) bool {
			return string(h.kind) == kind && slices.Contains(h.objects(), object)
		}) {
			t.Errorf("want %s among %s", want, harms)
		}
	}
	if missed := must.Get(s.unannounced(t.Context(), r.chart, r.column, harms))(t); len(missed) > 0 {
		t.Errorf("not announced: %s", missed)
	}
}
