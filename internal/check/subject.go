// Package check says what will go wrong if a release reaches an engine as it is, what
// remains behind rehook, and which flags or settings remove the rest.
package check

import (
	"errors"
	"slices"

	"github.com/rehook/rehook/internal/engine/argocd"
	"github.com/rehook/rehook/internal/finding"
	"github.com/rehook/rehook/internal/pipeline"
	"github.com/rehook/rehook/internal/yaml"
)

// Subject is one release, played with Helm, with the engine alone, and behind rehook.
type Subject struct {
	Alone  pipeline.Alone
	Behind pipeline.Result

	options pipeline.Options
	source  Source
}

// Open reads a release and plays it. It refuses all that the filter refuses.
func Open(source Source, options pipeline.Options) (*Subject, error) {
	mode := yaml.ParseOnDemand
	options = pipeline.WithApplication(options, source.Application)
	if source.Chart != nil {
		options = pipeline.WithChanges(options, source.Chart.Changes)
	} else if source.Application == nil {
		// No other program has read these files yet.
		mode = yaml.ParseAll
	}
	s := &Subject{source: source, options: options}
	// The flags that are tried later make no edits that anyone asked to see.
	s.options.OnEdit = nil
	var err error
	if s.Behind, err = s.run(mode, options); err != nil {
		return nil, err
	}
	s.Alone, err = s.Behind.Alone()
	return s, err
}

// run transforms the release, whatever the findings.
func (s *Subject) run(mode yaml.Mode, options pipeline.Options) (pipeline.Result, error) {
	read, err := yaml.Read(mode, s.source.Manifests()...)
	if err != nil {
		return pipeline.Result{}, err
	}
	// A release of which nothing is left can still be judged.
	options.AllowEmpty = options.AllowEmpty || len(read.Manifests()) > 0
	result, err := pipeline.Apply(read, options)
	if errors.Is(err, pipeline.ErrFindings) {
		err = nil
	}
	return result, err
}

// ToAccept returns the options without which errors stop rehook from writing the result.
func ToAccept(result pipeline.Result) []finding.Option {
	var options []finding.Option
	for _, f := range result.Findings {
		if option := finding.Accept(f.Rule); f.Fails(false) && !slices.Contains(options, option) {
			options = append(options, option)
		}
	}
	return options
}

// EngineName is what reports call the engine.
func EngineName(options pipeline.Options) string {
	return pipeline.Target(options).Simulator.Title(versionOf(options))
}

func versionOf(options pipeline.Options) argocd.Version {
	version, _ := argocd.ParseVersion(options.ArgoCDVersion) // checked with the options
	return version
}
