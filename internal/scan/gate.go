package scan

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"

	"github.com/rehook/rehook/internal/check"
	"github.com/rehook/rehook/internal/finding"
	"github.com/rehook/rehook/internal/scan/application"
	"github.com/rehook/rehook/internal/scan/discover"
)

// threshold says which findings fail a scan. Besides these, each severity is one.
type threshold string

const (
	onHarm    threshold = "harm"
	onHarmNow threshold = "now"
	never     threshold = "never"
)

// Thresholds lists the values of --fail-on. The first is the default.
var Thresholds = []string{
	string(onHarm), string(onHarmNow), string(finding.Error), string(finding.Warning), string(finding.Note),
	string(never),
}

func (t threshold) isMetBy(row *Row, f finding.Finding) bool {
	switch t {
	case "", onHarm:
		return check.Counts(f)
	case onHarmNow:
		return check.Counts(f) && row.timeOf(f) == Now
	case never:
		return false
	}
	return f.Harms() || !f.Accepted && !f.IsEdit && finding.Compare(f.Severity, finding.Severity(t)) >= 0
}

// acceptance is a rule whose findings do not count, for the applications that match a glob.
type acceptance struct{ rule, names string }

// parseAcceptance reads RULE[:GLOB].
func parseAcceptance(text string) (acceptance, error) {
	rule, names, hasNames := strings.Cut(text, ":")
	a := acceptance{strings.TrimSpace(rule), strings.TrimSpace(names)}
	switch {
	case finding.EntryOf(a.rule).ID == "":
		return a, fmt.Errorf("there is no rule %q; `rehook rules` lists them", a.rule)
	case !hasNames:
		a.names = "**"
	case a.names == "" || !doublestar.ValidatePattern(a.names):
		return a, fmt.Errorf("%q is not a valid glob", a.names)
	}
	return a, nil
}

// applyGate is the part of apply that says what fails a scan.
func (o *Options) applyGate(given Settings) error {
	if given.FailOn != "" && !slices.Contains(Thresholds, given.FailOn) {
		return fmt.Errorf("failOn: %q is not one of %s", given.FailOn, strings.Join(Thresholds, ", "))
	}
	o.failOn, o.since = cmp.Or(threshold(given.FailOn), o.failOn), *cmp.Or(given.Since, &o.since)
	for _, entry := range given.Accept {
		for _, text := range splitRules(entry) {
			a, err := parseAcceptance(text)
			if o.accept = append(o.accept, a); err != nil {
				return fmt.Errorf("accept: %w", err)
			}
		}
	}
	return nil
}

// splitRules takes a list with commas, as the filter's --accept does. A glob may have commas of its own.
func splitRules(text string) []string {
	if strings.Contains(text, "{") {
		return []string{text}
	}
	return strings.Split(text, ",")
}

// acceptedFor returns the rules that the user has accepted for an application.
func (s *Scanner) acceptedFor(it item) (rules []string) {
	for _, a := range s.options.accept {
		if doublestar.MatchUnvalidated(a.names, it.Name) ||
			doublestar.MatchUnvalidated(a.names, it.Namespace+"/"+it.Name) {
			rules = append(rules, a.rule)
		}
	}
	return rules
}

// Time says when an application's harm shows.
type Time string

// The times, soonest first. Now is the next sync at the latest.
const (
	Now            Time = "now"
	OnFreshCluster Time = "on a fresh cluster"
	AtDeletion     Time = "at deletion"
)

var times = []Time{Now, OnFreshCluster, AtDeletion}

func (r *Row) timeOf(f finding.Finding) Time {
	switch {
	case f.When == finding.Delete:
		return AtDeletion
	case f.When != 0 && f.When&finding.Upgrade == 0 && !r.awaitsInstall:
		return OnFreshCluster
	}
	return Now
}

// soonest returns the first of the findings that count and show soonest, and that time. It is empty if none counts.
func (r *Row) soonest(findings []finding.Finding) (finding.Finding, Time) {
	for _, at := range times {
		showsThen := func(f finding.Finding) bool { return check.Counts(f) && r.timeOf(f) == at }
		if i := slices.IndexFunc(findings, showsThen); i >= 0 {
			return findings[i], at
		}
	}
	return finding.Finding{}, ""
}

// awaitsInstall holds if the cluster shows that no sync of an Application has succeeded yet.
func (s *Scanner) awaitsInstall(it item) bool {
	if it.Kind != discover.Application {
		return false
	}
	if it.IsLive {
		return !hasSynced(it.Object)
	}
	return s.installed != nil && !s.installed[it.Name]
}

func hasSynced(live discover.Object) bool {
	app, _ := application.Decode[application.Application](live.Text) // what cannot be read proves no sync
	return len(app.Status.History) > 0
}

// actual returns the findings on the application as it is set up today.
func (r *Row) actual() (all []finding.Finding) {
	if r.Stuck != nil {
		all = append(all, *r.Stuck)
	}
	for _, release := range r.Releases {
		all = append(all, release.Actual()...)
	}
	return all
}

// isGap holds for what was not checked, unless the user has accepted that.
func (r *Row) isGap() bool {
	return r.Error != "" && !slices.Contains(r.accepted, finding.RuleNotRendered)
}

// atStake returns the findings that may fail the scan: after a change, only the new ones.
func (r *Row) atStake() []finding.Finding {
	if r.Change != "" {
		return r.New
	}
	return r.actual()
}

func (r *Report) isFailedBy(row *Row) bool {
	isMet := func(f finding.Finding) bool { return r.failOn.isMetBy(row, f) }
	return r.failOn != never && row.isGap() || slices.ContainsFunc(row.atStake(), isMet)
}

// Fails says whether a finding meets the threshold, or something was not checked.
func (r *Report) Fails() bool { return slices.ContainsFunc(r.Rows, r.isFailedBy) }
