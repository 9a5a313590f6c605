package scan

import (
	"cmp"
	"path"
	"slices"
	"strconv"
	"strings"

	"k8s.io/apimachinery/pkg/util/validation"

	"github.com/rehook/rehook/internal/engine/argocd"
	"github.com/rehook/rehook/internal/finding"
)

const guard = "`{name: " + argocd.EnabledParameter + ", path: " + argocd.GuardPath + "}` to helm.fileParameters"

var (
	unguarded = &finding.Cause{
		Rule: finding.RuleOptIn, Grade: finding.Risk, Title: "The opt-in does not fail closed",
		Message: "It opts in only through helm.parameters. If the stand-in goes missing, or a file replaces " +
			"those parameters, Argo CD syncs the chart without rehook and shows no error.",
		Remedy: finding.Say("Add " + guard + ", which the real Helm refuses."),
	}
	overriddenOptIn = &finding.Cause{
		Rule: finding.RuleOptIn, Grade: finding.Risk, Title: "A file drops the opt-in",
		Message: "%s replaces the Application's helm.parameters, so Argo CD syncs the chart without rehook.",
		Remedy:  finding.Say("Add " + guard + ", which that file leaves alone."),
	}
	overriddenParameters = &finding.Cause{
		Rule: finding.RuleOptIn, Grade: finding.Risk, Title: "A file drops parameters of rehook's",
		Message: "%s replaces the Application's helm.%s, so Argo CD never passes on %s.",
		Remedy:  finding.Say("Repeat them in that file."),
	}
	sharedReleaseName = &finding.Cause{
		Rule: finding.RuleOptIn, Grade: finding.Harm, Effects: []string{finding.Stuck},
		Message: "Two of its sources have the release name %s, so the objects that rehook adds to them collide.",
		Remedy:  finding.Say("Give one of them another `helm.releaseName`."),
	}
)

// optInDifferences says where the Application's way of asking for rehook does not hold.
func (j judgedSource) optInDifferences(row *Row) (all []finding.Difference) {
	values, files := row.app.Spec.AllSources()[j.source.Index].RehookParameters()
	valuesLeft, filesLeft := j.source.Source().RehookParameters()
	without := func(names, others []string) []string {
		return slices.DeleteFunc(slices.Clone(names), func(name string) bool { return slices.Contains(others, name) })
	}
	optIn, enabled := finding.Settings{OptIn: true}, []string{argocd.EnabledParameter}
	switch {
	case j.source.IsPlugin || slices.Contains(filesLeft, argocd.EnabledParameter):
	case j.hasRehook():
		all = append(all, unguarded.Of().With(optIn))
	case slices.Contains(without(values, valuesLeft), argocd.EnabledParameter) && !isOptOut(row, j):
		all = append(all, overriddenOptIn.Of(j.source.OverrideOf("parameters")).With(optIn))
	}
	for i, lost := range [][]string{without(without(values, valuesLeft), enabled), without(files, filesLeft)} {
		if list := []string{"parameters", "fileParameters"}[i]; len(lost) > 0 {
			all = append(all, overriddenParameters.Of(j.source.OverrideOf(list), list, strings.Join(lost, ", ")))
		}
	}
	if j.hasRehook() && j.hasHelpers && slices.ContainsFunc(row.sources, func(other judgedSource) bool {
		return other.hasRehook() && other.hasHelpers && other.options.ReleaseName == j.options.ReleaseName
	}) {
		d, source := sharedReleaseName.Of(j.options.ReleaseName), j.source.Source()
		name := j.options.ReleaseName + "-" + strings.ToLower(path.Base(cmp.Or(source.Chart, source.Path)))
		if validation.IsDNS1123Label(name) != nil || slices.ContainsFunc(row.sources, func(other judgedSource) bool {
			return other.options.ReleaseName == name
		}) {
			name = j.options.ReleaseName + "-" + strconv.Itoa(j.source.Index+1)
		}
		d.Option = finding.Option{Key: finding.ReleaseName.Key, Value: name}
		all = append(all, d)
	}
	return all
}

func isOptOut(row *Row, j judgedSource) bool {
	for _, p := range row.app.Spec.AllSources()[j.source.Index].Helm.Parameters {
		if on, _ := strconv.ParseBool(p.Value); p.Name == argocd.EnabledParameter {
			return !on
		}
	}
	return false
}
