package predict

import (
	"slices"
	"strings"

	"github.com/rehook/rehook/internal/engine/argocd"
	"github.com/rehook/rehook/internal/finding"
	"github.com/rehook/rehook/internal/release"
)

var (
	notRendered = &cause{
		Rule: finding.RuleNotRendered, Grade: finding.Noted, Title: "Not checked",
		Message: "It only names a chart or a folder, which was not rendered.",
	}
	removedFinalizers = &cause{
		Rule: finding.RuleApplicationSetFinalizers, Grade: finding.Harm, Effects: skipped,
		Message: "The ApplicationSet removes the finalizers that its template does not list, so this post-delete " +
			"hook never runs.",
		Remedy: say("Add the finalizers to the template."),
	}
	noCascade = &cause{
		Rule: finding.RuleDeleteNeeds, Grade: finding.Noted, Title: "A delete hook may run beside the live release",
		Message: "The Application has no resources finalizer. Deleting it with kubectl or from git leaves the " +
			"release running, and still runs this delete hook.",
		Remedy: say("Delete it with `argocd app delete`, which cascades, or add the finalizer " +
			argocd.CascadeFinalizer + "."),
	}
)

// Application is what an Argo CD Application really sets.
type Application struct {
	Name string
	// Tracking is resourceTrackingMethod in argocd-cm, if that is known and set.
	Tracking string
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

// checkApplication fits the differences to the Application. Without one, it says which objects only name a chart.
func (c *cluster) checkApplication() {
	app := c.Application
	if app == nil {
		for _, o := range c.applied.Select(func(o *object) bool {
			return o.Is(release.GroupArgo, "Application", "ApplicationSet") ||
				o.Is("helm.toolkit.fluxcd.io", "HelmRelease")
		}) {
			c.reportAt(c.Steps, o, notRendered.Of())
		}
		return
	}
	cascades := slices.ContainsFunc(app.Finalizers, func(name string) bool {
		return strings.HasPrefix(name, argocd.CascadeFinalizer)
	})
	for _, run := range c.life[Delete].runs() {
		switch {
		case app.Generated && run.Side == After && !c.Version.Has(argocd.KeepsHookFinalizers):
			c.reportAt(finding.Delete, run.Object,
				removedFinalizers.Of().With(finding.Settings{Finalizers: argocd.PostDeleteFinalizers}))
		case !app.Generated && !cascades:
			c.reportAt(finding.Delete, run.Object, noCascade.Of())
		}
	}
	for i := range c.differences {
		d := &c.differences[i]
		lacking := app.lacks(d.Settings)
		d.Prevented = !app.has(d.Cause.OnlyWith) || lacking.IsZero() && !d.Settings.IsZero()
		d.Settings = lacking
	}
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
		entry.JSONPointers = slices.DeleteFunc(slices.Clone(entry.JSONPointers), func(pointer string) bool {
			return a.ignores(entry, pointer)
		})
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
		return matches(given.Group, o.Group) && matches(given.Kind, o.Kind) &&
			(given.Name == "" || given.Name == o.Name) &&
			(given.Namespace == "" || o.Namespace == "" || given.Namespace == o.Namespace) &&
			slices.ContainsFunc(given.JSONPointers, covers)
	})
}

func matches(pattern, text string) bool { return pattern == "*" || pattern == text }
