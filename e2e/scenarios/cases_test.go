package scenarios

import (
	"io"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/rehook/rehook/e2e/driver"
	"github.com/rehook/rehook/e2e/must"
	"github.com/rehook/rehook/e2e/programs"
	"github.com/rehook/rehook/e2e/report"
	"github.com/rehook/rehook/e2e/suite"
	"github.com/rehook/rehook/e2e/testbed"
	"github.com/rehook/rehook/e2e/trace"
)

// wrongAlone is how each case goes wrong without rehook. The two that are missing, ordinary-job-ttl
// and generate-name, get through three plain syncs and have tests of their own below.
var wrongAlone = map[string]struct {
	kind trace.Kind
	// only is set where the other version gets the case right.
	only programs.ArgoCDVersion
}{
	"delete-order":             {kind: trace.Order},
	"install-only-state":       {kind: trace.Stuck},
	"leftover-account":         {kind: trace.Stuck},
	"not-at-install":           {kind: trace.Skipped, only: programs.ArgoCD2},
	"pasted-job":               {kind: trace.Stuck},
	"post-delete-cluster-rbac": {kind: trace.Stuck, only: programs.ArgoCD2},
	"shared-account":           {kind: trace.Stuck, only: programs.ArgoCD2},
	"ttl-zero":                 {kind: trace.Stuck, only: programs.ArgoCD2},
	"twin-identity":            {kind: trace.State},
	"upgrade-only-job":         {kind: trace.Stuck},
	"wait-for-migration":       {kind: trace.Stuck},
}

func TestCasesGoWrongAloneAndRightWithRehook(t *testing.T) {
	tested := versions(t)
	s := suite.Suite{Rehook: binary(t), Parallel: 8, LogDir: os.Getenv("REHOOK_E2E_LOGS"), Progress: io.Discard}
	if testing.Verbose() {
		s.Progress = t.Output()
	}
	for _, version := range tested {
		engine := driver.ArgoCD{Version: version}
		s.Columns = append(s.Columns, suite.Alone(engine), suite.WithRehook(engine), suite.Exact(engine))
	}
	results := must.Get(s.Run(shared.ctx, allCases(t)))(t)
	t.Log("\n" + report.Text(results))
	if results.Fails() {
		t.Error("\n" + report.Details(results, false))
	}
	for _, row := range results.Rows {
		want, listed := wrongAlone[row.Release]
		for i, version := range tested {
			shown := slices.ContainsFunc(row.Cells[3*i].Differences, func(j suite.Judged) bool { return j.Kind == want.kind })
			if listed && !shown && (want.only == "" || want.only == version) {
				t.Errorf("%s shows no %q difference on Argo CD %s alone", row.Release, want.kind, version)
			}
		}
	}
}

func TestOrdinaryJobWithTTLUnderSelfHeal(t *testing.T) {
	eachArgoCD(t, func(t *testing.T, bed *testbed.Bed) {
		input := loadCase(t, "ordinary-job-ttl")
		t.Run("alone it runs again and again", func(t *testing.T) {
			t.Parallel()
			r := newRelease(t, bed, input)
			must.Succeed(t, r.Install(t.Context(), r.alone(1)))
			must.Succeed(t, r.SelfHeal(t.Context()))
			r.await("the Job has run three times", func() bool { return len(r.succeeded()) >= 3 })
		})
		t.Run("with rehook it runs once a sync", func(t *testing.T) {
			t.Parallel()
			r := newRelease(t, bed, input)
			must.Succeed(t, r.Install(t.Context(), r.rehooked(1).Manifests))
			must.Succeed(t, r.SelfHeal(t.Context()))
			// Deleting the Job does what its TTL would, however far rehook has raised it.
			must.Get(bed.Kubectl(t.Context(), "", "-n", r.Name, "delete", "job", "bootstrap", "--ignore-not-found"))(t)
			healConfigMap(r)
			if got := r.succeeded(); len(got) != 1 {
				t.Fatalf("after one sync and a self-heal, ran %v", got)
			}
			must.Succeed(t, r.Upgrade(t.Context(), r.rehooked(1).Manifests))
			if got := r.succeeded(); len(got) != 2 {
				t.Errorf("after two syncs, ran %v", got)
			}
		})
	})
}

func TestGeneratedNameCanBeApplied(t *testing.T) {
	eachArgoCD(t, func(t *testing.T, bed *testbed.Bed) {
		r := newRelease(t, bed, loadCase(t, "generate-name"))
		apply := []string{"-n", r.Name, "apply", "--dry-run=server", "-f", "-"}
		if _, err := bed.Kubectl(t.Context(), r.alone(1).String(), apply...); err == nil || !strings.Contains(err.Error(), "generate name") {
			t.Errorf("alone, kubectl apply should refuse the generated name, got: %v", err)
		}
		must.Get(bed.Kubectl(t.Context(), r.rehooked(1).Manifests.String(), apply...))(t)
	})
}
