package check

import (
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/rehook/rehook/internal/finding"
	"github.com/rehook/rehook/internal/output"
)

// These keep a comment short, and under the 65,536 characters that GitHub takes.
const (
	maxMarkdownRows     = 50
	maxMarkdownDetails  = 10
	maxMarkdownFindings = 8
	maxMarkdownLines    = 30
)

// Markdown prints a comment for a pull request. It leaves out notes.
func (r *Report) Markdown(w io.Writer) error {
	var out strings.Builder
	if len(r.Releases) == 1 {
		fmt.Fprintf(&out, "### rehook: %s, %s: %s\n\n", output.Markdown(r.Releases[0].Name), r.engineName,
			r.Releases[0].Verdict)
		r.writeMarkdown(&out, r.Releases[0])
	} else {
		r.writeMarkdownTable(&out)
	}
	_, err := io.WriteString(w, out.String())
	return err
}

func (r *Report) writeMarkdownTable(out *strings.Builder) {
	fmt.Fprintf(out, "### rehook: %s, %s\n", r.engineName, r.tally())
	open := slices.DeleteFunc(r.worstFirst(), func(release Release) bool { return release.Verdict == Fine })
	if len(open) > 0 {
		out.WriteString("\n| Release | Verdict | Why |\n|---|---|---|\n")
	}
	for _, release := range open[:min(len(open), maxMarkdownRows)] {
		fmt.Fprintf(out, "| %s | %s | %s |\n", output.Markdown(release.Name), release.Verdict,
			output.Markdown(release.shortReason()))
	}
	if more := len(open) - maxMarkdownRows; more > 0 {
		fmt.Fprintf(out, "| and %d more | | |\n", more)
	}
	for _, release := range open[:min(len(open), maxMarkdownDetails)] {
		fmt.Fprintf(out, "\n<details><summary>Details</summary>\n\n**%s**\n\n", output.Markdown(release.Name))
		r.writeMarkdown(out, release)
		out.WriteString("\n</details>\n")
	}
}

func (r *Report) writeMarkdown(out *strings.Builder, release Release) {
	alone, behind, older := r.shown(release, finding.Warning)
	groups := slices.Concat(alone, behind)
	for i, g := range groups[:min(len(groups), maxMarkdownFindings)] {
		where := ""
		if i >= len(alone) {
			where = " behind rehook"
		}
		fmt.Fprintf(out, "- **%s%s** `%s` %s: %s %s\n", g.Severity, where, g.Rule,
			output.Markdown(output.Names(g.Names())),
			output.MarkdownProse(g.Message), output.MarkdownProse(r.advice(g.Finding, i >= len(alone))))
	}
	if more := len(groups) - maxMarkdownFindings; more > 0 {
		fmt.Fprintf(out, "- and %d more\n", more)
	}
	if older != "" {
		fmt.Fprintf(out, "- %s\n", output.MarkdownProse(older))
	}
	if len(groups) > 0 || older != "" {
		out.WriteString("\n")
	}
	r.writeMarkdownSummary(out, release)
}

// MarkdownVerdict is Verdict for a pull request.
func (r *Report) MarkdownVerdict() string {
	var out strings.Builder
	fmt.Fprintf(&out, "### Verdict: %s\n\n", r.Releases[0].Verdict)
	r.writeMarkdownSummary(&out, r.Releases[0])
	return out.String()
}

func (r *Report) writeMarkdownSummary(out *strings.Builder, release Release) {
	var lines []string
	for _, line := range r.summary(release) {
		lines = append(lines, "**"+line[0]+":** "+output.MarkdownProse(line[1]))
	}
	fmt.Fprintln(out, strings.Join(lines, "<br>\n"))
	heading, snippet := release.snippet()
	if snippet == "" {
		return
	}
	lines = nil
	for line := range strings.Lines(snippet) {
		lines = append(lines, output.Printable(strings.TrimSuffix(line, "\n")))
	}
	if len(lines) > maxMarkdownLines {
		lines = append(lines[:maxMarkdownLines], "# cut short; the text report has it all")
	}
	fmt.Fprintf(out, "\n%s:\n\n%s", heading, output.Fenced("yaml", lines))
}
