package pipeline

import (
	"bytes"
	"errors"
	"io"
	"os"
	"path/filepath"
	"testing"

	kyaml "sigs.k8s.io/kustomize/kyaml/yaml"

	"github.com/rehook/rehook/internal/engine"
	"github.com/rehook/rehook/internal/finding"
	"github.com/rehook/rehook/internal/yaml"
)

var fuzzedOptions = []Options{
	{}, {ArgoCDVersion: "2.10"}, {ArgoCDVersion: "2.13", AnnotationsOnly: true},
	{AnnotationsOnly: true, Namespace: "shop"},
	{Lifecycle: "install"}, {Engine: engine.Helm}, {Engine: engine.Flux}, {Engine: engine.Plain},
	{Event: "post-delete"},
}

func caseTexts(t testing.TB) [][]byte {
	names, err := filepath.Glob("../../testdata/cases/*.yaml")
	if err != nil || len(names) == 0 {
		t.Fatalf("no cases: %v", err)
	}
	texts := make([][]byte, len(names))
	for i, name := range names {
		if texts[i], err = os.ReadFile(name); err != nil {
			t.Fatal(err)
		}
	}
	return texts
}

// FuzzRun checks that whatever is accepted gives YAML that a second run leaves unchanged.
func FuzzRun(f *testing.F) {
	for _, text := range caseTexts(f) {
		for choice := range fuzzedOptions {
			f.Add(text, uint8(choice))
		}
	}
	var all []string
	for _, rule := range Describe() {
		all = append(all, rule.ID)
	}
	f.Fuzz(func(t *testing.T, data []byte, choice uint8) {
		options := fuzzedOptions[int(choice)%len(fuzzedOptions)]
		options.Accept, options.AllowEmpty = all, true
		pieces, _, err := piecesOf(yaml.ParseAll, options, []yaml.Input{{Name: "in", Data: data}})
		if err != nil {
			if pieces != nil {
				t.Fatalf("output despite %v", err)
			}
			return
		}
		first := bytes.Join(pieces, nil)
		for decoder := kyaml.NewDecoder(bytes.NewReader(first)); ; {
			if err := decoder.Decode(&kyaml.Node{}); errors.Is(err, io.EOF) {
				break
			} else if err != nil {
				t.Fatalf("the output does not parse: %v\n%s", err, first)
			}
		}
		second, _, err := piecesOf(yaml.ParseOnDemand, options, []yaml.Input{{Name: "output", Data: first}})
		if err != nil || !bytes.Equal(first, bytes.Join(second, nil)) {
			t.Fatalf("fed back (error: %v), the output\n%s\nbecomes\n%s", err, first, bytes.Join(second, nil))
		}
	})
}

func piecesOf(mode yaml.Mode, options Options, inputs []yaml.Input) ([][]byte, []finding.Finding, error) {
	result, err := run(mode, options, inputs)
	if err != nil {
		return nil, result.Findings, err
	}
	pieces, err := result.Pieces()
	return pieces, result.Findings, err
}
