package pipeline

import (
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/rehook/rehook/internal/engine"
	"github.com/rehook/rehook/internal/finding"
	"github.com/rehook/rehook/internal/predict"
)

func TestAListInTheWrongOrderIsRejected(t *testing.T) {
	for want, ids := range map[string][]string{
		"requires override before it":  {finding.RuleTTL, finding.RuleOverride},
		"after one of a later phase":   {finding.RuleOverride, finding.RuleTTL, finding.RuleServerFields},
		"must come after never-runs":   {finding.RuleOverride, finding.RuleStableName, finding.RuleNeverRuns},
		"ttl is unknown or listed":     {finding.RuleOverride, finding.RuleTTL, finding.RuleTTL},
		"no-such is unknown or listed": {"no-such"},
	} {
		if _, err := listOf(ids); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%v: got %v, want %q", ids, err, want)
		}
	}
}

func TestAnEngineThatLacksAPartDoesNotRegister(t *testing.T) {
	for part, try := range map[string]func(){
		"simulator": func() { register("kapp", nil, Supports{}, []string{finding.RuleOverride}) },
		"rules":     func() { register("kapp", predict.Plain, Supports{}, nil) },
	} {
		t.Run(part, func(t *testing.T) {
			defer func() {
				if recover() == nil {
					t.Error("it registered")
				}
			}()
			try()
		})
	}
}

func TestEveryIDIsEitherARuleOrOnlyReported(t *testing.T) {
	for _, d := range Describe() {
		if entry := finding.EntryOf(d.ID); entry.OnlyReports() == (find(all, d.ID) != nil) || len(d.Engines) == 0 {
			t.Errorf("%s must have a rule that an engine lists, or say where it is reported", d.ID)
		}
		if d.Action == "" || d.Reason == "" {
			t.Errorf("%s lacks a text", d.ID)
		}
	}
	for _, rule := range all {
		if finding.EntryOf(rule.ID).ID == "" || rule.Run == nil {
			t.Errorf("%s is not in the catalogue, or does nothing", rule.ID)
		}
		for _, id := range rule.After {
			if find(all, id) == nil {
				t.Errorf("%s comes after %s, which is no rule", rule.ID, id)
			}
		}
	}
}

func TestChooseBringsWhatARuleRequires(t *testing.T) {
	for chosen, want := range map[string]struct{ with, without string }{
		finding.RuleTTL:   {finding.RuleOverride, finding.RuleWaves},
		finding.RuleState: {finding.RuleWaves, finding.RuleTTL},
	} {
		kept, _, err := Choose(EngineOf(engine.ArgoCD).Rules, []string{chosen})
		if err != nil || find(kept, chosen) == nil || find(kept, want.with) == nil || find(kept, want.without) != nil {
			t.Errorf("%s must bring %s and not %s (%v)", chosen, want.with, want.without, err)
		}
	}
	if _, _, err := Choose(EngineOf(engine.Flux).Rules, []string{finding.RuleWaves}); err == nil {
		t.Error("Flux has no waves")
	}
}

// A script names a rule by expecting its finding, or its edit in `explain --diff`. Both have the ID in brackets.
func TestEveryRuleHasAScriptThatNamesIt(t *testing.T) {
	var scripts []byte
	for _, pattern := range []string{"testdata/script", "cmd/helm-rehook/testdata", "internal/*/testdata"} {
		names, _ := filepath.Glob("../../" + pattern + "/*.txtar")
		for _, name := range names {
			text, err := os.ReadFile(name)
			if err != nil {
				t.Fatal(err)
			}
			scripts = append(scripts, text...)
		}
	}
	for _, id := range finding.IDs() {
		if !regexp.MustCompile(`(?m)^[^#!\n]*\[` + id + `\\?\]`).Match(scripts) {
			t.Errorf("no script expects [%s]", id)
		}
	}
}
