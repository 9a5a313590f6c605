package check

import (
	"cmp"
	"slices"

	"github.com/rehook/rehook/internal/finding"
	"github.com/rehook/rehook/internal/release"
)

// Release is the verdict on one release.
type Release struct {
	Name    string  `json:"name"`
	Verdict Verdict `json:"verdict"`
	// Reason is the finding that explains the verdict, in one line.
	Reason string `json:"reason,omitempty"`
	// Error says why it could not be read or rendered.
	Error string `json:"error,omitempty"`
	// NeedsRehook is set if rehook removes harm that the engine alone does.
	NeedsRehook bool `json:"needsRehook"`
	// Findings is what happens with the engine alone, and Remaining what the filter reports.
	Findings  []finding.Finding `json:"findings"`
	Remaining []finding.Finding `json:"remaining"`
	// Options remove harm. Flags spells them, and OptionalFlags those that remove only warnings.
	Options       []finding.Option `json:"-"`
	Flags         []string         `json:"flags,omitempty"`
	OptionalFlags []string         `json:"optionalFlags,omitempty"`
	Settings      finding.Settings `json:"settings,omitzero"`
	NotSeen       []string         `json:"notSeen,omitempty"`

	source   Source
	optional []finding.Option
	// added holds those of the findings that are not about the manifests, and so hold with or without rehook.
	added []finding.Finding
}

// Add adds findings that rehook does not remove, and decides the verdict again.
func (r *Release) Add(findings ...finding.Finding) {
	for _, f := range findings {
		f.Fix = cmp.Or(f.Fix, finding.NoFix)
		r.Findings, r.added = append(slices.Clip(r.Findings), f), append(slices.Clip(r.added), f)
	}
	r.Findings, r.Remaining = append([]finding.Finding{}, r.Findings...), append([]finding.Finding{}, r.Remaining...)
	finding.Sort(r.Findings)
	r.NeedsRehook = !r.hasRehook() && slices.ContainsFunc(r.Findings, isMended)

	open := r.Open()
	r.Settings, r.Options, r.optional = finding.MergeSettings(open), nil, nil
	for _, f := range open {
		if counts(f) {
			r.Options = release.Union(r.Options, f.FixOptions)
		}
	}
	for _, f := range open {
		if f.Fails(true) && f.FixedIn == "" {
			r.optional = release.Union(r.optional,
				slices.DeleteFunc(slices.Clone(f.FixOptions), func(option finding.Option) bool {
					return option.IsAccept() || slices.Contains(r.Options, option)
				}))
		}
	}
	// The two exclude each other, and the install comes first. Its finding says when to switch.
	if slices.Contains(slices.Concat(r.Options, r.optional), finding.InstallLifecycle) {
		r.optional = slices.DeleteFunc(r.optional, func(o finding.Option) bool { return o == finding.UpgradeLifecycle })
	}
	r.Flags, r.OptionalFlags = spelt(r.Options), spelt(r.optional)

	verdict, reason := decide(open, r.hasRehook())
	if r.Verdict, r.Reason = verdict, sentence(reason); verdict == Fine && r.Error != "" {
		r.Verdict, r.Reason = Unchecked, r.Error
	}
}

// Open returns the findings from which the verdict follows: those of the engine alone or, if the release has or
// needs rehook, those that rehook removes and those that remain.
func (r *Release) Open() []finding.Finding {
	if !r.usesRehook() {
		return r.Findings
	}
	mended := slices.DeleteFunc(slices.Clone(r.Findings), func(f finding.Finding) bool { return !isMended(f) })
	for i := range mended {
		mended[i].Settings = finding.Settings{}
	}
	// The option that lets rehook go on belongs to the findings that it mends.
	remaining := slices.DeleteFunc(slices.Clone(r.Remaining), func(f finding.Finding) bool {
		return r.NeedsRehook && f.Fails(false) && f.When == 0
	})
	return slices.Concat(mended, r.added, remaining)
}

func isMended(f finding.Finding) bool { return counts(f) && f.Fix != finding.NoFix }

func (r *Release) hasRehook() bool { return r.source.Application != nil && r.source.Application.Rehook }

func (r *Release) usesRehook() bool { return r.hasRehook() || r.NeedsRehook }

func spelt(options []finding.Option) (flags []string) {
	for _, option := range options {
		flags = append(flags, option.String())
	}
	return flags
}

func sentence(f finding.Finding) string {
	if f.Object == (finding.Object{}) {
		return f.Message
	}
	return f.Object.String() + ": " + f.Message
}

// IsChecked is false if any part of the release could not be read or rendered.
func (r *Release) IsChecked() bool {
	return r.Error == "" &&
		!slices.ContainsFunc(r.all(), func(f finding.Finding) bool { return need(f, false) == Unchecked })
}

// Fails reports whether the release was not checked, or a finding that is not accepted has at least the severity.
func (r *Release) Fails(from finding.Severity) bool {
	return !r.IsChecked() ||
		slices.ContainsFunc(r.all(), func(f finding.Finding) bool { return !f.IsEdit && r.reaches(f, from) })
}

// reaches takes a warning that breaks the release for an error where rehook is known to be on.
func (r *Release) reaches(f finding.Finding, from finding.Severity) bool {
	return !f.Accepted && (finding.Compare(f.Severity, from) >= 0 || f.Breaks && r.usesRehook())
}

// snippet returns the settings to paste, under a heading.
// Those of a release that needs no rehook matter only if it gets rehook anyway.
func (r *Release) snippet() (heading, yaml string) {
	if !r.Settings.IsZero() {
		return "Add to the Application", r.Settings.Snippet()
	}
	return "With rehook, add to the Application", finding.MergeSettings(r.onlyBehind()).Snippet()
}

// all returns the findings of the engine alone, and then what is new behind rehook.
func (r *Release) all() []finding.Finding { return slices.Concat(r.Findings, r.onlyBehind()) }

// onlyBehind is newBehind, but empty for an Application that neither has nor needs rehook.
func (r *Release) onlyBehind() []finding.Finding {
	if r.source.Application != nil && !r.usesRehook() {
		return nil
	}
	return r.newBehind()
}

// newBehind returns what remains behind rehook, and Findings has not said.
func (r *Release) newBehind() []finding.Finding {
	alone := indexed(r.Findings)
	return slices.DeleteFunc(slices.Clone(r.Remaining), func(f finding.Finding) bool {
		return slices.ContainsFunc(alone[f.Object], func(said finding.Finding) bool {
			return said.Fix != finding.ByDefault && said.Cause == f.Cause && said.Rule == f.Rule &&
				said.When == f.When && finding.Compare(said.Severity, f.Severity) >= 0
		})
	})
}
