package hints

import (
	"slices"

	"github.com/rehook/rehook/internal/release"
	"github.com/rehook/rehook/internal/yaml"
)

// OptOutGap is an opt-out that steps have and pods of lifecycle hooks lack.
type OptOutGap struct {
	PodSetting
	Templates       []*yaml.Node // of hooks
	BeyondTemplates bool         // a hook runs where only podMetadata reaches
	EveryStep       bool         // podMetadata would change no step
}

// OptOutGaps finds the opt-outs that do not reach the pods of a workflow's lifecycle hooks.
func OptOutGaps(r *release.Release, o *object) []OptOutGap {
	spec := o.WorkflowSpec()
	calls := release.ReadWorkflowCalls(spec)
	if len(calls.Hooks)+len(calls.HookRefs) == 0 {
		return nil
	}
	isStep := map[*yaml.Node]bool{}
	var steps []*yaml.Node // their metadata
	for _, template := range calls.Steps {
		if isStep[template] = true; release.RunsInOwnPod(template) {
			steps = append(steps, yaml.Get(template, "metadata"))
		}
	}
	defaults := yaml.Get(spec, "templateDefaults", "metadata")
	beyondTemplates := len(calls.HookRefs) > 0 || HooksUseAgent(r, o)
	var gaps []OptOutGap
	for _, optOut := range optOuts() {
		byDefault := optOut.isIn(defaults)
		if !byDefault && !slices.ContainsFunc(steps, optOut.isIn) || optOut.isDecidedIn(yaml.Get(spec, "podMetadata")) {
			continue
		}
		gap := OptOutGap{PodSetting: optOut, BeyondTemplates: beyondTemplates}
		gap.EveryStep = byDefault || len(calls.StepRefs) == 0 &&
			!slices.ContainsFunc(steps, func(step *yaml.Node) bool { return !optOut.isDecidedIn(step) })
		for _, template := range calls.Hooks {
			if release.RunsInOwnPod(template) && !isStep[template] && !byDefault &&
				!optOut.isDecidedIn(yaml.Get(template, "metadata")) {
				gap.Templates = append(gap.Templates, template)
			}
		}
		if len(gap.Templates) > 0 || gap.BeyondTemplates {
			gaps = append(gaps, gap)
		}
	}
	return gaps
}

func optOuts() []PodSetting {
	var all []PodSetting
	for _, m := range meshes {
		for _, setting := range slices.Concat(m.podRefuses, m.off) {
			if !slices.Contains(all, setting) {
				all = append(all, setting)
			}
		}
	}
	return all
}
