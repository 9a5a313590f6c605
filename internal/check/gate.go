package check

import "github.com/rehook/rehook/internal/finding"

// Actual returns the findings on the release as it is set up today, with rehook or without.
func (r *Release) Actual() []finding.Finding {
	if r.hasRehook() {
		return r.Open()
	}
	return r.Findings
}

// Counts reports whether a finding keeps its release from being fine.
func Counts(f finding.Finding) bool { return need(f, false) != Fine }

// Waive decides the verdict again without the findings of the rules, but for those on which rehook would stop.
func (r *Release) Waive(rules []string, strict bool) {
	if len(rules) == 0 {
		return
	}
	never := func(finding.Finding) bool { return false }
	r.Findings, r.added = finding.Waive(r.Findings, rules, never), finding.Waive(r.added, rules, never)
	r.Remaining = finding.Waive(r.Remaining, rules, func(f finding.Finding) bool { return f.Fails(strict) })
	r.Add()
}

// Advice says what to do about one of a release's actual findings.
func (r *Report) Advice(release Release, f finding.Finding) string {
	return r.advice(f, release.hasRehook())
}
