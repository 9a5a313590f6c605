package suite

import (
	"testing"

	"github.com/rehook/rehook/e2e/driver"
	"github.com/rehook/rehook/e2e/manifest"
	"github.com/rehook/rehook/e2e/programs"
	"github.com/rehook/rehook/e2e/rehook"
	"github.com/rehook/rehook/e2e/trace"
)

func TestJudge(t *testing.T) {
	older, newer := driver.ArgoCD{Version: programs.ArgoCD2}, driver.ArgoCD{Version: programs.ArgoCD3}
	deletion := func(probes ...string) trace.Trace {
		step := trace.Step{Name: trace.Delete}
		for _, probe := range probes {
			step.Runs = append(step.Runs, trace.Run{Workload: manifest.NewID("batch/v1", "Job", "", "drain", "shop"), Probe: probe})
		}
		return trace.Trace{Steps: []trace.Step{step}}
	}
	none, pre, post := deletion(), deletion("2"), deletion("")
	drain := rehook.Reference{APIVersion: "batch/v1", Kind: "Job", Name: "drain"}
	account := rehook.Reference{APIVersion: "v1", Kind: "ServiceAccount", Name: "drain"}
	finding := func(effect trace.Kind, object rehook.Reference, related ...rehook.Reference) []rehook.Finding {
		return []rehook.Finding{{Rule: "rule", Effects: []trace.Kind{effect}, Object: object, Related: related}}
	}

	for name, test := range map[string]struct {
		column                 Column
		helm, engine           trace.Trace
		findings               []rehook.Finding
		forbidden, unpredicted bool
	}{
		"a baseline cannot fail":            {column: Alone(newer), helm: post, engine: none},
		"pre-delete before 3.3":             {column: WithRehook(older), helm: pre, engine: none, findings: finding(trace.Skipped, drain)},
		"pre-delete before 3.3, exact":      {column: Exact(older), helm: pre, engine: none, findings: finding(trace.Skipped, drain)},
		"pre-delete needs its finding":      {column: WithRehook(older), helm: pre, engine: none, unpredicted: true},
		"pre-delete on a current version":   {column: WithRehook(newer), helm: pre, engine: none, findings: finding(trace.Skipped, drain), forbidden: true},
		"post-delete is never excused":      {column: WithRehook(older), helm: post, engine: none, findings: finding(trace.Skipped, drain), forbidden: true},
		"harmless and predicted as related": {column: WithRehook(newer), helm: none, engine: post, findings: finding(trace.Extra, account, drain)},
		"exact allows nothing harmless":     {column: Exact(newer), helm: none, engine: post, findings: finding(trace.Extra, drain), forbidden: true},
		"a finding on another object":       {column: WithRehook(newer), helm: none, engine: post, findings: finding(trace.Extra, account), unpredicted: true},
		"a finding with another effect":     {column: WithRehook(newer), helm: none, engine: post, findings: finding(trace.Order, drain), unpredicted: true},
	} {
		t.Run(name, func(t *testing.T) {
			judged := test.column.Judge("shop", test.helm, test.engine, test.findings)
			if len(judged) != 1 || judged[0].Forbidden != test.forbidden || judged[0].Unpredicted != test.unpredicted {
				t.Fatalf("got %#v", judged)
			}
			results := Results{Rows: []Row{{Cells: []Cell{{Differences: judged}}}}}
			if want := test.forbidden || test.unpredicted; results.Fails() != want {
				t.Errorf("Fails() = %t", !want)
			}
		})
	}
}
