package common

import (
	"slices"
	"strings"

	"github.com/rehook/rehook/internal/engine"
	"github.com/rehook/rehook/internal/engine/argocd"
	"github.com/rehook/rehook/internal/engine/flux"
	"github.com/rehook/rehook/internal/finding"
	"github.com/rehook/rehook/internal/pass"
	"github.com/rehook/rehook/internal/release"
	"github.com/rehook/rehook/internal/volatile"
)

// changingValueRule reports what the output cannot do about a changing field.
var changingValueRule = &pass.Rule{
	ID:     finding.RuleChangingValue,
	Phase:  pass.Inspect,
	After:  []string{finding.RuleKeepValues, finding.RuleGeneratedSecret},
	Action: "Given a chart, reports random or time-based values that rotate a Secret, rename an object or keep the application out of sync, with the Application settings that help.",
	Reason: "Helm renders once for each release. An engine renders again at each commit and whenever its cache expires.",
	Remedy: "Set the value yourself, or commit the output and pass it to `helm rehook template --previous`.",
	Run: func(p *pass.Pass) error {
		switch known := p.Settings.Changes; {
		case known != nil && known.Carried:
			reportCarried(p)
			return nil
		case known == nil || p.Settings.Engine == engine.Helm:
			return nil
		}
		reported := map[finding.Object]bool{}
		for _, f := range p.Findings() {
			reported[f.Object] = reported[f.Object] || f.Rule == finding.RuleGeneratedSecret || f.Rule == finding.RulePlainData && f.Severity == finding.Error
		}
		isArgoCD := p.Settings.Engine == engine.ArgoCD
		freezes := isArgoCD && needsRespect(p)
		for _, o := range p.Select(changes) {
			if f, refused := volatile.DryRun(o); refused && isArgoCD && o.Tracked {
				p.Report(o, f)
			}
			switch {
			case reported[o.Describe()]:
			case isArgoCD && o.Tracked:
				reportTracked(p, o, underArgoCD(p, o), freezes)
			case isArgoCD && o.RunsAt(release.Sync) && o.HoldsData() && o.IsLeftInPlace() && o.IsMadeOnce():
				p.Warn(o, "Helm makes "+volatile.List(volatile.Pointers(o, volatile.IsOnce))+" once. It is still a hook, so each sync writes a new value.", finding.Lost)
			case !isArgoCD && !flux.IsCreatedOnce(o):
				p.Report(o, withoutHooks(o))
			}
		}
		if freezes {
			for _, o := range p.Select(func(o *object) bool { return changes(o) && o.Tracked && !o.IsRunnable() }) {
				reportFrozen(p, o)
			}
		}
		return nil
	},
}

// needsRespect reports whether a finding asks, or will ask, for RespectIgnoreDifferences.
func needsRespect(p *pass.Pass) bool {
	asks := func(f finding.Finding) bool {
		return slices.Contains(f.Settings.SyncOptions, argocd.RespectIgnoreDifferences)
	}
	return slices.ContainsFunc(p.Findings(), asks) ||
		slices.ContainsFunc(p.Objects(), func(o *object) bool { return changes(o) && o.Tracked && asks(underArgoCD(p, o)) })
}

// reportTracked leaves out the note that a sync renews a value, where the option that another value needs will freeze it.
func reportTracked(p *pass.Pass, o *object, f finding.Finding, freezes bool) {
	if !freezes || f.Severity != finding.Note || o.IsRunnable() {
		p.Report(o, f)
	}
}

// reportCarried says which values `--previous` has not kept.
func reportCarried(p *pass.Pass) {
	if path := p.Settings.Changes.NoPrevious; path != "" {
		p.Report(nil, finding.Finding{
			Message: "There is no previous output in " + path + ", so this is a first render, and each generated value is new.",
			Remedy:  "Nothing, unless the release is running already: then correct `--previous`.",
		})
	}
	for _, o := range p.Select(changes) {
		if renewed := volatile.Pointers(o, func(f release.ChangingField) bool { return f.Renewed }); len(renewed) > 0 {
			p.Report(o, finding.Finding{
				Severity: finding.Warning, Effects: []string{finding.Lost},
				Message: "The generated part of " + volatile.List(renewed) + " is new: what it is made from has changed since the previous output.",
				Remedy:  "Check in the diff that it may change. If not, set the value yourself.",
			})
		}
		if i := slices.IndexFunc(o.Changing(), func(f release.ChangingField) bool { return f.LeftIn != "" }); i >= 0 {
			old := o.Changing()[i].LeftIn
			p.Report(o, finding.Finding{
				Severity: finding.Warning, Effects: []string{finding.Lost},
				Message: "The value of " + volatile.List(volatile.Pointers(o, func(f release.ChangingField) bool { return f.LeftIn == old })) +
					" is new. The previous output has another in Secret/" + old + ", which the chart no longer renders.",
				Remedy: "If that Secret was renamed, give it the new name in the previous output, and render again.",
			})
		}
	}
}

func isStructural(f release.ChangingField) bool { return f.Structural }

func unignorable(o *object) finding.Finding {
	f := finding.Finding{Severity: finding.Warning, Message: "Each render changes " + volatile.List(volatile.Pointers(o, isStructural)) + ", which no engine can ignore."}
	if slices.ContainsFunc(o.Changing(), release.ChangingField.IsName) {
		f.Message = "Its name changes at each render, so each render replaces it with a new object."
		if o.IsJob() {
			f.Effects, f.Remedy = []string{finding.Extra}, "Give it the override `run: on-change`."
		} else if o.HoldsData() {
			f.Effects = []string{finding.Lost}
		}
	}
	return f
}

