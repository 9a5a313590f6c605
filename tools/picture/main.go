// Picture turns the coloured output of rehook explain, on stdin, into an SVG image.
//
//	COLUMNS=100 go run ./cmd/rehook explain --color always docs/explain.yaml | go run ./tools/picture > docs/explain.svg
package main

import (
	"fmt"
	"html"
	"io"
	"log"
	"os"
	"regexp"
	"strings"
	"unicode/utf8"
)

const (
	cellWidth  = 8.4
	lineHeight = 18
	margin     = 16
)

var (
	styles = map[string]string{
		"": `fill="#d0d7de"`, "1": `fill="#ffffff" font-weight="bold"`, "2": `fill="#8b949e"`,
		"31": `fill="#ff7b72"`, "32": `fill="#7ee787"`, "33": `fill="#e3b341"`,
	}
	// A piece is an escape sequence, or words with single spaces between them.
	piece = regexp.MustCompile(`\x1b\[(\d+)m|[^\x1b ]+( [^\x1b ]+)*| `)
)

func main() {
	input, err := io.ReadAll(os.Stdin)
	if err != nil {
		log.Fatal(err)
	}
	var body strings.Builder
	rows, columns := 0, 0
	for line := range strings.Lines(string(input)) {
		rows++
		column, style := 0, ""
		for _, match := range piece.FindAllStringSubmatch(strings.TrimSuffix(line, "\n"), -1) {
			if match[1] != "" {
				style = strings.TrimPrefix(match[1], "0")
				continue
			}
			// Each piece has its own place and length, so that columns line up in any font.
			length := utf8.RuneCountInString(match[0])
			if match[0] != " " {
				fmt.Fprintf(&body, "<text x=\"%.1f\" y=\"%d\" textLength=\"%.1f\" %s>%s</text>\n",
					margin+cellWidth*float64(column), margin+lineHeight*rows-4, cellWidth*float64(length),
					styles[style], html.EscapeString(match[0]))
			}
			column += length
		}
		columns = max(columns, column)
	}
	fmt.Printf("<svg xmlns=\"http://www.w3.org/2000/svg\" width=\"%.0f\" height=\"%d\" viewBox=\"0 0 %.0[1]f %[2]d\" "+
		"font-size=\"14\" "+
		"font-family=\"DejaVu Sans Mono, Menlo, Consolas, monospace\">\n<title>Output of rehook explain</title>\n"+
		"<rect width=\"100%%\" height=\"100%%\" rx=\"8\" fill=\"#0d1117\"/>\n%[3]s</svg>\n",
		2*margin+cellWidth*float64(columns), 2*margin+lineHeight*rows, body.String())
}
