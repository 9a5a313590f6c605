package scan

import (
	"cmp"
	"fmt"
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
	// Steps is what a person must still do after a fix, in order.
	Steps []Step `json:"steps,omitempty"`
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
}

// The statuses that are no verdict on a render.
const (
	statusStuck = "stuck"
	statusFixed = "fixed"
)

// decide gives the row the worst verdict of its sources.
func (r *Row) decide() {
	worst := slices.MinFunc(r.Releases, func(a, b check.Release) int { return check.CompareVerdicts(a.Verdict, b.Verdict) })
	if r.Error != "" {
		worst = r.Releases[len(r.Releases)-1]
	}
	r.verdict, r.Status, r.Why = worst.Verdict, worst.Verdict.String(), cmp.Or(r.Error, worst.Reason)
	if r.diagnosis == nil {
		return
	}
	r.Status, r.Why = statusStuck, r.diagnosis.Summary
	if r.Error != "" {
		r.Why += "; its source was not checked"
	}
	r.Stuck = new(stuckFinding(r.diagnosis))
}

func stuckFinding(d *Diagnosis) finding.Finding {
	cause := finding.Cause{
		Rule: finding.RuleStuckApplication, Grade: finding.Harm, Effects: []string{finding.Stuck},
		Title: "The Application is stuck", Message: d.Cause, Symptom: d.Symptom, Remedy: finding.Say(d.Advice),
	}
	stuck := cause.Of()
	stuck.Object = finding.Object{Kind: d.Object.Kind, Namespace: d.Object.Namespace, Name: d.Object.Name}
	for _, command := range d.Commands {
		stuck.Snippet += shellescape.QuoteCommand(command) + "\n"
	}
	f := finding.Finish(finding.Policy{}, stuck)[0]
	f.Fix = finding.NoFix
	return f
}

func (r *Row) fails() bool { return r.diagnosis != nil || r.verdict != check.Fine }

// Fails says whether any application needs something, is stuck or was not checked.
func (r *Report) Fails() bool { return slices.ContainsFunc(r.Rows, (*Row).fails) }

// sort puts the worst first.
func (r *Report) sort() {
	rank := func(row *Row) int { return map[string]int{statusStuck: -1, check.Fine.String(): 1}[row.Status] }
	slices.SortStableFunc(r.Rows, func(a, b *Row) int {
		return cmp.Or(cmp.Compare(rank(a), rank(b)), check.CompareVerdicts(a.verdict, b.verdict), cmp.Compare(a.Name, b.Name), cmp.Compare(a.File, b.File))
	})
}

// JSON prints the report as one document.
func (r *Report) JSON(w io.Writer) error { return output.WriteJSON(w, r) }

// SARIF prints the findings for code scanning.
func (r *Report) SARIF(w io.Writer, toolVersion string) error {
	return r.asCheck().SARIF(w, toolVersion)
}

// Markdown prints a pull-request comment.
func (r *Report) Markdown(w io.Writer) error {
	var out strings.Builder
	if err := r.asCheck().Markdown(&out); err != nil {
		return err
	}
	for _, line := range r.gaps() {
		out.WriteString("\n" + output.Markdown(line) + "\n")
	}
	for _, row := range r.Rows {
		if row.Stuck != nil {
			fmt.Fprintf(&out, "\nTo free %s:\n\n%s", output.Markdown(row.Name), output.Fenced("sh", printable(row.Stuck.Snippet)))
		}
	}
	if len(r.Steps) > 0 {
		var steps strings.Builder
		r.writeSteps(&steps)
		out.WriteString("\n" + output.Fenced("text", printable(strings.TrimSpace(steps.String()))))
	}
	_, err := io.WriteString(w, out.String())
	return err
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
