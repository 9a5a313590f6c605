package suite

import (
	"strings"
	"testing"

	"github.com/rehook/rehook/e2e/driver"
	"github.com/rehook/rehook/e2e/manifest"
	"github.com/rehook/rehook/e2e/must"
	"github.com/rehook/rehook/e2e/programs"
	"github.com/rehook/rehook/e2e/rehook"
	"github.com/rehook/rehook/e2e/testbed"
	"github.com/rehook/rehook/e2e/trace"
)

func TestJudge(t *testing.T) {
	older, newer := driver.ArgoCD{Version: programs.ArgoCD2}, driver.ArgoCD{Version: programs.ArgoCD3}
	release := must.Get(manifest.NewRelease("shop",
		`{apiVersion: batch/v1, kind: Job, metadata: {name: drain, annotations: {helm.sh/hook: "pre-upgrade,post-upgrade"}}}
---
{apiVersion: batch/v1, kind: Job, metadata: {name: once, annotations: {helm.sh/hook: post-upgrade}}}`))(t)
	job := release.Objects[0].ID
	ending := func(last trace.Step) trace.Trace {
		last.Name = trace.Delete
		return trace.Trace{Steps: []trace.Step{{Name: trace.Install}, {Name: trace.Upgrade}, last}}
	}
	none := ending(trace.Step{})
	pre, post := ending(trace.Step{Runs: []trace.Run{{Workload: job, Probe: "2"}}}),
		ending(trace.Step{Runs: []trace.Run{{Workload: job}}})
	hung := ending(trace.Step{Stuck: "waiting", Blamed: []manifest.ID{job}})
	hungAtOnce := trace.Trace{Steps: []trace.Step{{Name: trace.Install, Stuck: "waiting", Blamed: []manifest.ID{job}}}}
	held := func(lines string) trace.Trace {
		return ending(trace.Step{Stuck: "Job/once" + heldByArgoCD + lines, Blamed: []manifest.ID{job}})
	}
	stale, unproven := held("\nJob/once"+testbed.Overtaken), held("\nJob/other"+testbed.Overtaken)
	raced := ending(trace.Step{
		Stuck: "Job/drain is held by argocd.argoproj.io/hook-finalizer", Blamed: []manifest.ID{job},
	})

	drain := rehook.Reference{APIVersion: "batch/v1", Kind: "Job", Name: "drain"}
	other := rehook.Reference{APIVersion: "batch/v1", Kind: "Job", Name: "other"}
	account := rehook.Reference{APIVersion: "v1", Kind: "ServiceAccount", Name: "drain"}
	warning := func(effect trace.Kind, object rehook.Reference, related ...rehook.Reference) rehook.Finding {
		return rehook.Finding{
			Rule: "rule", Severity: "warning", Effects: []trace.Kind{effect}, Object: object, Related: related,
		}
	}
	hangAt := func(severity string, step trace.StepName) rehook.Finding {
		finding := warning(trace.Stuck, drain)
		finding.Severity, finding.Steps = severity, []trace.StepName{step}
		return finding
	}

	for name, test := range map[string]struct {
		column              Column
		helm, alone, engine trace.Trace
		finding             rehook.Finding
		want                string
	}{
		"pre-delete before 3.3": {
			WithoutHelpers(older), pre, none, none, warning(trace.Skipped, drain), "",
		},
		"pre-delete before 3.3, with helpers": {WithRehook(older), pre, none, none, warning(trace.Skipped, drain), ""},
		"pre-delete needs its finding": {
			WithoutHelpers(older), pre, none, none, rehook.Finding{}, "unpredicted",
		},
		"harm that the engine alone avoids": {
			WithoutHelpers(newer), pre, pre, none, warning(trace.Skipped, drain), "forbidden worse",
		},
		"tolerated harm can be worse too": {Flux, post, post, none, warning(trace.Skipped, drain), "worse"},
		"a hang no earlier than alone": {
			WithoutHelpers(newer), none, hungAtOnce, hung, warning(trace.Stuck, drain), "",
		},
		"a hang earlier than alone": {
			WithoutHelpers(newer), none, hung, hungAtOnce, warning(trace.Stuck, drain), "forbidden worse",
		},
		"helpers share no harm": {
			WithRehook(newer), none, hung, hung, warning(trace.Stuck, drain), "forbidden",
		},
		"helpers allow nothing harmless": {
			WithRehook(newer), none, post, post, warning(trace.Extra, drain), "forbidden",
		},
		"merged findings": {
			WithoutHelpers(newer), none, none, post, warning(trace.Extra, other, drain), "",
		},
		"a finding on another object": {
			WithoutHelpers(newer), none, none, post, warning(trace.Extra, account, drain), "unpredicted",
		},
		"a finding with another effect": {
			WithoutHelpers(newer), none, none, post, warning(trace.Order, drain), "unpredicted",
		},
		"a hang on another object": {
			Alone(newer), none, none, hung, warning(trace.Stuck, other), "unpredicted",
		},
		"a note announces no harm": {
			Alone(newer), none, none, hung, hangAt("note", trace.Delete), "unpredicted",
		},
		"an error that came true": {Alone(newer), none, none, hung, hangAt("error", trace.Delete), ""},
		"an error for too early a step": {
			Alone(newer), none, none, hung, hangAt("error", trace.Install), "unpredicted false",
		},
		"an error behind a hang": {
			Alone(newer), none, none, hungAtOnce, hangAt("error", trace.Delete), "unpredicted",
		},
		"the finalizer's race alone": {Alone(newer), none, none, raced, warning(trace.Stuck, drain), "race"},
		"a stale cache, behind rehook too": {
			WithoutHelpers(newer), none, hung, stale, warning(trace.Stuck, drain), "race",
		},
		"a held Job is no proof": {
			WithoutHelpers(newer), none, none, unproven, warning(trace.Stuck, drain), "forbidden worse",
		},
		"a race excuses nothing": {
			WithoutHelpers(newer), none, raced, raced, warning(trace.Stuck, drain), "forbidden worse",
		},
	} {
		t.Run(name, func(t *testing.T) {
			j := judge{column: Alone(newer), release: release, helm: test.helm}
			alone, cell := Cell{Trace: test.alone}, Cell{Trace: test.engine, Findings: []rehook.Finding{test.finding}}
			j.fill(&alone)
			j.column, j.alone, j.scored = test.column, alone.Differences, true
			if j.fill(&cell); len(cell.Differences) != 1 {
				t.Fatalf("got %+v", cell.Differences)
			}
			var got []string
			d := cell.Differences[0]
			for i, set := range []bool{d.Unpredicted, d.Forbidden, d.Worse, len(cell.Score.False) > 0, d.Race != ""} {
				if set {
					got = append(got, []string{"unpredicted", "forbidden", "worse", "false", "race"}[i])
				}
			}
			if strings.Join(got, " ") != test.want || cell.Fails() != (test.want != "" && test.want != "race") {
				t.Errorf("got %v, and Fails() = %t; want %q", got, cell.Fails(), test.want)
			}
		})
	}
}