// underArgoCD says what becomes of a tracked object's changing fields.
func underArgoCD(p *pass.Pass, o *object) finding.Finding {
	if slices.ContainsFunc(o.Changing(), isStructural) && !o.IsMadeOnce() || len(volatile.Pointers(o, volatile.IsIgnorable)) == 0 {
		return unignorable(o)
	}
	f := finding.Finding{
		Severity: finding.Warning, Settings: volatile.SettingsFor(o, o, p.Settings.ArgoCD),
		Remedy: "Set the value yourself, or add this to the Application and then accept the rule:",
	}
	switch once, immutable, all := volatile.Pointers(o, volatile.IsOnce), volatile.Immutable(o, o), volatile.List(volatile.Pointers(o, volatile.IsIgnorable)); {
	case len(immutable) > 0:
		f.Effects = []string{finding.Stuck}
		f.Message = "Each render changes " + volatile.List(immutable) + ", which Kubernetes does not let a sync change: that sync fails as immutable."
		if o.IsJob() && !o.Overrides.OnChange {
			f.Remedy = "Give it the override `run: on-change`, or add this to the Application and then accept the rule:"
		}
	case len(once) > 0 && o.HoldsData():
		f.Effects, f.Message = []string{finding.Lost}, "Helm makes "+volatile.List(once)+" once. Each render makes it anew, and a sync writes that over the real value."
	case len(once) > 0:
		f.Message = "A value that Helm makes once feeds " + volatile.List(once) + ". Each render changes it, and a sync applies that."
	case len(f.Settings.IgnoreDifferences) > 0:
		f.Message = "Each render changes " + all + ", so the application never stays in sync."
	default:
		f.Severity, f.Remedy = finding.Note, "Nothing."
		f.Message = "Argo CD now ignores " + all + ", which each render changes. A sync renews it, as an upgrade does under Helm; " +
			argocd.RespectIgnoreDifferences + " would freeze it."
		if !p.Settings.ArgoCD.IsSet() {
			f.Remedy = "Before Argo CD " + argocd.IgnoreDifferencesAnnotation.Since.String() + ", give `--argocd-version X.Y` to get the Application's lines."
		}
	}
	return f
}

// reportFrozen says what else RespectIgnoreDifferences stops, since it holds for the whole Application.
func reportFrozen(p *pass.Pass, o *object) {
	var said []string
	f := finding.Finding{Remedy: "Nothing.", OnlyWith: argocd.RespectIgnoreDifferences}
	for _, kind := range []struct {
		match   func(release.ChangingField) bool
		what    string
		follows string
		isMild  bool
	}{
		{func(f release.ChangingField) bool { return f.Certificate && !f.Once }, "the certificate in ", "it is never renewed, and will expire", false},
		{func(f release.ChangingField) bool { return restartsByInputs(o, f) }, "the checksum ", "pods restart only when the chart's values change it, through " + release.AnnotationInputs, true},
		{func(f release.ChangingField) bool { return f.Checksum && !restartsByInputs(o, f) }, "the checksum ", "it no longer restarts pods", false},
		{func(f release.ChangingField) bool { return !f.Certificate && !f.Checksum && !f.Once }, "", "Helm would renew it at each upgrade", false},
		{func(f release.ChangingField) bool {
			return !f.Certificate && !f.Checksum && f.Once && f.HasFixedText && !o.IsInstallOnly()
		}, "the whole of ", "a change to the rest of its text does not arrive", false},
	} {
		if pointers := volatile.Pointers(o, func(f release.ChangingField) bool { return !f.Structural && kind.match(f) }); len(pointers) > 0 {
			said = append(said, argocd.RespectIgnoreDifferences+" also freezes "+kind.what+volatile.List(pointers)+": "+kind.follows+".")
			if !kind.isMild {
				f.Severity = finding.Warning
				f.Remedy = "Set the kept values yourself, so that the option is not needed. Or, to renew this one, delete it and all that repeats it, and sync."
			}
		}
	}
	if f.Message = strings.Join(said, " "); f.Message != "" {
		p.Report(o, f)
	}
}

func restartsByInputs(o *object, f release.ChangingField) bool {
	return isPodChecksum(f) && o.Get("spec", "template", "metadata", "annotations", release.AnnotationInputs) != nil
}

// withoutHooks says what an engine that applies each render as it is makes of the changing fields.
func withoutHooks(o *object) finding.Finding {
	once, all := volatile.Pointers(o, volatile.IsOnce), volatile.List(volatile.Pointers(o, nil))
	switch {
	case slices.ContainsFunc(o.Changing(), isStructural):
		return unignorable(o)
	case o.IsRunnable() && slices.ContainsFunc(o.Changing(), func(f release.ChangingField) bool { return f.IsUnder("spec") }):
		return finding.Finding{Severity: finding.Warning, Effects: []string{finding.Extra}, Message: "Each render changes " + all + ", so it runs again for each new render."}
	case len(once) > 0 && o.HoldsData():
		return finding.Finding{
			Severity: finding.Warning, Effects: []string{finding.Lost},
			Message: "Helm makes " + volatile.List(once) + " once. Each render makes it anew, and applying that overwrites the real value.",
		}
	}
	return finding.Finding{Message: "Each render changes " + all + ", and applying it writes the new value."}
}
