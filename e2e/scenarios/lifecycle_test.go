package scenarios

import (
	"strings"
	"testing"

	"github.com/rehook/rehook/e2e/argocd"
	"github.com/rehook/rehook/e2e/kubelet"
	"github.com/rehook/rehook/e2e/manifest"
	"github.com/rehook/rehook/e2e/must"
	"github.com/rehook/rehook/e2e/testbed"
)

func TestAPostJobWaitsForTheDatabaseThatItTalksTo(t *testing.T) {
	aloneAndBehindRehook(t, "e2e/testdata/lifecycle/crash-until-init.yaml",
		func(r *release, render func(int) manifest.Stream) {
			t := r.t
			r.bed.Kubelet.Configure(r.Name, kubelet.Behaviour{Waits: []kubelet.Wait{{Workload: "db", Job: "never"}}})
			must.Succeed(t, r.Create(t.Context(), render(1)))
			job := manifest.NewID("batch/v1", "Job", "", "init-db", r.Name)
			must.Get(r.Await(t.Context(), func(s *argocd.State) bool {
				return r.uid(job) != "" ||
					strings.HasPrefix(s.Status.OperationState.Message,
						"waiting for healthy state of apps/StatefulSet/db")
			}))(t)
			if r.uid(job) != "" {
				t.Fatal("the Job was created before the database was ready")
			}
			r.bed.Kubelet.Configure(r.Name, kubelet.Behaviour{})
			r.drive(func() bool { return len(r.succeeded()) == 1 })
		})
}

func TestALoneJobWithATTLStartsAnAutomatedSync(t *testing.T) {
	aloneAndBehindRehook(t, "e2e/testdata/released/lone-job.yaml", func(r *release, render func(int) manifest.Stream) {
		r.chart.NoProbe = true
		must.Succeed(r.t, r.Install(r.t.Context(), render(1)))
		r.await("the Job has run", func() bool { return len(r.succeeded()) == 1 })
	})
}

func TestALoneJobWithATTLRunsAgainWhenItChanges(t *testing.T) {
	eachArgoCD(t, func(t *testing.T, bed *testbed.Bed) {
		r := newRelease(t, bed, load(t, "e2e/testdata/released/lone-job.yaml")[0])
		r.chart.NoProbe = true
		r.Automate()
		must.Succeed(t, r.Install(t.Context(), r.rehooked(1).Manifests))
		r.await("the Job has run", func() bool { return len(r.succeeded()) == 1 })
		r.replace("shop:1", "shop:2")
		must.Succeed(t, r.Upgrade(t.Context(), r.rehooked(2).Manifests))
		r.await("the changed Job has run", func() bool { return len(r.succeeded()) == 2 })
		must.Succeed(t, r.Rest(t.Context()))
	})
}
