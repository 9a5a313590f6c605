package check

import (
	"cmp"
	"fmt"
	"io"
	"slices"
	"strings"
	"text/tabwriter"

	"github.com/rehook/rehook/internal/finding"
	"github.com/rehook/rehook/internal/output"
)

// maxObjects bounds each list of objects. JSON and SARIF have them all.
const maxObjects = 6

// Text prints the findings from a severity up, but for the accepted ones, and the verdicts.
func (r *Report) Text(w io.Writer, from finding.Severity) error {
	var out strings.Builder
	several := len(r.Releases) != 1
	for _, release := range r.worstFirst() {
		var details strings.Builder
		r.writeFindings(&details, release, from)
		if several && details.Len() == 0 && release.Verdict == Fine {
			continue
		}
		if several {
			fmt.Fprintf(&out, "== %s\n\n", output.Printable(release.Name))
		}
		out.WriteString(details.String())
		if r.writeVerdict(&out, release, output.Printable(release.Name)+", "+r.engineName); several {
			out.WriteString("\n")
		}
	}
	if several {
		r.writeSummary(&out)
	}
	_, err := io.WriteString(w, out.String())
	return err
}

// shown returns what a report prints of a release: the findings of the engine alone, what is new behind rehook, and the
// line on older versions.
func (r *Report) shown(release Release, from finding.Severity) (alone, behind []finding.Group, older string) {
	keep := func(findings []finding.Finding) []finding.Finding {
		return slices.DeleteFunc(slices.Clone(findings), func(f finding.Finding) bool {
			return !release.reaches(f, from)
		})
	}
	_, older = output.SplitOlder(keep(release.all()), r.host)
	groups := func(findings []finding.Finding) []finding.Group {
		current, _ := output.SplitOlder(keep(findings), r.host)
		return finding.Groups(current)
	}
	return groups(release.Findings), groups(release.onlyBehind()), older
}

func (r *Report) writeFindings(out *strings.Builder, release Release, from finding.Severity) {
	alone, behind, older := r.shown(release, from)
	r.writeGroups(out, alone, false)
	if len(behind) > 0 {
		out.WriteString("Behind rehook:\n\n")
		r.writeGroups(out, behind, true)
	}
	if older != "" {
		fmt.Fprintf(out, "%s\n\n", older)
	}
}

// Others lists, by rule and object, the findings that Text does not print from that severity up.
func (r *Release) Others(from finding.Severity) string {
	var others []finding.Finding
	for i, f := range slices.Concat(r.Findings, r.newBehind()) {
		isMoot := i >= len(r.Findings) && r.source.Application != nil && !r.usesRehook()
		if !f.Accepted && (isMoot || !r.reaches(f, from)) {
			others = append(others, finding.Finding{Rule: f.Rule, Object: f.Object})
		}
	}
	var parts []string
	for _, g := range finding.Groups(others) {
		parts = append(parts, strings.TrimSpace("["+g.Rule+"] "+output.Names(g.Names())))
	}
	return strings.Join(parts, "; ")
}

func (r *Report) writeGroups(out *strings.Builder, groups []finding.Group, behind bool) {
	for i, g := range groups {
		if g.Severity != finding.Note {
			r.writeGroup(out, g, behind)
			continue
		}
		fmt.Fprintln(out, output.Brief(g, r.advice(g.Finding, behind)))
		if i == len(groups)-1 {
			out.WriteString("\n")
		}
	}
}

func (r *Report) writeGroup(out *strings.Builder, g finding.Group, behind bool) {
	fmt.Fprintln(out, output.Heading(g.Finding))
	line := func(format, text string) {
		if text != "" {
			fmt.Fprintf(out, "  "+format+"\n", output.Printable(text))
		}
	}
	for _, member := range g.Members[:min(len(g.Members), maxObjects)] {
		if member.Object != (finding.Object{}) {
			line("%s", strings.TrimSpace(member.Object.String()+"  "+place(member)))
		}
	}
	if more := len(g.Members) - maxObjects; more > 0 {
		fmt.Fprintf(out, "  and %d more\n", more)
	}
	line("%s", g.Message)
	line("With: %s", output.Names(g.RelatedNames()))
	line("Shows as: %q", g.Symptom)
	line("%s", r.advice(g.Finding, behind))
	if g.Settings.IsZero() {
		out.WriteString(output.Indent(g.Snippet))
	}
	if g.TemplateChange != g.Remedy || g.Fix != finding.NoFix {
		line("In the chart: %s", g.TemplateChange)
	}
	out.WriteString("\n")
}

func place(f finding.Finding) string {
	switch o := f.Object; {
	case o.File == "" && f.TemplateLine > 0:
		return strings.TrimSuffix(fmt.Sprintf("%s:%d, at %s", o.Template, f.TemplateLine, f.TemplateUses), ", at ")
	case o.File == "":
		return o.Template
	case o.Template == "":
		return fmt.Sprintf("%s:%d", o.File, o.Line)
	default:
		return fmt.Sprintf("%s:%d (%s)", o.File, o.Line, o.Template)
	}
}

