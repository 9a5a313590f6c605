package scan

import (
	"cmp"
	"io"
	"slices"
	"strings"

	"al.essio.dev/pkg/shellescape"

	"github.com/rehook/rehook/internal/check"
	"github.com/rehook/rehook/internal/finding"
	"github.com/rehook/rehook/internal/output"
	"github.com/rehook/rehook/internal/pipeline"
	"github.com/rehook/rehook/internal/scan/application"
)

// Report is the result of a scan. Its JSON form is an interface.
type Report struct {
	ArgoCDVersion string `json:"argocdVersion,omitempty"`
	Rows          []*Row `json:"applications"`
	// Excluded holds the paths and the names that were left out at the user's wish.
	Excluded []string `json:"excluded,omitempty"`
	// Read says what was learnt of the cluster.
	Read []Reading `json:"read,omitempty"`
	// Since is set if the rows are only those that a change reaches.
	Since *Since `json:"since,omitempty"`
	// Steps is what a person must still do after a fix, in order.
	Steps []Step `json:"steps,omitempty"`

	failOn threshold
}

// Row is one application.
type Row struct {
	Kind      string `json:"kind"`
	Namespace string `json:"namespace,omitempty"`
	Name      string `json:"name"`
	File      string `json:"file"`
	Line      int    `json:"line"`
	// Via names what makes the application of that file: an ApplicationSet, a kustomization or another application.
	Via string `json:"via,omitempty"`
	// Status is a verdict's words, "stuck" or "fixed".
	Status string `json:"status"`
	Why    string `json:"why,omitempty"`
	// When is empty unless something harms the application.
	When Time `json:"when,omitempty"`
	// Change and New are set in a report on a change. New holds the findings that it brings.
	Change Change            `json:"change,omitempty"`
	New    []finding.Finding `json:"new,omitempty"`
	// Error is why a source was not checked.
	Error string `json:"error,omitempty"`
	Cause Cause  `json:"cause,omitempty"`
	// Stuck says what a live Application hangs on. Its snippet holds the commands that free it.
	Stuck *finding.Finding `json:"stuck,omitempty"`
	// Releases holds the findings on each source.
	Releases []check.Release `json:"sources"`

	item      item
	app       application.Application
	sources   []judgedSource
	verdict   check.Verdict
	diagnosis *Diagnosis
	// accepted holds the rules that the scan was told to accept for it.
	accepted []string
	// awaitsInstall is set if its first sync is known to be ahead.
	awaitsInstall bool
}

// The statuses that are no verdict on a render.
const (
	statusStuck = "stuck"
	statusFixed = "fixed"
)

// decide gives the row the worst verdict of its sources.
func (r *Row) decide() {
	worst := slices.MinFunc(r.Releases, func(a, b check.Release) int {
		return check.CompareVerdicts(a.Verdict, b.Verdict)
	})
	if r.Error != "" {
		worst = r.Releases[len(r.Releases)-1]
	}
	r.verdict, r.Status, r.Why = worst.Verdict, worst.Verdict.String(), cmp.Or(r.Error, worst.Reason)
	if _, r.When = r.soonest(r.actual()); r.diagnosis == nil {
		return
	}
	r.Status, r.Why = statusStuck, r.diagnosis.Summary
	if r.Error != "" {
		r.Why += "; its source was not checked"
	}
	r.Stuck, r.When = new(stuckFinding(r.diagnosis, r.accepted)), Now
}

func stuckFinding(d *Diagnosis, accepted []string) finding.Finding {
	cause := finding.Cause{
		Rule: finding.RuleStuckApplication, Grade: finding.Harm, Effects: []string{finding.Stuck},
		Title: "The Application is stuck", Message: d.Cause, Symptom: d.Symptom, Remedy: finding.Say(d.Advice),
	}
	stuck := cause.Of()
	stuck.Object = finding.Object{Kind: d.Object.Kind, Namespace: d.Object.Namespace, Name: d.Object.Name}
	for _, command := range d.Commands {
		stuck.Snippet += shellescape.QuoteCommand(command) + "\n"
	}
	f := finding.Finish(finding.Policy{Wishes: finding.Wishes{Accept: accepted}}, stuck)[0]
	f.Fix = finding.NoFix
	return f
}

func (r *Row) fails() bool { return r.diagnosis != nil || r.verdict != check.Fine }

// sort puts the worst first, and what a change makes worse before that.
func (r *Report) sort() {
	rank := func(row *Row) int { return map[string]int{statusStuck: -1, check.Fine.String(): 1}[row.Status] }
	age := func(row *Row) int { return map[Change]int{Same: 1, Better: 1}[row.Change] }
	slices.SortStableFunc(r.Rows, func(a, b *Row) int {
		return cmp.Or(cmp.Compare(age(a), age(b)), cmp.Compare(rank(a), rank(b)),
			check.CompareVerdicts(a.verdict, b.verdict), cmp.Compare(a.Name, b.Name), cmp.Compare(a.File, b.File))
	})
}

// JSON prints the report as one document.
func (r *Report) JSON(w io.Writer) error { return output.WriteJSON(w, r) }

// SARIF prints the findings for code scanning.
func (r *Report) SARIF(w io.Writer, toolVersion string) error {
	return r.asCheck().SARIF(w, toolVersion)
}

func printable(text string) (lines []string) {
	for line := range strings.Lines(text) {
		lines = append(lines, output.Printable(strings.TrimSuffix(line, "\n")))
	}
	return lines
}

func (r *Report) asCheck() *check.Report {
	var releases []check.Release
	for _, row := range r.Rows {
		own := slices.Clone(row.Releases)
		if row.Stuck != nil {
			own[0].Add(*row.Stuck)
			own[0].Verdict, own[0].Reason = statusStuck, row.Why
		}
		releases = append(releases, own...)
	}
	return r.on(releases...)
}

func (r *Report) on(releases ...check.Release) *check.Report {
	all := check.NewReport(pipeline.Options{ArgoCDVersion: r.ArgoCDVersion, Host: finding.HelmParameters})
	all.Releases = releases
	return all
}
