package volatile

import (
	"slices"

	"github.com/rehook/rehook/internal/engine/argocd"
	"github.com/rehook/rehook/internal/finding"
	"github.com/rehook/rehook/internal/release"
)

func (f *finder) compareUpgrade(p prober, objects []*object) {
	request := p.request
	request.IsUpgrade, request.Revision, request.Replay = true, 2, p.first.Calls
	rendered, err := p.renderer.Render(p.ctx, request)
	var upgrade *release.Release
	if err == nil {
		upgrade, err = Load(rendered.Manifests, f.Input.Namespace)
	}
	if err != nil {
		// Helm's message is left out, since a chart may print any value in it.
		f.findings = append(f.findings, finding.Finding{
			Rule: finding.RuleReleaseState, Severity: finding.Note, Fix: finding.NoFix, Steps: []string{"upgrade"},
			Message: "The chart does not render as an upgrade with these values, so that render was not compared. An engine never asks for it.",
			Remedy:  "To see why, run `helm template --is-upgrade`.",
		})
		return
	}
	upgraded, added := Pair(objects, upgrade.Select(matters))
	for _, o := range objects {
		f.atUpgrade(o, upgraded[o])
	}
	for _, o := range added {
		found := finding.Finding{
			Rule: finding.RuleReleaseState, Message: "Helm renders it only at an upgrade. An engine never does.",
			Remedy: "After the first sync, render as an upgrade: `--lifecycle upgrade`.",
		}
		if o.IsRunnable() {
			found.Severity, found.Effects = finding.Error, []string{finding.Skipped}
		}
		f.add(o, found, ReleaseState)
	}
}

// Of a Job with the revision in its name.
const (
	RevisionMessage = "Helm gives it a new name at each upgrade. An engine does not: changed, it fails as immutable; unchanged, it does not run again."
	RevisionRemedy  = "Make it a hook, or give it the override `run: on-change`."
)

func (f *finder) atUpgrade(o, upgraded *object) {
	found := finding.Finding{Rule: finding.RuleReleaseState, Remedy: "Decide by a value, or by a digest of what has changed."}
	var pointers []string
	if upgraded != nil {
		for _, path := range Differences(o.Get(), upgraded.Get()) {
			if !slices.ContainsFunc(o.Changing(), func(c release.ChangingField) bool { return slices.Equal(c.Path, path) }) {
				pointers = append(pointers, argocd.Pointer(path...))
			}
		}
	}
	isRenamed := slices.Contains(pointers, "/metadata/name")
	switch {
	case upgraded == nil && o.IsInstallOnly():
		return // it is dealt with as any such hook
	case upgraded == nil:
		found.Message = "Helm renders it only at install. An engine renders it always."
		if o.IsRunnable() {
			found.Effects = []string{finding.Extra}
		}
	case len(pointers) == 0, isRenamed && !f.isCompared(o) && o.IsRunnable():
		return
	case isRenamed && o.IsRunnable():
		found.Severity, found.Effects, found.Message, found.Remedy = finding.Error, []string{finding.Stuck}, RevisionMessage, RevisionRemedy
		if f.runsAnew(o) {
			found.Fix = finding.ByDefault
		}
	case isRenamed:
		found.Message = "Helm gives it a new name at an upgrade. Under an engine it keeps its first, and adopting a live release renames it."
	default:
		found.Message = "At an upgrade Helm changes " + List(pointers) + ". An engine always renders what is meant for the install."
	}
	f.add(o, found, ReleaseState)
}
