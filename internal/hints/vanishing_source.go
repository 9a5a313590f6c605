package hints

import (
	"slices"
	"strings"

	"github.com/rehook/rehook/internal/engine/argocd"
	"github.com/rehook/rehook/internal/finding"
	"github.com/rehook/rehook/internal/release"
	"github.com/rehook/rehook/internal/yaml"
)

// VanishingSourceRemedy is what to do about it.
const VanishingSourceRemedy = "Render from a folder that stays, with the application's own values in an optional file (`ignoreMissingValueFiles`). " +
	"Or remove an application in two steps: `exclude` its folder in the generator, and delete the folder once the application is gone."

// vanishingSources reports the ApplicationSets whose applications lose their source before deletion.
func vanishingSources(r *release.Release, report Report) {
	for _, o := range r.Select(func(o *object) bool { return argocd.IsApplicationSet(o) && !o.NeverApplied }) {
		var folder, branch bool
		sources := applicationSources(o)
		for _, generator := range argocd.Generators(o) {
			switch generator.Type {
			case "git":
				folder = folder || slices.ContainsFunc(sources, func(source *yaml.Node) bool { return rendersFromFolder(source, generator.Spec) })
			case "pullRequest", "scmProvider":
				branch = branch || (generator.Type == "pullRequest" || usesAllBranches(generator.Spec)) &&
					slices.ContainsFunc(sources, func(source *yaml.Node) bool {
						return usesParameter(yaml.Text(source, "targetRevision"), "branch", "branch_slug", "branchNormalized")
					})
			}
		}
		if folder {
			report(o, finding.Finding{
				Severity: finding.Warning, Effects: []string{finding.Skipped, finding.Stuck}, Remedy: VanishingSourceRemedy,
				Message: "Removing a folder deletes its application, and its delete hooks with it. If it has any, they never run, and deletion may hang.",
			})
		}
		if branch {
			report(o, finding.Finding{
				Severity: finding.Warning, Effects: []string{finding.Skipped, finding.Stuck},
				Message: "Its applications render from a branch that is deleted with them. If they have delete hooks, those never run, and deletion may hang.",
				Remedy:  "Set `targetRevision` to the commit, which outlives the branch: the parameter `head_sha`, or `sha` for an SCM provider.",
			})
		}
	}
}

func applicationSources(o *object) []*yaml.Node {
	var sources []*yaml.Node
	for _, template := range argocd.ApplicationTemplates(o) {
		sources = append(append(sources, yaml.Get(template, "spec", "source")), yaml.Items(template, "spec", "sources")...)
	}
	return sources
}

func rendersFromFolder(source, generator *yaml.Node) bool {
	repository := func(n *yaml.Node) string {
		return strings.TrimSuffix(strings.TrimRight(yaml.Text(n, "repoURL"), "/"), ".git")
	}
	inRepository := repository(source) == repository(generator) || strings.Contains(repository(source), "{{")
	if inRepository && usesParameter(yaml.Text(source, "path"), "path") {
		return true
	}
	return !yaml.True(source, "helm", "ignoreMissingValueFiles") && slices.ContainsFunc(yaml.Texts(source, "helm", "valueFiles"), func(file string) bool {
		return (inRepository || strings.HasPrefix(file, "$")) && usesParameter(file, "path")
	})
}

func usesAllBranches(generator *yaml.Node) bool {
	for _, provider := range yaml.Fields(generator) {
		if yaml.True(provider, "allBranches") {
			return true
		}
	}
	return false
}

var templateExpression = release.Pattern(`(?s)\{\{.*?\}\}`)

// usesParameter reads both of an ApplicationSet's template languages, and allows for a prefix before the name.
func usesParameter(text string, names ...string) bool {
	for _, expression := range templateExpression().FindAllString(text, -1) {
		words := strings.FieldsFunc(expression, func(r rune) bool { return strings.ContainsRune("{}.|()[]\"$- \t\n", r) })
		if slices.ContainsFunc(words, func(word string) bool { return slices.Contains(names, word) }) && !slices.Contains(words, "values") {
			return true
		}
	}
	return false
}
