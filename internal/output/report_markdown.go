package output

import "strings"

// markup holds what Markdown, a table, or a forge's links and mentions would act on.
// A space of no width breaks the last two.
var markup = strings.NewReplacer(
	"&", "&amp;", "<", "&lt;", ">", "&gt;", `\`, `\\`, "|", `\|`, "*", `\*`, "_", `\_`, "[", `\[`, "]", `\]`, "`",
	"\\`", "~", `\~`, "$", `\$`,
	"@", "&#64;&#8203;", "#", "&#35;&#8203;", "://", ":&#8203;//", "www.", "www&#8203;.",
)

// Markdown writes text so that it stays text in a pull request.
func Markdown(text string) string { return markup.Replace(Printable(text)) }

// MarkdownProse is Markdown for a sentence outside a table, in which what stands between backticks becomes code.
func MarkdownProse(text string) string {
	parts := strings.Split(Printable(text), "`")
	if len(parts)%2 == 0 || strings.Contains(text, "``") {
		return Markdown(text)
	}
	for i := 0; i < len(parts); i += 2 {
		parts[i] = markup.Replace(parts[i])
	}
	return strings.Join(parts, "`")
}

// Fenced makes a code block that its lines cannot end.
func Fenced(language string, lines []string) string {
	text, fence := strings.Join(lines, "\n"), "```"
	for strings.Contains(text, fence) {
		fence += fence
	}
	return fence + language + "\n" + text + "\n" + fence + "\n"
}
