package check

import (
	"cmp"
	"slices"
	"strings"

	"github.com/rehook/rehook/internal/engine/argocd"
	"github.com/rehook/rehook/internal/finding"
	"github.com/rehook/rehook/internal/predict"
	"github.com/rehook/rehook/internal/release"
)

// Verdict is the first thing to do about a release.
type Verdict string

// The verdicts.
const (
	NeedsChange  Verdict = "needs a change by hand" // no flag or setting mends it
	NeedsExact   Verdict = "needs --exact"
	NeedsRehook  Verdict = "needs rehook"
	NeedsSetting Verdict = "needs a setting"
	Unchecked    Verdict = "not checked"
	Fine         Verdict = "fine"
)

func (v Verdict) String() string { return string(v) }

// CompareVerdicts sorts the worst first.
func CompareVerdicts(a, b Verdict) int {
	order := []Verdict{NeedsChange, NeedsExact, NeedsRehook, NeedsSetting, Unchecked, Fine}
	return cmp.Compare(slices.Index(order, a), slices.Index(order, b))
}

// Release is the verdict on one release.
type Release struct {
	Name    string  `json:"name"`
	Verdict Verdict `json:"verdict"`
	// Reason is the finding that decides the verdict, in one line.
	Reason string `json:"reason,omitempty"`
	// Error says why it could not be read or rendered.
	Error string `json:"error,omitempty"`
	// NeedsRehook is set if rehook fixes an error of it.
	NeedsRehook bool `json:"needsRehook"`
	// Findings is what happens with the engine alone, and Remaining what the filter reports.
	Findings  []finding.Finding `json:"findings"`
	Remaining []finding.Finding `json:"remaining"`
	// Flags remove harm, and OptionalFlags only warnings. Each is a flag with its value.
	Flags         []string         `json:"flags,omitempty"`
	OptionalFlags []string         `json:"optionalFlags,omitempty"`
	Settings      finding.Settings `json:"settings,omitzero"`
	NotSeen       []string         `json:"notSeen,omitempty"`

	source Source
}

// Add adds findings that rehook does not remove, and decides the verdict again.
func (r *Release) Add(findings ...finding.Finding) {
	for _, f := range findings {
		f.Fix = cmp.Or(f.Fix, finding.NoFix)
		r.Findings = append(r.Findings, f)
	}
	r.Findings, r.Remaining = append([]finding.Finding{}, r.Findings...), append([]finding.Finding{}, r.Remaining...)
	finding.Sort(r.Findings)
	r.NeedsRehook = slices.ContainsFunc(r.Findings, func(f finding.Finding) bool { return f.Severity == finding.Error && f.Fix != finding.NoFix })
	// open is what is left once rehook is there, if it is needed at all.
	open := r.Findings
	if r.usesRehook() {
		// Behind rehook, changing values need other settings, which Remaining has.
		open = append(slices.DeleteFunc(slices.Clone(r.Findings), func(f finding.Finding) bool {
			return f.Fix == finding.ByDefault || f.Rule == finding.RuleChangingValue
		}), r.Remaining...)
	}
	r.Settings, r.Flags, r.OptionalFlags = finding.MergeSettings(open), flagsOf(open, r.mustMend), nil
	for _, flag := range flagsOf(open, func(f finding.Finding) bool { return !f.Accepted && f.Severity == finding.Warning && f.FixedIn == "" }) {
		if !slices.Contains(r.Flags, flag) && !strings.HasPrefix(flag, "--accept") {
			r.OptionalFlags = append(r.OptionalFlags, flag)
		}
	}
	r.decide(open)
}

func (r *Release) isBehindRehook() bool {
	return r.source.Application != nil && r.source.Application.Rehook
}

func (r *Release) usesRehook() bool {
	return r.isBehindRehook() || slices.ContainsFunc(r.Findings, r.isMendedHarm)
}

func (r *Release) isMendedHarm(f finding.Finding) bool {
	return r.mustMend(f) && f.Fix != finding.NoFix
}

// mustMend holds for harm, and for two warnings: a hang that is only likely, and an install-only Job
// of an Application, which would run it at every sync.
func (r *Release) mustMend(f finding.Finding) bool {
	mayHang := !f.Accepted && f.Severity == finding.Warning && f.FixedIn == "" && slices.Contains(f.Effects, finding.Stuck)
	runsAgain := r.source.Application != nil && f.Fails(true) && slices.Contains(f.FixFlags, "--exact") &&
		slices.Contains(f.Effects, finding.Extra) && slices.Contains(f.Steps, predict.Upgrade.String())
	return f.Harms() || mayHang && f.Fix != finding.NoFix || runsAgain
}

