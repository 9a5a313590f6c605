// Package report prints the results of a run.
package report

import (
	"fmt"
	"slices"
	"strings"
	"text/tabwriter"

	"github.com/rehook/rehook/e2e/suite"
	"github.com/rehook/rehook/e2e/trace"
)

const legend = "Harmful differences are %s. \"?\" marks one that no finding predicted, \"!\" one that is below the " +
	"bar, \"~\" a known race.\n"

// Text returns the table for a terminal.
func Text(results suite.Results) string {
	var text strings.Builder
	columns := tabwriter.NewWriter(&text, 0, 0, 2, ' ', 0)
	for _, row := range table(results, strings.ToUpper) {
		_, _ = fmt.Fprintln(columns, strings.Join(row, "\t"))
	}
	_ = columns.Flush()
	return text.String() + "\n" + fmt.Sprintf(legend, "in capitals")
}

// Markdown returns the table for a document.
func Markdown(results suite.Results) string {
	rows := table(results, func(kind string) string { return "**" + kind + "**" })
	rows = slices.Insert(rows, 1, slices.Repeat([]string{"---"}, len(rows[0])))
	var text strings.Builder
	for _, row := range rows {
		text.WriteString("| " + strings.Join(row, " | ") + " |\n")
	}
	return text.String() + "\n" + fmt.Sprintf(legend, "in bold")
}

func table(results suite.Results, stress func(string) string) [][]string {
	rows := [][]string{append([]string{strings.TrimSuffix("Release, "+results.Condition, ", "), results.Reference},
		results.Columns...)}
	for _, row := range results.Rows {
		line := []string{row.Release, reference(row)}
		for _, cell := range row.Cells {
			line = append(line, summary(row, cell, stress))
		}
		rows = append(rows, line)
	}
	return append(rows,
		total(results, "Unharmed", func(_ suite.Row, cell suite.Cell) bool { return !cell.Harmed() }),
		total(results, "Same as Helm", func(row suite.Row, cell suite.Cell) bool {
			return hasReference(row) && len(cell.Differences) == 0
		}),
		total(results, "No worse than alone", func(_ suite.Row, cell suite.Cell) bool {
			return !slices.ContainsFunc(cell.Differences, func(j suite.Judged) bool { return j.Worse })
		}),
		announced(results, "Harmful differences announced", func(j suite.Judged) bool { return j.Kind.Harmful() }),
		announced(results, "Harmless differences announced", func(j suite.Judged) bool { return !j.Kind.Harmful() }),
		cameTrue(results),
		helperPods(results, trace.Install), helperPods(results, trace.Upgrade),
		addedSeconds(results, trace.Install), addedSeconds(results, trace.Upgrade),
	)
}

// hasReference reports whether Helm took the release through its whole life.
func hasReference(row suite.Row) bool { return row.Helm.Error == "" && row.Helm.Trace.Stuck() == nil }

func reference(row suite.Row) string {
	switch stuck := row.Helm.Trace.Stuck(); {
	case row.Empty:
		return "nothing to run"
	case row.Helm.Error != "":
		return "error"
	case stuck != nil:
		return "fails at " + string(stuck.Name)
	}
	return "ok"
}

func summary(row suite.Row, cell suite.Cell, stress func(string) string) string {
	switch {
	case row.Empty:
		return "-"
	case cell.Error != "":
		return "error"
	}
	var words []string
	for _, kind := range trace.Kinds {
		if word := describeKind(kind, cell.Differences, stress); word != "" {
			words = append(words, word)
		}
	}
	text := strings.Join(words, ", ")
	if text == "" && hasReference(row) {
		text = "same"
	} else if text == "" {
		text = "ok"
	}
	if len(cell.Accepted) > 0 {
		text += " (accepts " + strings.Join(cell.Accepted, ", ") + ")"
	}
	return text
}

func describeKind(kind trace.Kind, all []suite.Judged, stress func(string) string) string {
	differences := slices.DeleteFunc(slices.Clone(all), func(j suite.Judged) bool { return j.Kind != kind })
	if len(differences) == 0 {
		return ""
	}
	word := string(kind)
	if kind.Harmful() {
		word = stress(word)
	}
	if kind == trace.Stuck {
		word += " at " + string(differences[0].Step)
	}
	if !slices.ContainsFunc(differences, func(j suite.Judged) bool { return !j.PreDelete }) {
		word += " pre-delete"
	}
	if slices.ContainsFunc(differences, func(j suite.Judged) bool { return j.Forbidden || j.Worse }) {
		word += "!"
	}
	if slices.ContainsFunc(differences, func(j suite.Judged) bool { return j.Unpredicted }) {
		word += "?"
	}
	if slices.ContainsFunc(differences, func(j suite.Judged) bool { return j.Race != "" }) {
		word += "~"
	}
	return word
}

func total(results suite.Results, title string, counts func(suite.Row, suite.Cell) bool) []string {
	line := []string{title, ""}
	for c := range results.Columns {
		var count, of int
		for _, row := range results.Rows {
			if row.Empty {
				continue
			}
			of++
			if cell := row.Cells[c]; cell.Error == "" && counts(row, cell) {
				count++
			}
		}
		line = append(line, fmt.Sprintf("%d of %d", count, of))
	}
	return line
}
