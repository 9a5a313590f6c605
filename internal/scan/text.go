package scan

import (
	"fmt"
	"io"
	"strings"
	"text/tabwriter"

	"github.com/rehook/rehook/internal/check"
	"github.com/rehook/rehook/internal/finding"
	"github.com/rehook/rehook/internal/output"
	"github.com/rehook/rehook/internal/pipeline"
)

// longestWhy keeps a row to about a line. The details have the rest.
const longestWhy = 100

// Text prints a row for each application, then the details unless it is to be brief, then the steps.
func (r *Report) Text(w io.Writer, isBrief bool) error {
	var out strings.Builder
	if len(r.Rows) > 0 {
		r.writeTable(&out)
	}
	for _, row := range r.Rows {
		if !isBrief && (r.Since == nil || len(row.New) > 0 || row.isGap()) {
			if err := r.writeDetails(&out, row); err != nil {
				return err
			}
		}
	}
	if out.Len() > 0 {
		out.WriteString("\n")
	}
	for _, line := range r.summary() {
		fmt.Fprintln(&out, output.Printable(line))
	}
	r.writeSteps(&out)
	_, err := io.WriteString(w, out.String())
	return err
}

func (r *Report) writeSteps(out *strings.Builder) {
	if len(r.Steps) > 0 {
		out.WriteString("\nStill to do, in this order:\n")
	}
	for i, step := range r.Steps {
		fmt.Fprintf(out, "%d. %s\n", i+1, output.Printable(step.Text))
		for _, line := range printable(step.Snippet + strings.Join(step.Commands, "\n")) {
			fmt.Fprintf(out, "     %s\n", line)
		}
	}
}

func (r *Report) writeTable(out *strings.Builder) {
	var padded strings.Builder
	table := tabwriter.NewWriter(&padded, 0, 0, 2, ' ', 0)
	// Writing to a strings.Builder does not fail.
	_, _ = fmt.Fprintln(table, "APPLICATION\tSTATUS\tWHY")
	count := map[string]int{}
	for _, row := range r.Rows {
		count[row.Name]++
	}
	for _, row := range r.Rows {
		name, why := row.Name, cut(row.reason(), longestWhy)
		if count[name] != 1 || name == "" {
			name = strings.TrimSpace(name + " (" + row.place() + ")")
		}
		_, _ = fmt.Fprintf(table, "%s\t%s\t%s\n", output.Printable(name), row.Status, output.Printable(why))
	}
	_ = table.Flush()
	for line := range strings.Lines(padded.String()) {
		fmt.Fprintln(out, strings.TrimRight(line, " \n"))
	}
}

// writeDetails prints warnings and errors in full, and names the other findings.
func (r *Report) writeDetails(out *strings.Builder, row *Row) error {
	var details strings.Builder
	from := finding.Warning
	if r.failOn == threshold(finding.Note) {
		from = finding.Note
	}
	if row.Stuck != nil {
		if err := output.Text(&details, []finding.Finding{*row.Stuck}, finding.HelmParameters); err != nil {
			return err
		}
		details.WriteString("\n")
	}
	for _, release := range row.Releases {
		report := r.on(release)
		if engine := row.engine(); engine != report.Engine {
			report = check.NewReport(pipeline.Options{Engine: engine})
			report.Releases = []check.Release{release}
		}
		if row.fails() || release.Fails(from) {
			if err := report.Text(&details, from); err != nil {
				return err
			}
		}
		if others := release.Others(from); others != "" {
			fmt.Fprintf(&details, "  Minor findings, which --format json explains: %s\n", others)
		}
	}
	place := row.place()
	if row.Via != "" {
		place += ", through " + row.Via
	}
	if details.Len() > 0 {
		fmt.Fprintf(out, "\n== %s\n\n%s", output.Printable(fmt.Sprintf("%s %s (%s)", row.Kind, row.Name, place)),
			&details)
	}
	return nil
}
