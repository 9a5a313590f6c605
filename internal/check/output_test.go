package check_test

import (
	"cmp"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/rehook/rehook/internal/check"
	"github.com/rehook/rehook/internal/engine"
	"github.com/rehook/rehook/internal/finding"
	"github.com/rehook/rehook/internal/pipeline"
	"github.com/rehook/rehook/internal/yaml"
	"github.com/rehook/rehook/transform"
)

// TestOwnOutput holds that rehook's output has no error but those that check said rehook cannot fix.
func TestOwnOutput(t *testing.T) {
	targets := []pipeline.Options{
		{}, {ArgoCDVersion: "2.13", AnnotationsOnly: true}, {Engine: engine.Flux},
		{ArgoCDVersion: "2.10"}, {ArgoCDVersion: "3.3"}, {AnnotationsOnly: true}, {Engine: engine.Plain},
	}
	for name, pattern := range map[string]string{
		"cases": "../../testdata/cases/*.yaml", "edges": "../../e2e/testdata/hard/*.yaml",
		"corpus": "../../../shared/corpus/*.yaml",
	} {
		t.Run(name, func(t *testing.T) {
			files, _ := filepath.Glob(pattern)
			if len(files) == 0 && name == "corpus" {
				t.Skip("the corpus of public charts is absent")
			} else if len(files) == 0 {
				t.Fatal("there is no " + pattern)
			}
			targets := targets
			if name == "corpus" {
				targets = targets[:3]
			}
			for _, file := range files {
				t.Run(filepath.Base(file), func(t *testing.T) {
					t.Parallel()
					testOwnOutput(t, file, targets)
				})
			}
		})
	}
}

func testOwnOutput(t *testing.T, file string, targets []pipeline.Options) {
	data, err := os.ReadFile(file)
	if err != nil {
		t.Fatal(err)
	}
	known := map[string]bool{}
	for _, rule := range pipeline.Describe() {
		known[rule.ID] = true
	}
	input := []yaml.Input{{Name: file, Data: data}}
	for _, options := range targets {
		label := cmp.Or(string(options.Engine), "argocd "+options.ArgoCDVersion)
		options.Namespace, options.AllowEmpty = strings.TrimSuffix(filepath.Base(file), ".yaml"), true
		before, err := check.Judge(check.Source{Name: file, Inputs: input}, options)
		if err != nil {
			t.Fatal(err)
		}
		transforming := options
		for _, f := range before.Findings {
			if !known[f.Rule] || f.Remedy == "" || len(f.Steps) == 0 {
				t.Errorf("%s: a finding needs a rule that exists, a remedy and a step: %+v", label, f)
			}
		}
		for rule := range known {
			transforming.Accept = append(transforming.Accept, rule)
		}
		result, err := transform.Run(transforming, transform.Input(input[0]))
		if err != nil {
			t.Fatal(err)
		}
		after, err := check.Judge(check.Source{
			Name: file, Inputs: []yaml.Input{{Name: "output", Data: result.Manifests}},
		}, options)
		if err != nil {
			t.Fatal(err)
		}
		for _, f := range after.Findings {
			announced := slices.ContainsFunc(slices.Concat(before.Findings, before.Remaining),
				func(old finding.Finding) bool {
					return old.Fix != finding.ByDefault && strings.HasPrefix(f.Object.Name, old.Object.Name) &&
						slices.Equal(old.Effects, f.Effects)
				})
			if f.Severity == finding.Error && (!announced || f.Fix == finding.ByDefault) {
				t.Errorf("%s: [%s] %s: %s", label, f.Rule, f.Object, f.Message)
			}
		}
	}
}
