package predict

import (
	"slices"
	"strings"

	"github.com/rehook/rehook/internal/engine/argocd"
	"github.com/rehook/rehook/internal/finding"
	"github.com/rehook/rehook/internal/release"
	"github.com/rehook/rehook/internal/yaml"
)

var (
	unlistedFinalizers = &cause{
		Rule: finding.RuleApplicationSetFinalizers, Grade: finding.Harm, Effects: skipped,
		Message: "Its applications never run their post-delete hooks, since its template does not list %s.",
	}
	vanishingFolder = &cause{
		Rule: finding.RuleVanishingSource, Grade: finding.Risk, Effects: []string{finding.Skipped, finding.Stuck},
		Message: "Removing a folder deletes its application, and its delete hooks with it. " +
			"If it has any, they never run, and deletion may hang.",
	}
	vanishingBranch = &cause{
		Rule: finding.RuleVanishingSource, Grade: finding.Risk, Effects: []string{finding.Skipped, finding.Stuck},
		Message: "Its applications render from a branch that is deleted with them. If they have delete hooks, those " +
			"never run, and deletion may hang.",
		Remedy: say("Set `targetRevision` to the commit, which outlives the branch: the parameter `head_sha`, or " +
			"`sha` for an SCM provider."),
	}
)

// checkApplicationSet finds what keeps the delete hooks of a set's applications from running.
func (c *cluster) checkApplicationSet(o *object) {
	if c.Simulator.HasHooks() && argocd.LacksFinalizers(o) {
		d := unlistedFinalizers.Of(strings.Join(argocd.PostDeleteFinalizers, " and "))
		c.reportWithout(argocd.KeepsHookFinalizers, finding.Delete, o, d)
	}
	sources := applicationSources(o)
	for _, generator := range argocd.Generators(o) {
		fromFolder := func(source *yaml.Node) bool { return rendersFromFolder(source, generator.Spec) }
		switch {
		case generator.Type == "git" && slices.ContainsFunc(sources, fromFolder):
			c.reportAt(finding.Delete, o, vanishingFolder.Of().GuessedIf(true))
		case generator.Type != "pullRequest" && (generator.Type != "scmProvider" || !usesAllBranches(generator.Spec)):
		case slices.ContainsFunc(sources, rendersFromBranch):
			c.reportAt(finding.Delete, o, vanishingBranch.Of().GuessedIf(true))
		}
	}
}

func rendersFromBranch(source *yaml.Node) bool {
	return usesParameter(yaml.Text(source, "targetRevision"), "branch", "branch_slug", "branchNormalized")
}

func applicationSources(o *object) []*yaml.Node {
	var sources []*yaml.Node
	for _, template := range argocd.ApplicationTemplates(o) {
		sources = append(append(sources, yaml.Get(template, "spec", "source")),
			yaml.Items(template, "spec", "sources")...)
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
	return !yaml.True(source, "helm", "ignoreMissingValueFiles") &&
		slices.ContainsFunc(yaml.Texts(source, "helm", "valueFiles"), func(file string) bool {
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
		words := strings.FieldsFunc(expression, func(r rune) bool {
			return strings.ContainsRune("{}.|()[]\"$- \t\n", r)
		})
		if slices.ContainsFunc(words, func(word string) bool { return slices.Contains(names, word) }) &&
			!slices.Contains(words, "values") {
			return true
		}
	}
	return false
}
