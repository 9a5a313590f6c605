package explain

import (
	"fmt"
	"io"
	"slices"
	"strings"
	"unicode/utf8"
)

// Terminal is where text goes.
type Terminal struct {
	Width int
	Color bool
}

// The styles, as parameters of an escape sequence.
const (
	plain  = ""
	bold   = "1"
	dim    = "2"
	red    = "31"
	green  = "32"
	yellow = "33"
)

const (
	gutter = " │ "
	// Narrower columns would say nothing, so they go one below the other.
	minColumn = 22
	maxColumn = 48
	minWidth  = 24
)

// span is one line of one column.
type span struct{ style, text string }

type printer struct {
	Terminal
	strings.Builder
}

// Text draws the explanation. No line of the timelines is wider than the terminal.
func (e *Explanation) Text(w io.Writer, terminal Terminal) error {
	p := &printer{Terminal: terminal}
	gutters := (columns - 1) * width(gutter)
	p.Width = min(max(p.Width, minWidth), columns*maxColumn+gutters)
	for _, s := range e.sections {
		p.line(span{bold, strings.ToUpper(s.title)})
		if column := (p.Width - gutters) / columns; column >= minColumn {
			p.sideBySide(e.titles, s, column)
		} else {
			p.stacked(e.titles, s)
		}
		for _, n := range s.notes {
			p.wrapped(n.style(), fmt.Sprintf("%s %d ", n.symbol(), n.note), n.subjects()+": "+n.text)
		}
		p.line(span{})
	}
	if width(legend) <= p.Width {
		p.line(span{dim, legend})
	} else {
		for part := range strings.SplitSeq(legend, "   ") {
			p.wrapped(plain, "", part)
		}
	}
	p.wrapped(plain, "", e.caveat)
	if e.diff {
		p.edits(e.edits)
	}
	p.line(span{})
	p.verdict(e.verdict.Verdict())
	_, err := io.WriteString(w, p.String())
	return err
}

// verdict wraps all but the snippet, which is to be pasted.
func (p *printer) verdict(text string) {
	for line := range strings.Lines(text) {
		line = strings.TrimSuffix(line, "\n")
		if rest := strings.TrimLeft(line, " "); strings.HasPrefix(line, "    ") {
			p.line(span{plain, line})
		} else {
			p.wrapped(plain, line[:len(line)-len(rest)], rest)
		}
	}
}

func (p *printer) sideBySide(titles [columns]string, s section, column int) {
	var heads [columns][]span
	for i, title := range titles {
		heads[i] = []span{{bold, shorten(title, column)}}
	}
	rule := strings.Repeat("─", column)
	p.rows(heads, column)
	p.line(span{dim, strings.Join(slices.Repeat([]string{rule}, columns), "─┼─")})
	for _, band := range s.bands {
		var cells [columns][]span
		for i, entries := range band {
			cells[i] = spansOf(entries, column)
		}
		p.rows(cells, column)
	}
	p.line(span{dim, strings.Join(slices.Repeat([]string{rule}, columns), "─┴─")})
}

func (p *printer) rows(cells [columns][]span, column int) {
	for row := range max(len(cells[0]), len(cells[1]), len(cells[2])) {
		var line strings.Builder
		for i, spans := range cells {
			var cell span
			if row < len(spans) {
				cell = spans[row]
			}
			line.WriteString(p.styled(cell))
			if i < columns-1 {
				line.WriteString(strings.Repeat(" ", column-width(cell.text)) + " " +
					p.styled(span{dim, strings.TrimSpace(gutter)}) + " ")
			}
		}
		p.line(span{plain, strings.TrimRight(line.String(), " ")})
	}
}

func (p *printer) stacked(titles [columns]string, s section) {
	for i, title := range titles {
		p.line(span{bold, shorten(title, p.Width)})
		for _, band := range s.bands {
			for _, line := range spansOf(band[i], p.Width) {
				p.line(line)
			}
		}
	}
}

func spansOf(entries []entry, limit int) []span {
	var spans []span
	for _, e := range entries {
		if e.minor {
			spans = append(spans, span{dim, shorten(e.text, limit)})
			continue
		}
		step := fmt.Sprintf("%2s ", e.step)
		spans = append(spans, span{plain, step + shorten(e.text, limit-width(step))})
		for _, m := range e.marks {
			spans = append(spans, span{m.style(), fmt.Sprintf("   %s %s (%d)", m.symbol(), m.effect, m.note)})
		}
	}
	return spans
}

func (m mark) style() string {
	if m.harmful {
		return red
	}
	return yellow
}

// wrapped breaks text into lines that hang below a label.
func (p *printer) wrapped(style, label, text string) {
	limit, lead, line := p.Width-width(label), p.styled(span{style, label}), ""
	flush := func() {
		p.line(span{plain, lead + line})
		lead, line = strings.Repeat(" ", width(label)), ""
	}
	for word := range strings.FieldsSeq(text) {
		if word = shorten(word, limit); line != "" && width(line)+1+width(word) > limit {
			flush()
		}
		line = strings.TrimPrefix(line+" "+word, " ")
	}
	if line != "" {
		flush()
	}
}

func (p *printer) edits(edits []edit) {
	p.line(span{})
	p.line(span{bold, "EDITS"})
	if len(edits) == 0 {
		p.line(span{plain, "rehook changes nothing."})
	}
	for _, e := range edits {
		p.line(span{})
		p.line(span{bold, e.title})
		for _, line := range e.lines {
			p.line(span{map[string]string{"+": green, "-": red, "@": dim}[line[:min(1, len(line))]], line})
		}
	}
}

func (p *printer) line(s span) { p.WriteString(p.styled(s) + "\n") }

func (p *printer) styled(s span) string {
	if !p.Color || s.style == plain || s.text == "" {
		return s.text
	}
	return "\x1b[" + s.style + "m" + s.text + "\x1b[0m"
}

func width(text string) int { return utf8.RuneCountInString(text) }

// shorten cuts from near the start: a chart's names differ at their ends.
func shorten(text string, limit int) string {
	runes := []rune(text)
	if len(runes) <= limit {
		return text
	}
	head := limit / 4
	return string(runes[:head]) + "…" + string(runes[len(runes)-(limit-head-1):])
}