func (r *Release) decide(open []finding.Finding) {
	for _, step := range []struct {
		verdict  Verdict
		findings []finding.Finding
		decides  func(finding.Finding) bool
	}{
		{NeedsExact, open, func(f finding.Finding) bool { return r.mustMend(f) && slices.Contains(f.FixFlags, "--exact") }},
		{NeedsRehook, r.Findings, func(f finding.Finding) bool { return r.isMendedHarm(f) && !r.isBehindRehook() }},
		{NeedsSetting, open, func(f finding.Finding) bool {
			return r.isMendedHarm(f) || !f.Accepted && f.Severity != finding.Note && !f.Settings.IsZero()
		}},
		{NeedsChange, open, finding.Finding.Harms},
		{Unchecked, r.Findings, func(f finding.Finding) bool { return f.Rule == finding.RuleNotRendered && !f.Accepted }},
	} {
		if i := slices.IndexFunc(step.findings, step.decides); i >= 0 {
			r.Verdict, r.Reason = step.verdict, sentence(step.findings[i])
			return
		}
	}
	if r.Verdict, r.Reason = Fine, r.Error; r.Error != "" {
		r.Verdict = Unchecked
	}
}

func sentence(f finding.Finding) string {
	if f.Object == (finding.Object{}) {
		return f.Message
	}
	return f.Object.String() + ": " + f.Message
}

// flagsOf returns the flags, each with its value, that remove the matching findings.
func flagsOf(findings []finding.Finding, match func(finding.Finding) bool) []string {
	var flags []string
	for _, f := range findings {
		if match(f) {
			flags = release.Union(flags, withValues(f.FixFlags))
		}
	}
	return flags
}

func withValues(arguments []string) []string {
	var flags []string
	for _, argument := range arguments {
		if strings.HasPrefix(argument, "--") || len(flags) == 0 {
			flags = append(flags, argument)
		} else {
			flags[len(flags)-1] += " " + argument
		}
	}
	return flags
}

// Fails reports whether the release could not be read, or a finding that is not accepted has at least the severity.
func (r *Release) Fails(from finding.Severity) bool {
	return r.Error != "" || slices.ContainsFunc(r.all(), func(f finding.Finding) bool { return r.reaches(f, from) })
}

// reaches takes a warning that breaks the release for an error where rehook is known to be on.
func (r *Release) reaches(f finding.Finding, from finding.Severity) bool {
	return !f.Accepted && (finding.Compare(f.Severity, from) >= 0 || f.Breaks && r.usesRehook())
}

// snippet returns the settings to paste, under a heading. Those of a release that needs no rehook matter only if it gets rehook anyway.
func (r *Release) snippet() (heading, yaml string) {
	if !r.Settings.IsZero() {
		return "Add to the Application", argocd.Snippet(finding.MergeSettings(append([]finding.Finding{{Settings: r.Settings}}, r.onlyBehind()...)))
	}
	return "With rehook, add to the Application", argocd.Snippet(finding.MergeSettings(r.onlyBehind()))
}

// all returns the findings of the engine alone, and then what is new behind rehook.
func (r *Release) all() []finding.Finding { return slices.Concat(r.Findings, r.onlyBehind()) }

// onlyBehind returns what remains behind rehook and Findings has not said, without the notes of what rehook has changed.
func (r *Release) onlyBehind() []finding.Finding {
	if r.source.Application != nil && !r.usesRehook() {
		return nil
	}
	type statement struct {
		object     finding.Object
		rule, what string
	}
	said := map[statement]finding.Severity{}
	for _, f := range slices.Backward(r.Findings) {
		said[statement{f.Object, f.Rule, f.Message}] = f.Severity
		if f.Fix != finding.ByDefault && len(f.Effects) > 0 {
			said[statement{f.Object, f.Rule, f.Effects[0]}] = f.Severity
			said[statement{f.Object, "", f.Effects[0]}] = finding.Note // whatever rule a note has
		}
	}
	return slices.DeleteFunc(slices.Clone(r.Remaining), func(f finding.Finding) bool {
		severity := f.Severity
		if f.Breaks {
			severity = finding.Error
		}
		return f.Severity == finding.Note && len(f.Steps) == 0 || slices.ContainsFunc(append([]string{f.Message}, f.Effects...), func(what string) bool {
			before, known := said[statement{f.Object, f.Rule, what}]
			if !known {
				before, known = said[statement{f.Object, "", what}]
			}
			return known && finding.Compare(before, severity) >= 0
		})
	})
}
