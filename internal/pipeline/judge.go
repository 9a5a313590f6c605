package pipeline

import (
	"slices"

	"github.com/rehook/rehook/internal/finding"
	"github.com/rehook/rehook/internal/pass"
	"github.com/rehook/rehook/internal/predict"
	"github.com/rehook/rehook/internal/release"
)

// Operations returns those that manifests for the options' lifecycle go through.
func Operations(o Options) []predict.Operation {
	switch o.Lifecycle {
	case "install":
		return []predict.Operation{predict.Install, predict.Delete}
	case "upgrade":
		return []predict.Operation{predict.Upgrade, predict.Delete}
	}
	return predict.Operations
}

// wish is what the user has asked for one object of the input.
type wish struct {
	object    *release.Object
	overrides release.Overrides
	hook      release.HelmHook
}

// judge holds all that the judge is told beside the manifests: the options, and the overrides as they matched.
type judge struct {
	options Options
	setup   predict.Setup
	wishes  []wish // in the input's order
}

func newJudge(r *release.Release, options Options, settings pass.Settings) *judge {
	target := Target(options)
	j := &judge{options: options, setup: predict.Setup{
		Simulator: target.Simulator, Version: settings.ArgoCD, Operations: Operations(options), CanBeExact: target.Supports.Exact && !options.Exact,
		HelmWaits: options.Wait != nil && *options.Wait,
	}}
	for _, o := range r.Objects() {
		j.wishes = append(j.wishes, wish{object: o})
	}
	return j
}

// after takes note of the user's wishes once a rule that applies them has run.
func (j *judge) after(rule string) {
	if rule != finding.RuleOverride && rule != finding.RuleNoHooks {
		return
	}
	for i := range j.wishes {
		w := &j.wishes[i]
		switch w.overrides, w.hook = w.object.Overrides, w.object.Hook; {
		case w.object.Removed():
			w.hook = release.HelmHook{Declared: true}
		case w.overrides.Ordinary:
			w.hook = release.HelmHook{}
		}
	}
}

// predict plays the engine with the output, or with the chart itself if that is nil.
// Behind rehook, the yardstick is Helm with a chart that says what the overrides do.
func (j *judge) predict(chart, output *release.Release) (*predict.Chart, predict.Prediction, map[finding.Object]wish, error) {
	wishes := map[finding.Object]wish{}
	for i, o := range chart.Objects() {
		w := j.wishes[i]
		if wishes[o.Describe()] = w; output != nil {
			o.Overrides, o.Hook, o.Tracked, o.Events = w.overrides, w.hook, !w.hook.Declared, w.hook.Events
		}
	}
	if output == nil {
		output = chart
	}
	played := predict.Read(chart)
	prediction, err := played.Predict(j.setup, output)
	for i := range prediction.Findings {
		f := &prediction.Findings[i]
		w := wishes[f.Object]
		if output != chart && f.Rule == finding.RuleState && !j.isOff(f.Rule, w) && !w.overrides.LeaveAlone {
			f.Rule, f.Remedy = finding.RuleRecreatedData, RuleOf(finding.RuleRecreatedData).Remedy
		}
		f.Accepted = slices.Contains(j.options.Accept, f.Rule) || slices.Contains(w.overrides.Accept, f.Rule)
	}
	// Turning off a rule that changes nothing can only mean to silence it.
	prediction.Findings = slices.DeleteFunc(prediction.Findings, func(f finding.Finding) bool {
		return RuleOf(f.Rule).Phase == pass.Inspect && j.isOff(f.Rule, wishes[f.Object])
	})
	return played, prediction, wishes, err
}

func (j *judge) isOff(rule string, w wish) bool {
	return slices.Contains(j.options.Disable, rule) || slices.Contains(w.overrides.Disable, rule)
}

// judgeOutput adds to the rules' findings what the engine will do with the output. Only the listed rules' IDs are reported, if any are.
func (j *judge) judgeOutput(p *pass.Pass, result Result, only []*pass.Rule) (predict.Prediction, error) {
	chart, err := result.Chart()
	if err != nil {
		return predict.Prediction{}, err
	}
	output, err := result.Output(result.Namespace)
	if err != nil {
		return predict.Prediction{}, err
	}
	_, prediction, wishes, err := j.predict(chart, output)
	told := toldBy(p)
	var untold []finding.Finding
	for _, f := range prediction.Findings {
		if (only == nil || slices.Contains(only, RuleOf(f.Rule))) && !told.explains(f) {
			untold = append(untold, f)
		}
	}
	for _, f := range untold {
		w := wishes[f.Object]
		// An application that syncs today must go on syncing, unless that destroys what Helm writes only once.
		if f.Severity == finding.Error && !destroysInstallData(f, w) {
			f.Severity, f.Breaks = finding.Warning, true
		}
		switch {
		case f.Severity == finding.Note || !f.Settings.IsZero():
		case j.isOff(f.Rule, w):
			f.Remedy += " Or turn the rule " + f.Rule + " on again."
		case w.overrides.LeaveAlone && !w.object.IsHelper():
			f.Remedy += " Or remove its `leaveAlone` override."
		}
		p.ReportJudged(w.object, f)
	}
	return prediction, err
}

func destroysInstallData(f finding.Finding, w wish) bool {
	return f.Rule == finding.RuleRecreatedData && slices.Contains(f.Effects, finding.Lost) && w.hook.Declared &&
		((w.hook.Events & release.Sync).Only(release.Install) || w.object.IsCRD())
}

// Alone plays the engine with the input as it was read.
func (r Result) Alone() (*predict.Chart, predict.Prediction, error) {
	chart, err := r.Chart()
	if err != nil {
		return nil, predict.Prediction{}, err
	}
	played, prediction, _, err := r.judge.predict(chart, nil)
	return played, prediction, err
}
