package transform

import (
	"errors"
	"slices"

	"github.com/rehook/rehook/internal/release"
	"github.com/rehook/rehook/internal/rules"
	"github.com/rehook/rehook/internal/stream"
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
	return run(stream.ParseOnDemand, options, inputs)
}

func run(mode stream.Mode, options Options, inputs []Input) (Result, error) {
	settings, err := options.settings()
	if err != nil {
		return Result{}, err
	}
	files := make([]stream.Input, len(inputs))
	for i, input := range inputs {
		files[i] = stream.Input(input)
	}
	s, err := stream.Read(mode, files...)
	if err != nil {
		return Result{}, err
	}
	ordered, findings, err := apply(s, options, settings)
	if err != nil {
		return Result{Findings: findings}, err
	}
	var text []byte
	if ordered != nil {
		text, err = stream.Join(ordered)
	} else {
		text, err = s.Bytes()
	}
	if err != nil {
		return Result{}, err
	}
	return Result{Manifests: text, Findings: findings}, nil
}

// apply runs the engine's rules. It returns manifests only if a rule has chosen their order.
func apply(s *stream.Stream, options Options, settings rules.Settings) ([]*stream.Manifest, []Finding, error) {
	r, err := load(s, options)
	if err != nil {
		return nil, nil, err
	}
	if options.Rerender != nil {
		settings.Rerender = func() (*release.Release, error) { return rerender(options, r.Namespace) }
	}
	pass, edits := rules.NewPass(r, settings), newEditLog(r, options.OnEdit)
	for _, rule := range options.rules() {
		if err := pass.Run(rule); err != nil {
			return nil, nil, err
		}
		if err := edits.record(rule.ID); err != nil {
			return nil, nil, err
		}
	}
	if options.AnnotateWarnings {
		annotateWarnings(pass)
	}
	pass.Finish()
	if err := s.Err(); err != nil {
		return nil, nil, err
	}
	findings := publish(pass.Findings)
	if slices.ContainsFunc(findings, func(f Finding) bool { return f.Fails(options.Strict) }) {
		return nil, findings, ErrFindings
	}
	if pass.Output == nil {
		return nil, findings, nil
	}
	ordered := make([]*stream.Manifest, len(pass.Output))
	for i, o := range pass.Output {
		ordered[i] = o.Manifest
	}
	return ordered, findings, nil
}

func load(s *stream.Stream, options Options) (*release.Release, error) {
	r, err := release.Load(s, options.Namespace)
	if err != nil {
		return nil, err
	}
	objects := r.Objects()
	if len(objects) == 0 && !options.AllowEmpty {
		return nil, errors.New("the input has no objects, as after a failed render, and empty output would prune the application; if it is meant to be empty, use --allow-empty")
	}
	for _, o := range objects {
		if err := checkRules(o.Steering.Accept, o.Steering.Disable); err != nil {
			return nil, o.Place.Errorf("%s: %w", o, err)
		}
	}
	return r, nil
}

func rerender(options Options, namespace string) (*release.Release, error) {
	text, err := options.Rerender()
	if err != nil {
		return nil, err
	}
	s, err := stream.Read(stream.ParseOnDemand, stream.Input{Name: "second render", Data: text})
	if err != nil {
		return nil, err
	}
	return release.Load(s, namespace)
}
