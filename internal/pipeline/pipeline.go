// Package pipeline runs an engine's rules over a release. Every command and host goes through it.
package pipeline

import (
	"cmp"
	"errors"
	"slices"

	"github.com/rehook/rehook/internal/engine/plain"
	"github.com/rehook/rehook/internal/finding"
	"github.com/rehook/rehook/internal/pass"
	"github.com/rehook/rehook/internal/predict"
	"github.com/rehook/rehook/internal/release"
	"github.com/rehook/rehook/internal/yaml"
)

// ErrFindings is returned, with the findings, when an error has not been accepted, or under [Options.Strict] a warning.
var ErrFindings = errors.New("findings failed the run")

// Result is the outcome of a run. It is also returned with [ErrFindings], and must not be written then.
type Result struct {
	// Findings has errors first, then warnings, then notes.
	Findings []finding.Finding
	// Namespace is the release's, as given or inferred.
	Namespace string

	// Life is what the engine will do with the output.
	Life predict.Life

	brief   *brief
	stream  *yaml.Stream
	ordered []*yaml.Manifest // nil unless a rule has chosen an order
}

// Run transforms the inputs as one release. An error other than [ErrFindings] means bad input or bad options.
func Run(options Options, inputs ...yaml.Input) (Result, error) {
	if options.Strict || options.ToFile {
		return run(yaml.ParseAll, options, inputs)
	}
	return run(yaml.ParseOnDemand, options, inputs)
}

func run(mode yaml.Mode, options Options, inputs []yaml.Input) (Result, error) {
	if err := options.Validate(); err != nil {
		return Result{}, err
	}
	s, err := yaml.Read(mode, inputs...)
	if err != nil {
		return Result{}, err
	}
	return Apply(s, options)
}

// Apply changes the stream with the engine's rules, or with only the chosen ones and what they require.
func Apply(s *yaml.Stream, options Options, chosen ...string) (Result, error) {
	settings, err := options.settings()
	if err != nil {
		return Result{}, err
	}
	list := Target(options).Rules
	if options.Event != "" {
		list = EventRules
	}
	if len(chosen) > 0 {
		if list, settings.Standalone, err = Choose(list, chosen); err != nil {
			return Result{}, err
		}
	}
	s.MeasureAhead(plain.MaxClientSideBytes)
	r, err := load(s, options)
	if err != nil {
		return Result{}, err
	}
	r.Mark(options.facts.Changes)

	p, edits, brief := pass.New(r, settings), newEditLog(r, options.OnEdit), newBrief(r, options, settings.ArgoCD)
	for _, rule := range list {
		if err := p.Run(rule); err != nil {
			return Result{}, err
		}
		if err := edits.record(rule.ID); err != nil {
			return Result{}, err
		}
		brief.after(rule.ID)
	}
	// An event may well have nothing to run, and no engine is given that output.
	if len(r.Objects()) == 0 && !options.AllowEmpty && options.Event == "" {
		return Result{}, errEmpty("no object is left, as when a release has only hooks that are left out", options.Host)
	}
	result := Result{Namespace: r.Namespace, brief: brief, stream: s}
	if p.Output != nil {
		result.ordered = make([]*yaml.Manifest, len(p.Output))
		for i, o := range p.Output {
			result.ordered[i] = o.Manifest
		}
	}
	judged, err := result.judgeOutput(options.Event != "")
	if err != nil {
		return Result{}, err
	}
	if len(chosen) > 0 {
		judged.Differences = slices.DeleteFunc(judged.Differences, func(d finding.Difference) bool {
			return find(list, d.Rule) == nil && !slices.Contains(chosen, d.Rule)
		})
	}
	differences := append(p.Said(), judged.Differences...)
	if changes := options.facts.Changes; changes != nil {
		differences = append(differences, changes.Said...)
	}
	result.Life, result.Findings = judged.Life, result.Finish(differences...)
	if options.AnnotateWarnings {
		annotateWarnings(r, result.Findings)
	}
	p.Finish()
	if err := cmp.Or(edits.record(""), s.Err()); err != nil {
		return Result{}, err
	}
	if slices.ContainsFunc(result.Findings, func(f finding.Finding) bool { return f.Fails(options.Strict) }) {
		return result, ErrFindings
	}
	return result, nil
}

func load(s *yaml.Stream, options Options) (*release.Release, error) {
	r, err := release.Load(s, options.Namespace)
	if err != nil {
		return nil, err
	}
	objects := r.Objects()
	if len(objects) == 0 && !options.AllowEmpty {
		return nil, errEmpty("the input has no objects, as after a failed render", options.Host)
	}
	for _, o := range objects {
		if err := checkRules(o.Overrides.Accept, o.Overrides.Disable); err != nil {
			return nil, o.Place.Errorf("%s: %w", o, err)
		}
	}
	return r, nil
}

func errEmpty(cause string, host finding.Host) error {
	return errors.New(cause + ", and empty output would prune the application; if it is meant to be empty, use " +
		host.Spell(finding.AllowEmpty))
}
