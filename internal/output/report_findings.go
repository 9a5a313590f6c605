package output

import (
	"encoding/json"
	"fmt"
	"io"
	"slices"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"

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
	var text strings.Builder
	encoder := json.NewEncoder(&text)
	encoder.SetEscapeHTML(false)
	encoder.SetIndent("", "  ")
	if err := encoder.Encode(document); err != nil {
		return err
	}
	_, err := io.WriteString(w, activeInJSON().ReplaceAllStringFunc(text.String(), func(active string) string {
		first, size := utf8.DecodeRuneInString(active)
		return fmt.Sprintf(`\u%04x`, first) + active[size:]
	}))
	return err
}

// activeInJSON matches what a terminal or a CI system would act on, and the encoder leaves as it is.
var activeInJSON = release.Pattern(`[\x{7f}-\x{9f}]|#(vso|teamcity)?\[`)

// Text prints the findings for people, and ends with what to do. Accepted ones are left out, but for errors.
func Text(w io.Writer, findings []finding.Finding, host finding.Host) error {
	if !slices.ContainsFunc(findings, isNews) {
		return nil
	}
	findings = slices.DeleteFunc(slices.Clone(findings), func(f finding.Finding) bool {
		return f.Accepted && f.Severity != finding.Error
	})
	var out strings.Builder
	current, older := SplitOlder(findings, host)
	for _, g := range finding.Groups(current) {
		if g.Severity == finding.Note && !g.IsEdit {
			fmt.Fprintln(&out, Brief(g, g.ToDo))
			continue
		}
		heading := Heading(g.Finding)
		if names := Names(g.Names()); names != "" && g.Title != "" {
			heading += ": " + names
		} else if names != "" {
			heading += " " + names
		}
		fmt.Fprintf(&out, "%s\n  %s\n", heading, Printable(g.Message))
		if related := g.RelatedNames(); len(related) > 0 {
			fmt.Fprintf(&out, "  With: %s\n", Names(related))
		}
		if !g.Accepted && g.ToDo != "" {
			fmt.Fprintf(&out, "  To do: %s\n", Printable(g.ToDo))
		}
		if !g.Accepted && g.Settings.IsZero() {
			out.WriteString(Indent(g.Snippet))
		}
	}
	if older != "" {
		fmt.Fprintln(&out, older)
	}
	if verdict := verdictOf(findings, host); verdict != "" {
		fmt.Fprintln(&out, verdict)
	}
	if settings := finding.MergeSettings(findings); !settings.IsZero() {
		fmt.Fprintf(&out, "Add to the Application:\n%s", Indent(settings.Snippet()))
	}
	_, err := io.WriteString(w, out.String())
	return err
}

// Heading returns the start of a finding: its severity, its rule and what will happen.
func Heading(f finding.Finding) string {
	heading := strings.TrimSpace(fmt.Sprintf("%s [%s] %s", f.Severity, f.Rule, f.Title))
	if f.Accepted {
		return "accepted " + heading
	}
	return heading
}

// Brief returns a note as one line.
func Brief(g finding.Group, advice string) string {
	text := Printable(strings.TrimSpace(g.Message + " " + advice))
	return fmt.Sprintf("note [%s] %s", g.Rule, strings.TrimPrefix(Names(g.Names())+": "+text, ": "))
}

// Refusal says how to get past the first finding that fails the run. It is empty if none does.
func Refusal(findings []finding.Finding, strict bool, host finding.Host) string {
	i := slices.IndexFunc(findings, func(f finding.Finding) bool { return f.Fails(strict) })
	if i < 0 {
		return ""
	}
	return "Nothing was written. To go on despite this, use " + host.Spell(finding.Accept(findings[i].Rule)) + ".\n"
}

// isNews is false for the notes that are no reason to speak up about a release that needs nothing.
func isNews(f finding.Finding) bool {
	return f.Severity != finding.Note || !slices.Equal(f.Effects, []string{finding.Left})
}

// verdictOf is empty unless a warning breaks the release.
func verdictOf(findings []finding.Finding, host finding.Host) string {
	var options []finding.Option
	var rules []string
	for _, f := range findings {
		switch {
		case !f.Breaks || f.Accepted:
		case len(f.FixOptions) > 0:
			options = release.Union(options, f.FixOptions)
		default:
			rules = release.Union(rules, []string{"[" + f.Rule + "]"})
		}
	}
	var steps []string
	if len(options) > 0 {
		steps = append(steps, "use "+host.Spell(options...))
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
	return current, fmt.Sprintf(
		"%s %s Argo CD before %s can hang on or skip hooks here (%s). Say which version you run, with %s.",
		older.Severity, strings.Join(rules, " "), newest, Names(older.Names()), host.Spell(finding.ArgoCDVersion))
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

// ciCommands defuses what GitHub Actions, Azure Pipelines and TeamCity obey anywhere in a line of a log.
var ciCommands = strings.NewReplacer("##[", `#\x23[`, "##vso[", `#\x23vso[`, "##teamcity[", `#\x23teamcity[`)

// Printable escapes what a terminal or a CI system would act on, so that users' text stays text.
func Printable(text string) string {
	// GitHub Actions obeys a line that starts with two colons, however it is indented.
	if text = ciCommands.Replace(text); strings.HasPrefix(strings.TrimSpace(text), "::") {
		text = strings.Replace(text, "::", `\x3a:`, 1)
	}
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
