package conformance

import (
	"testing"

	"github.com/rehook/rehook/e2e/suite"
	"github.com/rehook/rehook/e2e/trace"
)

func TestEnginesWithNoHooks(t *testing.T) {
	inputs := load(t,
		"testdata/cases/not-at-install.yaml", "testdata/cases/wait-for-migration.yaml",
		"testdata/cases/upgrade-only-job.yaml",
		"e2e/testdata/lifecycle/migrate-first.yaml", "e2e/testdata/lifecycle/claim-for-a-job.yaml",
		"e2e/testdata/hookless",
	)
	columns := []suite.Column{suite.Flux, suite.Kubectl, suite.CLIUtils}
	results := run(t, columns, inputs)
	for _, column := range columns {
		for release, kind := range map[string]trace.Kind{
			"not-at-install": trace.Extra, "wait-for-migration": trace.Stuck, "migrate-first": trace.Stuck,
		} {
			if !results.Cell(release, *column.Alone).Has(kind) {
				t.Errorf("%s shows no %q difference under %s", release, kind, column.Alone.Title)
			}
		}
		if results.Cell("not-at-install", column).Has(trace.Extra) {
			t.Errorf("%s runs a hook of another event", column.Title)
		}
	}
}