func (r *Report) advice(f finding.Finding, behind bool) string {
	switch {
	case f.Fix == finding.ByDefault:
		return "rehook fixes it."
	case f.Severity == finding.Note && f.Fix == finding.NoFix:
		return f.ToDo
	case f.Fix == finding.WithFlags:
		return "rehook fixes it with " + r.spell(f.FixOptions) + "."
	case behind || !f.Settings.IsZero():
		return "To do: " + f.Remedy
	}
	return "rehook cannot fix it. " + f.Remedy
}

// spell writes options as the host takes them.
func (r *Report) spell(options []finding.Option) string {
	if r.host == finding.CommandLine {
		return strings.Join(spelt(options), " ")
	}
	return r.host.Spell(options...)
}

// summary returns the lines of a verdict, each a label and its text.
func (r *Report) summary(release Release) [][2]string {
	if release.Error != "" && len(release.Findings) == 0 {
		return [][2]string{{"Why", release.Error}}
	}
	var lines [][2]string
	add := func(label, text string) {
		if text != "" {
			lines = append(lines, [2]string{label, text})
		}
	}
	add("Not checked", release.Error)
	switch {
	case release.Verdict == Unchecked:
	case release.hasRehook():
		add("Behind rehook", tallyOf(release.all()))
	default:
		if add("Alone", tallyOf(release.Findings)); release.usesRehook() || len(release.onlyBehind()) > 0 {
			add("Behind rehook", tallyOf(release.Remaining))
		}
	}
	if len(release.Flags) > 0 {
		add("Use", r.spell(release.Options))
	}
	var byHand []string
	for _, f := range release.Open() {
		if rule := "[" + f.Rule + "]"; need(f, false) == NeedsChange && !slices.Contains(byHand, rule) {
			byHand = append(byHand, rule)
		}
	}
	add("No flag or setting removes", strings.Join(byHand, " "))
	if len(release.OptionalFlags) > 0 {
		add("For fewer warnings, use rehook with", r.spell(release.optional))
	}
	for _, text := range release.NotSeen {
		add("Not seen", text)
	}
	return lines
}

// Verdict returns the end of the text report of its one release.
func (r *Report) Verdict() string {
	var out strings.Builder
	r.writeVerdict(&out, r.Releases[0], "Verdict")
	return out.String()
}

func (r *Report) writeVerdict(out *strings.Builder, release Release, subject string) {
	fmt.Fprintf(out, "%s: %s.\n", subject, release.Verdict)
	for _, line := range r.summary(release) {
		fmt.Fprintf(out, "  %s: %s\n", line[0], output.Printable(line[1]))
	}
	if heading, snippet := release.snippet(); snippet != "" {
		fmt.Fprintf(out, "  %s:\n%s", heading, output.Indent(snippet))
	}
}

// tallyOf leaves out notes, which need no decision.
func tallyOf(findings []finding.Finding) string {
	var errors, breaking, warnings, accepted int
	for _, f := range findings {
		switch {
		case f.Severity == finding.Note:
		case f.Accepted:
			accepted++
		case f.Severity == finding.Error:
			errors++
		case f.Breaks:
			breaking++
		default:
			warnings++
		}
	}
	var parts []string
	for _, part := range []struct {
		n         int
		one, many string
	}{
		{errors, "error", "errors"}, {breaking, "warning that breaks the release", "warnings that break the release"},
		{warnings, "warning", "warnings"}, {accepted, "accepted", "accepted"},
	} {
		if part.n == 1 {
			parts = append(parts, "1 "+part.one)
		} else if part.n > 1 {
			parts = append(parts, fmt.Sprintf("%d %s", part.n, part.many))
		}
	}
	return cmp.Or(strings.Join(parts, ", "), "no problems") + "."
}

// maxReason keeps a row of the summary on one line. The details above it have the whole.
const maxReason = 90

func (r *Report) writeSummary(out *strings.Builder) {
	var rows strings.Builder
	table := tabwriter.NewWriter(&rows, 0, 0, 2, ' ', 0)
	// Writing to a strings.Builder does not fail.
	_, _ = fmt.Fprintln(table, "RELEASE\tVERDICT\tWHY")
	for _, release := range r.worstFirst() {
		_, _ = fmt.Fprintf(table, "%s\t%s\t%s\n", output.Printable(release.Name), release.Verdict,
			output.Printable(release.shortReason()))
	}
	_ = table.Flush()
	for row := range strings.Lines(rows.String()) {
		fmt.Fprintln(out, strings.TrimRight(row, " \n"))
	}
	fmt.Fprintf(out, "\n%s: %s.\n", r.engineName, r.tally())
}

func (r *Release) shortReason() string {
	if reason := []rune(r.Reason); len(reason) > maxReason {
		return string(reason[:maxReason-1]) + "…"
	}
	return r.Reason
}

func (r *Report) tally() string {
	fine := 0
	for _, release := range r.Releases {
		if release.Verdict == Fine {
			fine++
		}
	}
	return fmt.Sprintf("%d of %d releases are fine", fine, len(r.Releases))
}
