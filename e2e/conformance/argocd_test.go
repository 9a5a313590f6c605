package conformance

import (
	"os"
	"slices"
	"testing"

	"github.com/rehook/rehook/e2e/driver"
	"github.com/rehook/rehook/e2e/must"
	"github.com/rehook/rehook/e2e/programs"
	"github.com/rehook/rehook/e2e/suite"
	"github.com/rehook/rehook/e2e/trace"
)

// wrongAlone is how a release goes wrong without rehook. Two outcomes are left out, since they are races of Argo CD's:
// ttl-zero on 2.13 hangs unless Argo CD sees the Job end before its TTL removes it, and two-phases on
// 3.6 hangs or not by [suite.HookFinalizerRace].
var wrongAlone = map[string]struct {
	kind trace.Kind
	// only is set where the other version gets the release right.
	only programs.ArgoCDVersion
}{
	"backup-restore":                {kind: trace.Stuck},
	"claim-in-use":                  {kind: trace.Stuck},
	"crash-until-init":              {kind: trace.Stuck},
	"crd-default":                   {kind: trace.Restless, only: programs.ArgoCD3},
	"delete-order":                  {kind: trace.Order},
	"dropped-claim-earlier":         {kind: trace.State},
	"gateway-needs-schema":          {kind: trace.Stuck},
	"idle-claim-and-post-job":       {kind: trace.Stuck},
	"install-only-state":            {kind: trace.Stuck},
	"leftover-account":              {kind: trace.Stuck},
	"not-at-install":                {kind: trace.Skipped, only: programs.ArgoCD2},
	"null-metadata":                 {kind: trace.Stuck},
	"ordinary-job-ttl":              {kind: trace.Restless},
	"other-policy":                  {kind: trace.State},
	"pasted-job":                    {kind: trace.Stuck},
	"post-delete-cluster-rbac":      {kind: trace.Stuck, only: programs.ArgoCD2},
	"post-secret":                   {kind: trace.Stuck},
	"shared-account":                {kind: trace.Stuck, only: programs.ArgoCD2},
	"twin-identity":                 {kind: trace.State},
	"twin-jobs-unhealthy":           {kind: trace.Skipped},
	"two-phases":                    {kind: trace.Skipped},
	"upgrade-only-job":              {kind: trace.Stuck},
	"upgrade-only-job-takeover":     {kind: trace.Extra},
	"wait-for-migration":            {kind: trace.Stuck},
	"wait-for-migration-needy-pods": {kind: trace.Stuck},
}

// rightAlone are the releases that Argo CD alone installs and upgrades unharmed, so that rehook can only do worse.
var rightAlone = []string{"idle-claim", "kept-database", "migrate-first-unhealthy"}

func TestArgoCD(t *testing.T) {
	inputs := slices.Concat(
		load(t, "testdata/cases", "e2e/testdata/hard", "e2e/testdata/lifecycle", "e2e/testdata/data/kept-database.yaml",
			"e2e/testdata/data/last-snapshot.yaml", "e2e/testdata/data/other-policy.yaml"),
		under(t, suite.Earlier, "e2e/testdata/data/dropped-claim.yaml"),
		under(t, suite.ServerSide, "e2e/testdata/data/kept-database.yaml", "testdata/cases/twin-identity.yaml"),
		under(t, suite.Takeover, "testdata/cases/upgrade-only-job.yaml", "testdata/cases/install-only-state.yaml"),
		under(t, suite.Adoption, "testdata/cases/shared-account.yaml"),
		under(t, suite.NeedyPods, "testdata/cases/wait-for-migration.yaml", "e2e/testdata/lifecycle/twin-jobs.yaml"),
		under(t, suite.Unhealthy, "e2e/testdata/lifecycle/migrate-first.yaml", "e2e/testdata/lifecycle/twin-jobs.yaml"),
	)
	versions := must.Get(programs.ParseArgoCDVersions(os.Getenv("REHOOK_E2E_ARGOCD")))(t)
	columns := must.Get(suite.Columns([]string{"rehook", "no-helpers"}, suite.Choices{ArgoCD: versions}))(t)
	for i := range columns {
		// These releases stand for faults that rehook mends, so it is not enough to be no worse.
		columns[i].SharesHarm = false
	}
	results := run(t, columns, inputs)
	for _, version := range versions {
		alone := suite.Alone(driver.ArgoCD{Version: version})
		for release, want := range wrongAlone {
			if (want.only == "" || want.only == version) && !results.Cell(release, alone).Has(want.kind) {
				t.Errorf("%s shows no %q difference on %s", release, want.kind, alone.Title)
			}
		}
		for _, release := range rightAlone {
			if slices.ContainsFunc(results.Cell(release, alone).Differences, func(j suite.Judged) bool {
				return j.Kind.Harmful() && j.Step != trace.Delete
			}) {
				t.Errorf("%s is harmed on %s", release, alone.Title)
			}
		}
	}
}

// Helm 3 cannot upgrade a hook that no policy removes, and Helm 4 updates it in place.
func TestHelm4AgainstHelm3(t *testing.T) {
	inputs := load(t, "e2e/testdata/data/kept-database.yaml", "testdata/cases/shared-account.yaml")
	inputs[0].Expectations.NeedsHelm4 = false
	results := run(t, must.Get(suite.Columns([]string{"helm4"}, suite.Choices{}))(t), inputs)
	kept, ordinary := results.Rows[0], results.Rows[1]
	if kept.Helm.Trace.Finished(trace.Upgrade) || !kept.Cells[0].Trace.Finished(trace.Upgrade) {
		t.Errorf("only Helm 4 should upgrade %s: %+v", kept.Release, kept)
	}
	if !ordinary.Helm.Trace.Finished(trace.Delete) || len(ordinary.Cells[0].Differences) > 0 {
		t.Errorf("both should do the same with %s: %+v", ordinary.Release, ordinary)
	}
}
