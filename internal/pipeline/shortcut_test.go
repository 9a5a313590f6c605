package pipeline

import (
	"bytes"
	"compress/gzip"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"pgregory.net/rapid"

	"github.com/rehook/rehook/internal/property"
	"github.com/rehook/rehook/internal/yaml"
	"github.com/rehook/rehook/internal/yaml/yamltest"
)

// modesDiffer runs with and without the short cut. The input must be valid.
func modesDiffer(options Options, text []byte) string {
	for _, rule := range Describe() {
		options.Accept = append(options.Accept, rule.ID)
	}
	inputs := []yaml.Input{{Name: "in", Data: text}}
	full, fullFindings, fullErr := piecesOf(yaml.ParseAll, options, inputs)
	short, shortFindings, shortErr := piecesOf(yaml.ParseOnDemand, options, inputs)
	if _, err := yaml.Read(yaml.ParseAll, inputs[0]); err != nil {
		return err.Error()
	}
	return cmp.Diff(fmt.Sprint(fullErr), fmt.Sprint(shortErr)) +
		cmp.Diff(string(bytes.Join(full, nil)), string(bytes.Join(short, nil))) + cmp.Diff(fullFindings, shortFindings)
}

func TestShortCutAgreesWithFullParse(t *testing.T) {
	cases := caseTexts(t)
	// Only large documents are skimmed.
	padding := strings.Repeat("x", 5<<10)
	property.Check(t, 200, func(t *rapid.T) {
		s, err := yaml.Read(yaml.ParseAll, yaml.Input{Data: cases[rapid.IntRange(0, len(cases)-1).Draw(t, "case")]})
		if err != nil {
			t.Fatal(err)
		}
		var text string
		for _, m := range s.Manifests() {
			root := m.Edit()
			yaml.Set(root, "padding", yaml.String(padding))
			yaml.Set(root, "extra", yamltest.Value(t, 2))
			// Written over two lines, this imitates a top-level key.
			yaml.Set(root, "decoy",
				yaml.String(rapid.SampledFrom([]string{"a kind:", "a metadata:", "a status:"}).Draw(t, "decoy")))
			if rapid.Bool().Draw(t, "shares metadata") {
				yaml.Set(root, "shared", yaml.Clone(yaml.Get(root, "metadata")))
			}
			text += "---\n" + yamltest.Write(t, root)
		}
		options := rapid.SampledFrom(fuzzedOptions).Draw(t, "options")
		options.AnnotateWarnings = rapid.Bool().Draw(t, "annotate")
		if diff := modesDiffer(options, []byte(text)); diff != "" {
			t.Fatalf("%s\non\n%s", strings.ReplaceAll(diff, padding, "x…"), strings.ReplaceAll(text, padding, "x…"))
		}
	})
}

func TestShortCutAgreesOnCorpus(t *testing.T) {
	names, _ := filepath.Glob("../../../shared/corpus/*.yaml")
	if len(names) == 0 {
		t.Skip("../../shared/corpus is absent")
	}
	for _, name := range names {
		text, err := os.ReadFile(name)
		if err != nil {
			t.Fatal(err)
		}
		if diff := modesDiffer(Options{}, text); diff != "" {
			t.Errorf("%s: %s", name, diff)
		}
	}
}

func TestShortCutAgreesOnLargeCRDs(t *testing.T) {
	packed, err := os.ReadFile("../../../shared/corpus/large/kube-prom-stack.yaml.gz")
	if err != nil {
		t.Skip("../../shared/corpus is absent")
	}
	unpacker, err := gzip.NewReader(bytes.NewReader(packed))
	if err != nil {
		t.Fatal(err)
	}
	text, err := io.ReadAll(unpacker)
	if err != nil {
		t.Fatal(err)
	}
	if diff := modesDiffer(Options{}, text); diff != "" {
		t.Error(diff)
	}
}
