package output

import (
	"encoding/json"
	"fmt"
	"io"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"github.com/rehook/rehook/internal/engine/argocd"
	"github.com/rehook/rehook/internal/finding"
	"github.com/rehook/rehook/internal/release"
)

// These bound each list of objects. JSON has them all.
const (
	maxNames     = 4
	maxNameBytes = 100
)

// JSON prints the findings as one document.
func JSON(w io.Writer, findings []finding.Finding) error {
	return WriteJSON(w, struct {
		Findings []finding.Finding `json:"findings"`
	}{append([]finding.Finding{}, findings...)})
}

// WriteJSON prints a document in the form that all of rehook's JSON has.
func WriteJSON[T any](w io.Writer, document T) error {
	encoder := json.NewEncoder(w)
	encoder.SetEscapeHTML(false)
	encoder.SetIndent("", "  ")
	return encoder.Encode(document)
}

// Text prints the findings for people, and ends with what to do. Accepted ones are left out, but for errors.
func Text(w io.Writer, findings []finding.Finding, host finding.Host) error {
	if !slices.ContainsFunc(findings, isNews) {
		return nil
	}
	findings = slices.DeleteFunc(slices.Clone(findings), func(f finding.Finding) bool { return f.Accepted && f.Severity != finding.Error })
	var out strings.Builder
	current, older := SplitOlder(findings, host)
	for _, g := range finding.Groups(current) {
		severity := string(g.Severity)
		if g.Accepted {
			severity = "accepted " + severity
		}
		if g.Severity == finding.Note && len(g.Effects) == 0 && len(g.Steps) > 0 {
			// It says only what could not be seen.
			fmt.Fprintf(&out, "note [%s] %s: %s\n", g.Rule, Names(g.Names()), Printable(g.Message+" "+g.Remedy))
			continue
		}
		fmt.Fprintln(&out, strings.TrimSpace(fmt.Sprintf("%s [%s] %s", severity, g.Rule, Names(g.Names()))))
		fmt.Fprintf(&out, "  %s\n", Printable(g.Message))
		if related := g.RelatedNames(); len(related) > 0 {
			fmt.Fprintf(&out, "  With: %s\n", Names(related))
		}
		if !g.Accepted && g.Remedy != "Nothing." {
			fmt.Fprintf(&out, "  To do: %s\n", Printable(Remedy(g.Finding)))
		}
		if !g.Accepted && g.Settings.IsZero() {
			out.WriteString(Indent(g.Snippet))
		}
	}
	if older != "" {
		fmt.Fprintln(&out, older)
	}
	if verdict := verdictOf(findings); verdict != "" {
		fmt.Fprintln(&out, host.Reword(verdict))
	}
	if settings := finding.MergeSettings(findings); !settings.IsZero() {
		fmt.Fprintf(&out, "Add to the Application:\n%s", Indent(argocd.Snippet(settings)))
	}
	_, err := io.WriteString(w, out.String())
	return err
}

// isNews is false for the notes that are no reason to speak up about a release that needs nothing.
func isNews(f finding.Finding) bool {
	return f.Severity != finding.Note || !slices.Equal(f.Effects, []string{finding.Left})
}

// verdictOf is empty unless a warning breaks the release.
func verdictOf(findings []finding.Finding) string {
	var flags, rules []string
	for _, f := range findings {
		switch {
		case !f.Breaks || f.Accepted:
		case len(f.FixFlags) > 0:
			flags = release.Union(flags, []string{"`" + strings.Join(f.FixFlags, " ") + "`"})
		default:
			rules = release.Union(rules, []string{"[" + f.Rule + "]"})
		}
	}
	var steps []string
	if len(flags) > 0 {
		steps = append(steps, "use "+strings.Join(flags, " and "))
	}
	if len(rules) > 0 {
		steps = append(steps, "act on "+strings.Join(rules, ", "))
	}
	if len(steps) == 0 {
		return ""
	}
	return "Verdict: the release will not work as under Helm until you " + strings.Join(steps, " and ") + "."
}

// SplitOlder takes out what only older versions of Argo CD suffer, and says it in one line.
func SplitOlder(findings []finding.Finding, host finding.Host) (current []finding.Finding, line string) {
	older := finding.Group{Finding: finding.Finding{Severity: finding.Note}}
	var rules []string
	var newest argocd.Version
	for _, f := range findings {
		if f.FixedIn == "" {
			current = append(current, f)
			continue
		}
		older.Members, rules = append(older.Members, f), release.Union(rules, []string{"[" + f.Rule + "]"})
		older.Severity = slices.MaxFunc([]finding.Severity{older.Severity, f.Severity}, finding.Compare)
		// The judge wrote it from a version.
		if since, _ := argocd.ParseVersion(f.FixedIn); !newest.IsSet() || !newest.Has(argocd.Capability{Since: since}) {
			newest = since
		}
	}
	if len(rules) == 0 {
		return current, ""
	}
	return current, fmt.Sprintf("%s %s Argo CD before %s can hang on or skip hooks here (%s). %s",
		older.Severity, strings.Join(rules, " "), newest, Names(older.Names()), host.Reword("Set `--argocd-version` to say which you run."))
}

// Remedy is a finding's remedy for a report that prints all settings together at its end.
func Remedy(f finding.Finding) string {
	if remedy, introduces := strings.CutSuffix(f.Remedy, ":"); introduces && !f.Settings.IsZero() {
		return remedy + " (see below)."
	}
	return f.Remedy
}

// Indent sets a snippet off from the text around it.
func Indent(snippet string) string {
	var out strings.Builder
	for line := range strings.Lines(snippet) {
		fmt.Fprintf(&out, "    %s\n", Printable(strings.TrimSuffix(line, "\n")))
	}
	return out.String()
}

// Names joins the first few names, and counts the others.
func Names(names []string) string {
	if len(names) <= maxNames {
		return Printable(strings.Join(names, ", "))
	}
	shown := names[:maxNames-1]
	if len(strings.Join(shown, ", ")) > maxNameBytes {
		shown = names[:1]
	}
	return fmt.Sprintf("%s and %d more", Printable(strings.Join(shown, ", ")), len(names)-len(shown))
}

// Printable escapes what a terminal would act on, so that users' text stays text.
func Printable(text string) string {
	var out strings.Builder
	for _, r := range text {
		if unicode.IsGraphic(r) {
			out.WriteRune(r)
		} else {
			out.WriteString(strings.Trim(strconv.QuoteRuneToASCII(r), "'"))
		}
	}
	return out.String()
}
