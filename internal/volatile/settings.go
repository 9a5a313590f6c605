package volatile

import (
	"slices"

	"github.com/rehook/rehook/internal/engine/argocd"
	"github.com/rehook/rehook/internal/finding"
	"github.com/rehook/rehook/internal/release"
	"github.com/rehook/rehook/internal/yaml"
)

// IsMark reports whether the field is a label or an annotation of a Job's pods, which is there only to make them differ.
func IsMark(f release.ChangingField) bool { return f.IsUnder("spec", "template", "metadata") }

// SettingsFor returns what an Application needs so that o's changing fields do as under Helm, given the object in the output.
func SettingsFor(o, out *object, version argocd.Version) finding.Settings {
	var settings finding.Settings
	pointers := Pointers(o, IsIgnorable)
	if len(Pointers(o, IsOnce))+len(Immutable(o, out)) > 0 {
		settings.SyncOptions = []string{argocd.RespectIgnoreDifferences}
	}
	// Where a value is at stake, an Argo CD of unknown version is not trusted to read the annotation.
	if version.Has(argocd.IgnoreDifferencesAnnotation) && (version.IsSet() || settings.SyncOptions == nil) {
		ignored := map[string]bool{}
		for _, pointer := range argocd.IgnoredFields(out) {
			ignored[pointer] = true
		}
		pointers = slices.DeleteFunc(pointers, func(pointer string) bool { return ignored[pointer] })
	}
	if len(pointers) > 0 {
		settings.IgnoreDifferences = []finding.IgnoredFields{argocd.IgnoredFieldsOf(out, pointers...)}
		if out.IsJob() && out.HasAnnotation(release.AnnotationDigest) {
			// Its name changes with the digest. With none, the entry holds for each Job.
			settings.IgnoreDifferences[0].Name = ""
		}
	}
	return settings
}

// Immutable returns the pointers of the changing fields that the API server refuses to change, given the object in the output.
func Immutable(o, out *object) []string {
	if IsReplaced(out) {
		return nil
	}
	return Pointers(o, func(f release.ChangingField) bool {
		return !f.Structural && (o.IsRunnable() && f.IsUnder("spec") || o.IsConfig() && yaml.True(o.Get("immutable")) && !f.IsUnder("metadata"))
	})
}

// DryRun says that ignoring an immutable field does not get it past a server-side diff.
func DryRun(o *object) (f finding.Finding, refused bool) {
	immutable := Immutable(o, o)
	if len(immutable) == 0 {
		return f, false
	}
	return finding.Finding{
		Rule: finding.RuleChangingValue, Severity: finding.Warning, Effects: []string{finding.Stuck},
		OnlyWith: finding.ServerSideDiff, Symptom: "error calculating server side diff",
		Message:  "Each render changes " + List(immutable) + ". Server-side diff, which `ServerSideApply=true` turns on, refuses that as immutable even where it is ignored, and no sync starts.",
		Remedy:   "If the Application has either option, turn server-side diff off:",
		Settings: finding.Settings{CompareOptions: []string{argocd.NoServerSideDiff}},
	}, true
}

// IsReplaced reports whether Argo CD deletes the object and creates it again where it cannot be changed.
func IsReplaced(o *object) bool { return argocd.HasSyncOption(o, "Force=true") }
