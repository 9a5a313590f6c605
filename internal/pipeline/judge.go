package pipeline

import (
	"github.com/rehook/rehook/internal/engine/argocd"
	"github.com/rehook/rehook/internal/finding"
	"github.com/rehook/rehook/internal/predict"
	"github.com/rehook/rehook/internal/release"
)

// Steps returns the operations that manifests for the options' lifecycle go through.
func Steps(o Options) finding.Steps {
	other := map[string]finding.Steps{"install": finding.Upgrade, "upgrade": finding.Install}[o.Lifecycle]
	return (finding.Syncs | finding.Delete) &^ other
}

// wish is what the user has asked for one object of the input.
type wish struct {
	object    *release.Object
	overrides release.Overrides
	hook      release.HelmHook
}

// brief holds all that the judge is told beside the manifests: the options, and the overrides as they matched.
type brief struct {
	setup  predict.Setup
	policy finding.Policy
	wishes []wish // in the input's order
}

func newBrief(r *release.Release, options Options, version argocd.Version) *brief {
	target := Target(options)
	b := &brief{
		setup: predict.Setup{
			Simulator: target.Simulator, Version: version, Steps: Steps(options),
			CanBeExact: target.Supports.Exact && options.AnnotationsOnly,
			HelmWaits:  options.Wait, NoHooks: options.NoHooks, Disabled: options.Disable,
			NamespaceGiven: r.NamespaceGiven, Facts: options.facts,
		},
		policy: finding.Policy{
			Wishes:  finding.Wishes{Accept: options.Accept, Disable: options.Disable},
			Objects: map[finding.Object]finding.Wishes{}, BehindRehook: true, Strict: options.Strict,
			Host: options.Host,
		},
	}
	for _, o := range r.Objects() {
		b.wishes = append(b.wishes, wish{object: o})
	}
	return b
}

// after takes note of the user's wishes once a rule that applies them has run.
func (b *brief) after(rule string) {
	if rule != finding.RuleOverride && rule != finding.RuleNoHooks {
		return
	}
	for i := range b.wishes {
		w := &b.wishes[i]
		switch w.overrides, w.hook = w.object.Overrides, w.object.Hook; {
		case w.object.Removed():
			w.hook = release.HelmHook{Declared: true}
		case w.overrides.Ordinary:
			w.hook = release.HelmHook{}
		}
		if s := w.overrides; !w.object.IsHelper() && (len(s.Accept)+len(s.Disable) > 0 || s.LeaveAlone) {
			b.policy.Objects[w.object.Describe()] = finding.Wishes{
				Accept: s.Accept, Disable: s.Disable, LeaveAlone: s.LeaveAlone,
			}
		}
	}
}

// judgeOutput plays the engine with the output. The yardstick is Helm with a chart that says what the overrides do.
func (r Result) judgeOutput(isByHand bool) (predict.Prediction, error) {
	chart, err := r.Chart()
	if err != nil {
		return predict.Prediction{}, err
	}
	output, err := r.Output(r.Namespace)
	if err != nil {
		return predict.Prediction{}, err
	}
	for i, o := range chart.Objects() {
		w := r.brief.wishes[i]
		o.Overrides, o.Hook, o.Tracked, o.Events = w.overrides, w.hook, !w.hook.Declared, w.hook.Events
	}
	chart.Mark(r.brief.setup.Changes)
	if isByHand {
		return predict.Prediction{Differences: predict.Read(chart).PredictByHand(output)}, nil
	}
	return predict.Read(chart).Predict(r.brief.setup, output)
}

// Alone is what becomes of the input as it was read.
type Alone struct {
	// Chart has what Helm does, and Life what the engine does without rehook.
	Chart    *predict.Chart
	Life     predict.Life
	Findings []finding.Finding
}

// Alone plays the engine with the input as it was read.
func (r Result) Alone() (Alone, error) {
	input, err := r.Chart()
	if err != nil {
		return Alone{}, err
	}
	input.Mark(r.brief.setup.Changes)
	chart, policy := predict.Read(input), r.brief.policy
	prediction, err := chart.Predict(r.brief.setup, input)
	policy.BehindRehook = false
	return Alone{chart, prediction.Life, finding.Finish(policy, prediction.Differences...)}, err
}

// Finish makes findings of differences, by the options and the overrides of the run.
func (r Result) Finish(differences ...finding.Difference) []finding.Finding {
	return finding.Finish(r.brief.policy, differences...)
}

// Add adds what has come up after the run. It fails nothing.
func (r *Result) Add(differences ...finding.Difference) {
	r.Findings = append(r.Findings, r.Finish(differences...)...)
	finding.Sort(r.Findings)
}
