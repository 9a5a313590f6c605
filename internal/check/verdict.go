package check

import (
	"cmp"
	"slices"

	"github.com/rehook/rehook/internal/finding"
)

// Verdict is a release's status: the most that it takes to remove all of its harm.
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

// counts reports whether a finding keeps its release from being fine. A guess does only if something removes it.
func counts(f finding.Finding) bool {
	return f.Harmful && !f.Accepted && (!f.Guess || f.Fix != finding.NoFix || !f.Settings.IsZero())
}

// need returns what it takes to remove a finding.
func need(f finding.Finding, hasRehook bool) Verdict {
	switch {
	case f.Rule == finding.RuleNotRendered && !f.Accepted:
		return Unchecked
	case !counts(f):
		return Fine
	case slices.Contains(f.FixOptions, finding.Exact):
		return NeedsExact
	case f.Fix != finding.NoFix && !hasRehook:
		return NeedsRehook
	case f.Fix != finding.NoFix || !f.Settings.IsZero():
		return NeedsSetting
	}
	return NeedsChange
}

// decide gives the status of findings, and the one that explains it: the worst sure one that calls
// for that status, or else the worst sure one of all. It is zero if the release is fine.
func decide(findings []finding.Finding, hasRehook bool) (verdict Verdict, reason finding.Finding) {
	verdict = Fine
	for _, f := range findings {
		verdict = slices.MinFunc([]Verdict{verdict, need(f, hasRehook)}, CompareVerdicts)
	}
	if verdict == Fine {
		return verdict, reason
	}
	rank := func(f finding.Finding) int {
		own := need(f, hasRehook)
		return slices.Index([]bool{own == verdict && !f.Guess, counts(f) && !f.Guess, own == verdict, true}, true)
	}
	return verdict, slices.MinFunc(findings, func(a, b finding.Finding) int {
		return cmp.Or(cmp.Compare(rank(a), rank(b)), finding.CompareHarm(a, b))
	})
}
