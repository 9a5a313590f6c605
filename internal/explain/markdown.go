package explain

import (
	"fmt"
	"io"
	"strings"

	"github.com/rehook/rehook/internal/output"
)

// Markdown writes the explanation for a pull request.
func (e *Explanation) Markdown(w io.Writer) error {
	var out strings.Builder
	for _, s := range e.sections {
		fmt.Fprintf(&out, "### %s\n\n| | %s |\n|---|---|---|---|\n", s.title, strings.Join(e.titles[:], " | "))
		for i, band := range s.bands {
			var cells []string
			for _, entries := range band {
				cells = append(cells, markdownCell(entries))
			}
			if strings.Join(cells, "") != "" {
				fmt.Fprintf(&out, "| %s | %s |\n", []string{"Before", "Release", "After", "Also"}[i],
					strings.Join(cells, " | "))
			}
		}
		out.WriteString("\n")
		for _, n := range s.notes {
			fmt.Fprintf(&out, "- %s (%d) %s: %s\n", output.Markdown(n.symbol()), n.note, output.Markdown(n.subjects()),
				output.Markdown(n.text))
		}
		if len(s.notes) > 0 {
			out.WriteString("\n")
		}
	}
	out.WriteString(strings.TrimSpace(output.Markdown(strings.ReplaceAll(legend, "   ", "; ")+". "+e.caveat)) + "\n")
	if e.diff {
		writeMarkdownEdits(&out, e.edits)
	}
	out.WriteString("\n" + e.verdict.MarkdownVerdict())
	_, err := io.WriteString(w, out.String())
	return err
}

func markdownCell(entries []entry) string {
	var lines []string
	for _, e := range entries {
		line := e.step + " " + output.Markdown(e.text)
		if e.minor {
			line = "_" + output.Markdown(strings.TrimSpace(e.text)) + "_"
		}
		for _, m := range e.marks {
			line += fmt.Sprintf(" **%s %s (%d)**", output.Markdown(m.symbol()), m.effect, m.note)
		}
		lines = append(lines, line)
	}
	return strings.Join(lines, "<br>")
}

func writeMarkdownEdits(out *strings.Builder, edits []edit) {
	fmt.Fprintf(out, "\n<details><summary>%s</summary>\n", count(len(edits), "changed object"))
	for _, e := range edits {
		fmt.Fprintf(out, "\n%s\n", output.Markdown(e.title))
		if len(e.lines) > 0 {
			fmt.Fprintf(out, "\n%s", output.Fenced("diff", e.lines))
		}
	}
	out.WriteString("\n</details>\n")
}
