package volatile

import (
	"cmp"
	"slices"

	"github.com/rehook/rehook/internal/engine/argocd"
	"github.com/rehook/rehook/internal/finding"
	"github.com/rehook/rehook/internal/release"
)

// Verdict is what [Probed.Alone] needs beside the renders.
type Verdict struct {
	// Input models the probed manifests, and Output what rehook made of them.
	Input, Output *release.Release
	ArgoCD        argocd.Version
	// HasHooks is set if the engine is Argo CD.
	HasHooks bool
}

// Alone returns what the chart's changing values, lookups and release state do under the engine
// without rehook, and whether the output mends it. It renders the chart once more, as its first upgrade.
func (p Probed) Alone(v Verdict) []finding.Finding {
	f := &finder{Verdict: v, templates: p.prober.templates(), outputs: map[release.Key]*object{}}
	v.Input.Mark(p.Changes)
	for _, o := range slices.Backward(v.Output.Objects()) {
		key := o.Key
		key.Name = cmp.Or(o.Annotation(release.AnnotationCopyOf), o.Name)
		f.outputs[key] = o
	}
	objects := v.Input.Select(matters)
	for _, o := range objects {
		if len(o.Changing()) > 0 {
			f.changing(o)
		} else if p.Changes.LooksUp[o.Identity()] {
			f.looksUp(o)
		}
	}
	if !p.prober.request.IsUpgrade && p.prober.mentions("Release.Revision", "Release.IsInstall", "Release.IsUpgrade") {
		f.compareUpgrade(p.prober, objects)
	}
	return f.findings
}

type finder struct {
	Verdict
	templates *Templates
	outputs   map[release.Key]*object // by their names in the chart
	findings  []finding.Finding
}

// matters leaves out the hooks that no install or upgrade creates.
func matters(o *object) bool { return !o.Helm().Declared || o.Helm().Events.Has(release.Sync) }

// isCompared reports whether the engine holds the live object against the render. Argo CD does not for a hook.
func (f *finder) isCompared(o *object) bool { return !f.HasHooks || !argocd.Read(o).Hook }

// outputOf returns what rehook made of an object, or nil.
func (f *finder) outputOf(o *object) *object {
	key := o.Key
	if f.outputs[key] == nil {
		key.Name = o.SteadyName()
	}
	return f.outputs[key]
}

// runsAnew reports whether the output runs the Job again when it changes, and can apply that change.
func (f *finder) runsAnew(job *object) bool {
	out := f.outputOf(job)
	return job.IsRunnable() && out != nil && (out.HasAnnotation(release.AnnotationDigest) || !f.HasHooks || !f.isCompared(out) || IsReplaced(out))
}

// add names the first of the causes that the object's template uses.
func (f *finder) add(o *object, found finding.Finding, suspects ...Cause) {
	found.Object, found.Steps = o.Describe(), []string{"upgrade"}
	found.Severity, found.Fix = cmp.Or(found.Severity, finding.Warning), cmp.Or(found.Fix, finding.NoFix)
	found.Snippet = argocd.Snippet(found.Settings)
	used := f.templates.UsesOf(o.Place.Template)
	if i := slices.IndexFunc(suspects, func(c Cause) bool { return used.Has(c) }); i >= 0 {
		found.TemplateLine = used[suspects[i]].Line
		found.Message += " Its template uses `" + used[suspects[i]].Name + "`."
	}
	f.findings = append(f.findings, found)
}

func (f *finder) changing(o *object) {
	found := finding.Finding{Rule: finding.RuleChangingValue, Remedy: "Set the value yourself, or commit the output of `helm rehook template --previous`."}
	fields := List(Pointers(o, nil))
	switch {
	case slices.ContainsFunc(o.Changing(), release.ChangingField.IsName):
		if !f.isCompared(o) && o.IsRunnable() {
			return
		}
		found.Message, found.Remedy = "Its name changes at each render, so each render replaces it with a new object.", "Give it a name that stays."
		if o.HoldsData() {
			found.Severity, found.Effects = finding.Error, []string{finding.Lost}
		}
	case o.IsSecret() || o.HoldsData() && o.IsMadeOnce() && o.IsLeftInPlace():
		found.Effects, found.Message = []string{finding.Lost}, "Each render makes new values for "+fields+", and the engine writes them over the real ones."
		// Helm too writes a new hook at each upgrade, unless the chart looks up the old one.
		if o.IsSecret() && (f.isCompared(o) || o.IsMadeOnce() && o.IsLeftInPlace()) {
			found.Severity = finding.Error
		}
		if o.IsMadeOnce() && !o.IsInstallOnly() && f.templates.UsesOf(o.Place.Template).Has(Lookups) {
			found.Message += " Under Helm `lookup` keeps them; an engine's render gets nothing from it."
		}
	case f.isCompared(o):
		found.Message = "Each render changes " + fields + ", so the application never stays in sync."
		if o.IsWorkload() && slices.ContainsFunc(o.Changing(), func(c release.ChangingField) bool { return c.IsUnder("spec", "template") }) {
			found.Message += " Each sync restarts its pods."
		}
	default:
		return
	}
	f.mend(o, &found)
	f.add(o, found, Random, Clock)
	if dryRun, refused := DryRun(o); refused && f.HasHooks && f.isCompared(o) {
		if f.runsAnew(o) {
			dryRun.Fix = finding.ByDefault
		}
		f.add(o, dryRun)
	}
}

// mend says whether the output holds the fields still, and what the Application must add.
func (f *finder) mend(o *object, found *finding.Finding) {
	out := f.outputOf(o)
	onlyMarks := !slices.ContainsFunc(o.Changing(), func(c release.ChangingField) bool { return c.IsUnder("spec") && !IsMark(c) })
	switch {
	case out == nil:
	case f.runsAnew(o) && (onlyMarks && !IsReplaced(out) || !f.isCompared(out)):
		found.Fix = finding.ByDefault
	case !f.HasHooks || !f.isCompared(out) || len(Pointers(o, IsIgnorable)) < len(o.Changing()):
	default:
		// Unless the version is known, the lines are given that any Argo CD reads.
		version := cmp.Or(f.ArgoCD, argocd.PostDelete.Since)
		found.Settings = SettingsFor(o, out, version)
		// The annotation alone does not keep a value that also needs a sync option.
		isIgnored := len(argocd.IgnoredFields(out)) > len(argocd.IgnoredFields(o)) && len(found.Settings.SyncOptions) == 0
		if isIgnored || !f.isCompared(o) || o.Get("stringData") != nil {
			found.Fix = finding.ByDefault
		}
		if f.isCompared(o) {
			// Without rehook, nothing writes the annotation.
			found.Settings = SettingsFor(o, o, version)
		}
		if argocd.Snippet(found.Settings) != "" {
			found.Remedy = "Set the value yourself, or add this to the Application:"
		}
	}
}

func (f *finder) looksUp(o *object) {
	found := finding.Finding{
		Rule: finding.RuleLookup, Severity: finding.Note, Remedy: "Give the chart, as a value, what it would look up.",
		Message: "It is rendered as if the cluster were empty, and may differ from what Helm would apply.",
	}
	if o.IsSecret() || o.DeletionCascades() {
		found.Severity = finding.Warning
	}
	f.add(o, found, Lookups)
}
