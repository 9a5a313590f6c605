package pipeline

import (
	"cmp"
	"errors"
	"slices"
	"strings"

	"github.com/rehook/rehook/internal/finding"
	"github.com/rehook/rehook/internal/release"
	"github.com/rehook/rehook/internal/yaml"
)

// PatchesResult is a part of a HelmRelease, and what remains with it.
type PatchesResult struct {
	Text     []byte
	Findings []finding.Finding
	// HoldsSecret is set if a patch has a Secret's values.
	HoldsSecret bool
}

// Patches transforms the inputs with the engine helm.
// Like [pipeline.Run], it returns the findings also when they fail the run.
func Patches(options Options, inputs ...yaml.Input) (PatchesResult, error) {
	whole, err := Run(options, inputs...)
	if err != nil && !errors.Is(err, ErrFindings) {
		return PatchesResult{}, err
	}
	// Half of their work, such as a Job that names an account which no patch can add, would do harm.
	options.Disable = slices.Concat(options.Disable, []string{finding.RulePostDeleteRBAC, finding.RuleHelmTwins})
	patched, err := Run(options, inputs...)
	if err != nil && !errors.Is(err, ErrFindings) {
		return PatchesResult{}, err
	}
	chart, err := patched.Chart()
	if err != nil {
		return PatchesResult{}, err
	}
	w := patchWriter{chart: chart}
	for _, f := range whole.Findings {
		if f.Rule == finding.RulePostDeleteRBAC && f.IsEdit {
			w.report(f.Object, uncopied.Of())
			// The judge has found the same, and blames the rule that is turned off above.
			patched.Findings = slices.DeleteFunc(patched.Findings, func(judged finding.Finding) bool {
				return judged.Rule == f.Rule && judged.Object == f.Object
			})
		}
	}
	text, err := yaml.Encode(w.helmRelease(patched.Edited()))
	if err != nil {
		return PatchesResult{}, err
	}
	patched.Add(w.differences...)
	if slices.ContainsFunc(patched.Findings, func(f finding.Finding) bool { return f.Fails(options.Strict) }) {
		return PatchesResult{Findings: patched.Findings}, ErrFindings
	}
	return PatchesResult{Text: text, Findings: patched.Findings, HoldsSecret: w.holdsSecret}, nil
}

type patchWriter struct {
	chart       *release.Release
	differences []finding.Difference
	holdsSecret bool
	stems       map[release.Key][]*release.Object
}

var (
	uncopied = &finding.Cause{
		Rule: finding.RulePatches, Grade: finding.Harm, Effects: []string{finding.Stuck},
		Message: "No patch can add the copies of its account and rights that it needs at post-delete.",
	}
	unpatched = &finding.Cause{
		Rule: finding.RulePatches, Grade: finding.Differs, Title: "A change has no patch", Message: "%s",
	}
	newStrategy = &finding.Cause{
		Rule: finding.RulePatches, Grade: finding.Edited, Message: "%s",
		Remedy: finding.Say("Before helm-controller 1.6, leave postRenderStrategy out."),
	}
)

func (w *patchWriter) report(o finding.Object, d finding.Difference) {
	d.Object = o
	w.differences = append(w.differences, d)
}

// helmRelease takes what has become of each of the chart's objects.
func (w *patchWriter) helmRelease(edited []*yaml.Manifest) *yaml.Node {
	strategy := w.strategy()
	list := yaml.List()
	for i, o := range w.chart.Objects() {
		patch, expressed := patchFor(o, edited[i])
		switch {
		case patch == nil && expressed:
		case o.IsInCRDFolder():
			w.report(o.Describe(), unpatched.Of("No patch reaches it: Helm does not send crds/ to a post-renderer."))
		case strategy == noHooks && o.Helm().Declared:
			w.report(o.Describe(), unpatched.Of("No patch reaches it, since hooks must be kept from kustomize."))
		case !expressed:
			w.report(o.Describe(), unpatched.Of(
				"No patch is printed: the change is inside a list, and a patch would freeze the whole list."))
		case strategy == separate && edited[i] != nil && isHook(edited[i]) != o.Helm().Declared:
			w.report(o.Describe(), unpatched.Of(
				"No patch is printed: hooks and ordinary objects are patched apart, so neither can become the other."))
		default:
			if o.IsSecret() && cmp.Or(yaml.Get(patch, "data"), yaml.Get(patch, "stringData")) != nil {
				w.holdsSecret = true
			}
			text, _ := yaml.Encode(patch) // its values were parsed from YAML
			entry := yaml.Map()
			yaml.Set(entry, "target", w.target(o))
			yaml.Set(entry, "patch", yaml.String(strings.TrimPrefix(string(text), "---\n")))
			yaml.Append(list, entry)
		}
	}
	root, renderers := yaml.Map(), yaml.List()
	spec := yaml.Ensure(root, "spec")
	if strategy != combined {
		yaml.Set(spec, "postRenderStrategy", yaml.String(strategy))
	}
	if len(list.Content) > 0 {
		renderer := yaml.Map()
		yaml.Set(yaml.Ensure(renderer, "kustomize"), "patches", list)
		yaml.Append(renderers, renderer)
	}
	yaml.Set(spec, "postRenderers", renderers)
	return root
}

func isHook(m *yaml.Manifest) bool {
	return m.Get("metadata", "annotations", release.HelmHookAnnotation) != nil
}

// The values of postRenderStrategy, which say how hooks reach kustomize.
const (
	combined = "combined"
	separate = "separate"
	noHooks  = "nohooks"
)

// strategy gets the chart past kustomize, which refuses twins and objects with no name before it reads any patch.
func (w *patchWriter) strategy() string {
	strategy := combined
	for _, o := range w.chart.Objects() {
		twins := w.chart.Named(o.Key)
		earlier := twins[:max(slices.Index(twins, o), 0)]
		sameSort := slices.ContainsFunc(earlier, func(twin *release.Object) bool {
			return twin.Helm().Declared == o.Helm().Declared
		})
		switch {
		case (sameSort || o.Name == "") && !o.Helm().Declared:
			w.report(o.Describe(), unpatched.Of(
				"Kustomize refuses it before any patch applies: it has no name, or that of another ordinary object."))
		case sameSort || o.Name == "":
			strategy = noHooks
			w.report(o.Describe(), newStrategy.Of(
				"It has no name, or that of another hook, so postRenderStrategy keeps all hooks from kustomize."))
		case len(earlier) > 0:
			if strategy == combined {
				strategy = separate
			}
			w.report(o.Describe(), newStrategy.Of("A hook and an ordinary object share this name. "+
				"No patch can part them, so postRenderStrategy sends them to kustomize apart."))
		}
	}
	return strategy
}
