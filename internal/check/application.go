package check

import (
	"slices"
	"strings"

	"github.com/rehook/rehook/internal/engine/argocd"
	"github.com/rehook/rehook/internal/finding"
	"github.com/rehook/rehook/internal/predict"
)

// Application is what an Argo CD Application really sets.
type Application struct {
	// Rehook is set if its manifests go through rehook.
	Rehook                     bool
	Automated, Prune, SelfHeal bool
	ServerSideDiff             bool
	// Generated is set if an ApplicationSet makes it.
	Generated               bool
	SyncOptions, Finalizers []string
	// IgnoreDifferences may have * for a group, a kind or a segment of a pointer, and no name or namespace.
	IgnoreDifferences []finding.IgnoredFields
}

// relevant leaves out what the Application has mended, and what it cannot suffer.
func (a *Application) relevant(findings []finding.Finding) []finding.Finding {
	var kept []finding.Finding
	for _, f := range findings {
		lacking := a.lacks(f.Settings)
		if !f.Settings.IsZero() {
			f.Snippet = argocd.Snippet(lacking)
		}
		if a.has(f.OnlyWith) && f.Rule != finding.RuleNotRendered && (f.Settings.IsZero() || !lacking.IsZero()) {
			f.Settings = lacking
			kept = append(kept, f)
		}
	}
	return kept
}

// stillStopping returns the findings that the Application has mended, and on which rehook stops all the same, since it cannot see that.
func (a *Application) stillStopping(behind []finding.Finding, strict bool) (stopping []finding.Finding) {
	for _, f := range behind {
		if f.Fails(strict) && len(a.relevant([]finding.Finding{f})) == 0 {
			f.Message = "The Application's settings prevent the harm, but rehook cannot see them, and stops until the rule is accepted."
			f.Fix, f.FixFlags, f.Breaks = finding.WithFlags, []string{"--accept", f.Rule}, true
			f.Settings, f.Snippet, f.Effects = finding.Settings{}, "", []string{finding.Stuck}
			stopping = append(stopping, f)
		}
	}
	return stopping
}

func (a *Application) has(setting string) bool {
	switch setting {
	case "":
		return true
	case finding.Automated:
		return a.Automated
	case finding.SelfHeal:
		return a.Automated && a.SelfHeal
	case finding.ServerSideDiff:
		return a.ServerSideDiff
	case finding.Prune:
		// A sync by hand may prune too.
		return a.Prune || !a.Automated
	}
	return slices.Contains(a.SyncOptions, setting)
}

func (a *Application) lacks(wanted finding.Settings) finding.Settings {
	var lacking finding.Settings
	if a.ServerSideDiff {
		lacking.CompareOptions = wanted.CompareOptions
	}
	for _, option := range wanted.SyncOptions {
		// A replace stores no copy of the object either.
		if !a.has(option) && (option != argocd.ServerSide || !a.has(argocd.Replace)) {
			lacking.SyncOptions = append(lacking.SyncOptions, option)
		}
	}
	for _, finalizer := range wanted.Finalizers {
		if !slices.Contains(a.Finalizers, finalizer) {
			lacking.Finalizers = append(lacking.Finalizers, finalizer)
		}
	}
	for _, entry := range wanted.IgnoreDifferences {
		entry.JSONPointers = slices.DeleteFunc(slices.Clone(entry.JSONPointers), func(pointer string) bool { return a.ignores(entry, pointer) })
		if len(entry.JSONPointers) > 0 {
			lacking.IgnoreDifferences = append(lacking.IgnoreDifferences, entry)
		}
	}
	return lacking
}

func (a *Application) ignores(o finding.IgnoredFields, pointer string) bool {
	segments := strings.Split(pointer, "/")
	covers := func(given string) bool {
		prefix := strings.Split(given, "/")
		return len(prefix) <= len(segments) && slices.EqualFunc(prefix, segments[:len(prefix)], matches)
	}
	return slices.ContainsFunc(a.IgnoreDifferences, func(given finding.IgnoredFields) bool {
		return matches(given.Group, o.Group) && matches(given.Kind, o.Kind) && (given.Name == "" || given.Name == o.Name) &&
			(given.Namespace == "" || o.Namespace == "" || given.Namespace == o.Namespace) && slices.ContainsFunc(given.JSONPointers, covers)
	})
}

func matches(pattern, text string) bool { return pattern == "*" || pattern == text }

// findings says what the Application's finalizers do to the release's delete hooks.
func (a *Application) findings(s *Subject) []finding.Finding {
	played := s.Alone
	if a.Rehook {
		played = s.Behind.Judged
	}
	var findings []finding.Finding
	for _, step := range played.Life[predict.Delete].Steps {
		for _, run := range step.Runs {
			f := finding.Finding{Object: run.Object.Describe(), Steps: []string{predict.Delete.String()}, Fix: finding.NoFix}
			switch {
			case a.Generated && run.Side == predict.After && !versionOf(s.options).Has(argocd.KeepsHookFinalizers):
				f.Rule, f.Severity, f.Effects = finding.RuleApplicationSetFinalizers, finding.Error, []string{finding.Skipped}
				f.Message = "The ApplicationSet removes the finalizers that its template does not list, so this post-delete hook never runs."
				f.Remedy, f.Settings.Finalizers = "Add these finalizers to the template:", argocd.PostDeleteFinalizers
			case !a.Generated && !slices.ContainsFunc(a.Finalizers, func(name string) bool { return strings.HasPrefix(name, argocd.CascadeFinalizer) }):
				f.Rule, f.Severity = finding.RuleDeleteNeeds, finding.Note
				f.Message = "The Application has no resources finalizer. Deleting it with kubectl or from git leaves the release running, and still runs this delete hook."
				f.Remedy = "Delete it with `argocd app delete`, which cascades, or add the finalizer " + argocd.CascadeFinalizer + "."
			default:
				continue
			}
			f.Accepted = s.accepts(f.Rule, run.Object)
			findings = append(findings, f)
		}
	}
	return findings
}
