package conformance

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/rehook/rehook/e2e/checkout"
	"github.com/rehook/rehook/e2e/must"
	"github.com/rehook/rehook/e2e/rehook"
	"github.com/rehook/rehook/e2e/report"
	"github.com/rehook/rehook/e2e/suite"
)

// load reads files or folders of the checkout.
func load(t *testing.T, paths ...string) []suite.Input {
	t.Helper()
	if testing.Short() {
		t.Skip("needs a test bed")
	}
	var inputs []suite.Input
	for _, path := range paths {
		inputs = append(inputs, must.Get(suite.Load(must.Get(checkout.Path(path))(t)))(t)...)
	}
	return inputs
}

// under returns the inputs under a condition, each in the namespace NAME-CONDITION, so that all share a test bed.
func under(t *testing.T, condition suite.Condition, paths ...string) []suite.Input {
	t.Helper()
	inputs := must.Get(condition.Inputs(load(t, paths...)))(t)
	if len(inputs) != len(paths) {
		t.Fatalf("the condition %s does not concern all of %v", condition.Name, paths)
	}
	for i, input := range inputs {
		inputs[i].Release = must.Get(input.Release.In(input.Release.Name + "-" + condition.Name))(t)
	}
	return inputs
}

// run fails the test for whatever is below the bar and is not among the known failures.
func run(t *testing.T, columns []suite.Column, inputs []suite.Input) suite.Results {
	t.Helper()
	s := suite.Suite{Columns: columns, Parallel: 12, LogDir: os.Getenv("REHOOK_E2E_LOGS"), Progress: t.Output(),
		Reuse: os.Getenv("REHOOK_E2E_REUSE") != ""}
	if dir := os.Getenv("REHOOK_E2E_BIN"); dir != "" {
		s.Rehook = rehook.Binary(filepath.Join(dir, "rehook"))
	} else {
		s.Rehook = must.Get(rehook.Build(t.Context(), "rehook", t.TempDir()))(t)
	}
	results := must.Get(s.Run(t.Context(), inputs))(t)
	t.Log("\n" + report.Text(results))
	for _, row := range results.Rows {
		if row.Helm.Error != "" {
			t.Errorf("%s, %s: %s", row.Release, results.Reference, row.Helm.Error)
		}
		for c, cell := range row.Cells {
			for _, news := range beyondKnown(t, row.Release, results.Columns[c], report.Failures(cell)) {
				t.Errorf("%s, %s: %s", row.Release, results.Columns[c], news)
			}
		}
	}
	return results
}
