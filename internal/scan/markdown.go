package scan

import (
	"cmp"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/rehook/rehook/internal/check"
	"github.com/rehook/rehook/internal/finding"
	"github.com/rehook/rehook/internal/output"
	"github.com/rehook/rehook/internal/pipeline"
)

// These keep a comment under the 65,536 characters that GitHub takes.
const (
	mostSectionBytes = 15000
	mostNames        = 10
	longestError     = 400
)

// entry is one cause, with all the applications that have it. Its finding is that of the first.
type entry struct {
	finding.Finding
	advice string
	when   Time
	rows   []*Row
	// objects are those of the first application.
	objects []string
}

// Markdown prints a comment for a pull request, with what a change makes worse first.
func (r *Report) Markdown(w io.Writer) error {
	var out strings.Builder
	fmt.Fprintf(&out, "### rehook: %s\n", r.headline())
	writeSection(&out, "", r.entries((*Row).atStake))
	writeSection(&out, "#### Not checked\n\n", r.uncheckedEntries())
	if old := r.entries((*Row).asBefore); len(old) > 0 {
		writeSection(&out, "<details><summary>Already so before this change</summary>\n\n", old)
		out.WriteString("\n</details>\n")
	}
	writeSection(&out, "#### Status\n\n", r.statusEntries())
	for _, line := range r.summary() {
		out.WriteString("\n" + output.MarkdownProse(line) + "\n")
	}
	for _, row := range r.Rows {
		if row.Stuck != nil {
			commands := output.Fenced("sh", printable(row.Stuck.Snippet))
			fmt.Fprintf(&out, "\nTo free %s:\n\n%s", output.Markdown(row.Name), commands)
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

func (r *Report) headline() string {
	var fine, worse, gaps int
	for _, row := range r.Rows {
		isShown := func(f finding.Finding) bool { return r.shows(row, f) }
		switch {
		case r.Since != nil && slices.ContainsFunc(row.atStake(), isShown):
			worse++
		case row.isGap():
			gaps++
		case !row.fails():
			fine++
		}
	}
	switch {
	case r.Since == nil:
		engine := check.EngineName(pipeline.Options{ArgoCDVersion: r.ArgoCDVersion})
		all := counted(len(r.Rows), "application is", "applications are")
		return fmt.Sprintf("%s, %d of %s fine", engine, fine, all)
	case worse > 0:
		return "this change makes " + applications(worse) + " worse"
	case gaps > 0:
		return "this change reaches " + applications(gaps) + " that could not be checked"
	}
	return "this change makes nothing worse"
}

func (r *Report) shows(row *Row, f finding.Finding) bool {
	return check.Counts(f) || r.failOn.isMetBy(row, f)
}

// entries returns an item of a list for each cause, the worst first.
func (r *Report) entries(findingsOf func(*Row) []finding.Finding) (items []string) {
	type key struct {
		cause        *finding.Cause
		rule, advice string
		when         Time
		harms        bool
	}
	var all []*entry
	index := map[key]*entry{}
	for _, row := range r.Rows {
		for _, f := range findingsOf(row) {
			if !r.shows(row, f) {
				continue
			}
			k := key{f.Cause, f.Rule, r.on().Advice(row.Releases[0], f), row.timeOf(f), f.Harms()}
			if index[k] == nil {
				index[k] = &entry{Finding: f, advice: k.advice, when: k.when}
				all = append(all, index[k])
			}
			e := index[k]
			if len(e.rows) == 0 || e.rows[len(e.rows)-1] != row {
				e.rows = append(e.rows, row)
			}
			if len(e.rows) == 1 && f.Object != (finding.Object{}) && f.Message == e.Message {
				e.objects = append(e.objects, f.Object.String())
			}
		}
	}
	slices.SortStableFunc(all, func(a, b *entry) int {
		return cmp.Or(cmp.Compare(slices.Index(times, a.when), slices.Index(times, b.when)),
			finding.CompareHarm(a.Finding, b.Finding), cmp.Compare(len(b.rows), len(a.rows)))
	})
	for _, e := range all {
		items = append(items, e.markdown())
	}
	return items
}

func (e *entry) markdown() string {
	heading, example := cmp.Or(e.Title, "Something differs from Helm"), output.Names(slices.Compact(e.objects))
	if e.when == OnFreshCluster {
		heading += ", only " + string(e.when)
	}
	if len(e.rows) > 1 {
		example = strings.TrimSuffix("In "+e.rows[0].Name+", "+example, ", ")
	}
	if example != "" {
		example += ": "
	}
	return fmt.Sprintf("- **%s** (%s `%s`): %s<br>\n  %s%s %s\n", output.Markdown(heading), e.Severity, e.Rule,
		namesOf(e.rows), output.Markdown(example), output.MarkdownProse(e.Message), output.MarkdownProse(e.advice))
}

func (r *Report) uncheckedEntries() []string {
	return r.entriesBy((*Row).isGap, func(row *Row) string { return cut(row.Error, longestError) })
}

func (r *Report) statusEntries() []string {
	return r.entriesBy((*Row).fails, func(row *Row) string { return row.Status })
}

// entriesBy returns an item of a list for each text, with the applications of which it is said.
func (r *Report) entriesBy(takes func(*Row) bool, textOf func(*Row) string) (items []string) {
	var texts []string
	rows := map[string][]*Row{}
	for _, row := range r.Rows {
		if text := textOf(row); takes(row) {
			if rows[text] = append(rows[text], row); len(rows[text]) == 1 {
				texts = append(texts, text)
			}
		}
	}
	for _, text := range texts {
		items = append(items, fmt.Sprintf("- %s: %s\n", namesOf(rows[text]), output.Markdown(text)))
	}
	return items
}

func namesOf(rows []*Row) string {
	var names []string
	for _, row := range rows[:min(len(rows), mostNames)] {
		names = append(names, row.Name)
	}
	text := output.Markdown(strings.Join(names, ", "))
	if more := len(rows) - mostNames; more > 0 {
		text += fmt.Sprintf(" and %d more", more)
	}
	return text
}

func writeSection(out *strings.Builder, heading string, items []string) {
	if len(items) == 0 {
		return
	}
	out.WriteString("\n" + heading)
	limit := out.Len() + mostSectionBytes
	for i, item := range items {
		if out.Len()+len(item) > limit {
			fmt.Fprintf(out, "- and %d more, which the text report has\n", len(items)-i)
			return
		}
		out.WriteString(item)
	}
}

func cut(text string, longest int) string {
	if runes := []rune(text); len(runes) > longest {
		return string(runes[:longest-1]) + "…"
	}
	return text
}

func counted(count int, one, many string) string {
	if count == 1 {
		return "1 " + one
	}
	return fmt.Sprintf("%d %s", count, many)
}

func applications(count int) string { return counted(count, "application", "applications") }
