package transform

import (
	"bytes"

	"github.com/rehook/rehook/internal/pipeline"
	"github.com/rehook/rehook/internal/yaml"
)

// Input is the content of one file: YAML or JSON, in UTF-8 or UTF-16.
type Input struct {
	// Name stands for the file in errors and findings.
	Name string
	Data []byte
}

// Result is the outcome of a run.
type Result struct {
	// Manifests is a YAML stream. It is nil if the run failed.
	Manifests []byte
	// Findings has errors first, then warnings, then notes.
	Findings []Finding
}

// Run transforms the inputs as one release. An error other than [ErrFindings]
// means bad input or bad options.
func Run(options Options, inputs ...Input) (Result, error) {
	files := make([]yaml.Input, len(inputs))
	for i, input := range inputs {
		files[i] = yaml.Input(input)
	}
	result, err := pipeline.Run(options, files...)
	var pieces [][]byte
	if err == nil {
		pieces, err = result.Pieces()
	}
	if err != nil {
		return Result{Findings: result.Findings}, err
	}
	return Result{Manifests: bytes.Join(pieces, nil), Findings: result.Findings}, nil
}
