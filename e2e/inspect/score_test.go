package inspect

import (
	"os"
	"path/filepath"
	"slices"
	"testing"

	"github.com/rehook/rehook/e2e/checkout"
	"github.com/rehook/rehook/e2e/driver"
	"github.com/rehook/rehook/e2e/manifest"
	"github.com/rehook/rehook/e2e/must"
	"github.com/rehook/rehook/e2e/rehook"
	"github.com/rehook/rehook/e2e/suite"
	"github.com/rehook/rehook/e2e/trace"
)

// TestCheckAgainstArgoCD scores check on the cases, on testdata, and on each folder that $REHOOK_E2E_RELEASES lists.
func TestCheckAgainstArgoCD(t *testing.T) {
	versions, binary := argoCDVersions(t), build(t)
	s := suite.Suite{Parallel: 8, Progress: t.Output()}
	for _, version := range versions {
		s.Columns = append(s.Columns, suite.Alone(driver.ArgoCD{Version: version}))
	}
	folders := []string{must.Get(checkout.Path("testdata", "cases"))(t), "testdata"}
	for _, folder := range append(folders, filepath.SplitList(os.Getenv("REHOOK_E2E_RELEASES"))...) {
		// A corpus takes long, and its traces do not depend on rehook. The others run afresh, or one lost race would fail every later run.
		s.Reuse = !slices.Contains(folders, folder)
		inputs := readFolder(t, folder)
		results := must.Get(s.Run(t.Context(), inputs))(t)
		for column, version := range versions {
			var score Score
			for i, row := range results.Rows {
				cell, release := row.Cells[column], inputs[i].Release
				if row.Helm.Error != "" || cell.Error != "" {
					t.Errorf("%s: %s%s", row.Release, row.Helm.Error, cell.Error)
				} else if !row.Empty {
					// check sees what the engine saw, and nothing of the expectations.
					applied := release.Served(must.Get(release.Render(1))(t))
					score.Add(row.Release, row.Helm.Trace, cell.Trace, must.Get(binary.Check(t.Context(), row.Release, applied, "--argocd-version", version.Minor()))(t))
				}
			}
			t.Logf("%s, Argo CD %s: %s", filepath.Base(folder), version, score)
			for _, line := range score.Missed {
				t.Log("missed:", line)
			}
			for _, line := range score.False {
				t.Log("false:", line)
			}
			if !score.MeetsBar() {
				t.Error("the score is below the bar")
			}
		}
	}
}

func readFolder(t *testing.T, folder string) []suite.Input {
	t.Helper()
	var inputs []suite.Input
	for _, file := range must.Get(filepath.Glob(filepath.Join(folder, "*.yaml")))(t) {
		release := must.Get(manifest.Load(file))(t)
		expectations := must.Get(driver.LoadExpectations(release.Name, must.Get(checkout.Path("e2e", "expectations"))(t)))(t)
		inputs = append(inputs, suite.Input{Release: release, Expectations: expectations})
	}
	if len(inputs) == 0 {
		t.Fatalf("%s holds no .yaml file", folder)
	}
	return inputs
}

func TestScore(t *testing.T) {
	fine := trace.Trace{Steps: []trace.Step{{Name: trace.Install}, {Name: trace.Upgrade}, {Name: trace.Delete}}}
	hung := trace.Trace{Steps: []trace.Step{{Name: trace.Install}, {Name: trace.Upgrade, Stuck: "no progress"}}}
	stuck := func(severity string, step trace.StepName) rehook.Prediction {
		return rehook.Prediction{Finding: rehook.Finding{Severity: severity, Effects: []trace.Kind{trace.Stuck}}, Steps: []trace.StepName{step}}
	}
	for name, test := range map[string]struct {
		predictions []rehook.Prediction
		want        [4]int // missed, confirmed, false, unobserved
		meetsBar    bool
	}{
		"right":           {[]rehook.Prediction{stuck("error", trace.Upgrade)}, [4]int{0, 1, 0, 0}, true},
		"only a warning":  {[]rehook.Prediction{stuck("warning", trace.Upgrade)}, [4]int{1, 0, 0, 0}, false},
		"too early":       {[]rehook.Prediction{stuck("error", trace.Install), stuck("error", trace.Upgrade)}, [4]int{0, 1, 1, 0}, false},
		"behind the hang": {[]rehook.Prediction{stuck("error", trace.Delete)}, [4]int{1, 0, 0, 1}, false},
		"two for one":     {[]rehook.Prediction{stuck("error", trace.Upgrade), stuck("error", trace.Upgrade)}, [4]int{0, 1, 0, 1}, true},
	} {
		var score Score
		score.Add("shop", fine, hung, test.predictions)
		if got := [4]int{len(score.Missed), score.Confirmed, len(score.False), score.Unobserved}; got != test.want || score.MeetsBar() != test.meetsBar {
			t.Errorf("%s: %s", name, score)
		}
	}
}
