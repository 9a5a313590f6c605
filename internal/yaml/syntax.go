package yaml

import (
	"bytes"
	"sort"
	"strconv"
	"strings"
)

// Finding the exact line parses a document some twenty times.
const exactLineUpToBytes = 128 << 10

// SyntaxError words the error that another decoder has for the first document of a file.
func SyntaxError(name string, text []byte, err error) error {
	return syntaxError(Place{File: name, Line: 1}, text, err)
}

// syntaxError words the parser's error. It never quotes the text, which may be a Secret's.
func syntaxError(place Place, text []byte, err error) error {
	line, cause := 1, strings.TrimPrefix(err.Error(), "yaml: ")
	if rest, ok := strings.CutPrefix(cause, "line "); ok {
		var number string
		number, cause, _ = strings.Cut(rest, ": ")
		line, _ = strconv.Atoi(number)
	}
	if strings.HasPrefix(cause, "exceeded max depth") {
		return nestedTooDeeply(place.at(line))
	}
	if len(text) <= exactLineUpToBytes {
		line = firstLineWith(err, text)
	}
	if strings.HasPrefix(cause, "unknown anchor") {
		// The name may be an unquoted password.
		cause = "a value starts with * but names no anchor; quote it"
	} else if hint := likelyCause(text, line); hint != "" {
		cause += "; " + hint
	}
	return place.at(line).Errorf("invalid YAML: %s", cause)
}

// firstLineWith finds the line up to which the text must be read to fail in
// this way. The parser itself names the start of the enclosing block, or no line.
func firstLineWith(failure error, text []byte) int {
	var ends []int
	end := 0
	for line := range bytes.Lines(text) {
		end += len(line)
		ends = append(ends, end)
	}
	return 1 + sort.Search(len(ends)-1, func(i int) bool {
		_, err := parseYAML(text[:ends[i]])
		return err != nil && err.Error() == failure.Error()
	})
}

// likelyCause recognises what editors and pasting leave on a faulty line, or on the one before it.
func likelyCause(text []byte, number int) string {
	var previous, faulty string
	for line := range bytes.Lines(text) {
		if number--; number < 0 {
			break
		} else if number <= 1 {
			previous, faulty = faulty, strings.TrimLeft(string(line), " ")
		}
	}
	switch both := previous + faulty; {
	case strings.HasPrefix(faulty, "\t"):
		return "indent with spaces, not tabs"
	case strings.HasPrefix(faulty, "```"):
		return "remove the Markdown fence"
	case strings.Contains(both, "\u00a0"):
		return "this line or the one before has a no-break space"
	case strings.Contains(both, "{{"):
		return "if this is a template, render it first"
	}
	return ""
}
