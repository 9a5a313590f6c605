package yaml

import (
	"bytes"
	"regexp"
)

const sourceComment = "# Source: "

// split cuts a file at its document markers. YAML forbids those at the start
// of a line anywhere else, even inside scalars, so no parsing is needed.
func (s *Stream) split(file string, text []byte) ([]*document, error) {
	if values := jsonValues(text); values != nil {
		return s.splitJSON(file, text, values)
	}
	var documents []*document
	place := Place{File: file, Line: 1}
	start, keysEnd, lines := 0, 0, lineCounter{text: text}
	inPreamble, afterDirective := true, false

	cut := func(end, next int) error {
		if next > start {
			documents = append(documents, &document{
				place: place, text: text[start:end], trailer: text[end:next], keyless: end - max(start, keysEnd),
			})
			if err := s.budget.addDocument(place, end-start); err != nil {
				return err
			}
		}
		// A file under crds/ holds several documents below one source comment.
		start, place.Line, inPreamble, afterDirective = next, lines.at(next), true, false
		return nil
	}

	for offset := 0; offset < len(text); {
		at, line := offset, firstLine(text[offset:])
		offset += len(line)
		var err error
		switch {
		case line[0] == ' ' && !inPreamble:
			offset = nextUnindented(text, offset-1)
		case isMarker(line, "---"):
			if !afterDirective {
				err = cut(at, at)
			}
			inPreamble, afterDirective = isBlankOrComment(line[3:]), false
			place.Template = templateOr(place.Template, bytes.TrimLeft(line[3:], " \t"))
		case isMarker(line, "..."):
			if !isBlankOrComment(line[3:]) {
				return nil, place.at(lines.at(at) - place.Line + 1).Errorf("text follows the end marker ...")
			}
			err = cut(at, offset)
		case !inPreamble:
		case line[0] == '%':
			afterDirective = true
		case isBlankOrComment(line):
			place.Template = templateOr(place.Template, line)
		default:
			inPreamble = false
		}
		if err != nil {
			return nil, err
		}
		if line[0] != ' ' && !isBlankOrComment(line) {
			keysEnd = offset
		}
	}
	if err := cut(len(text), len(text)); err != nil {
		return nil, err
	}
	if len(documents) > 0 {
		documents[0].text = commentOutPullReport(documents[0].text)
	}
	return documents, nil
}

func templateOr(current string, line []byte) string {
	if name, ok := bytes.CutPrefix(line, []byte(sourceComment)); ok {
		return string(bytes.TrimSpace(name))
	}
	return current
}

func hasDirective(text []byte) bool {
	for line := range bytes.Lines(text) {
		if !isBlankOrComment(line) {
			return line[0] == '%'
		}
	}
	return false
}

var pullReport = regexp.MustCompile(`^(?:(?:Pulled|Digest): \S+[ \t]*(?:\r?\n|$))+`)

// commentOutPullReport disarms the lines that Helm prints to stdout before an OCI chart.
func commentOutPullReport(text []byte) []byte {
	report := pullReport.Find(text)
	if report == nil {
		return text
	}
	var out []byte
	for line := range bytes.Lines(report) {
		out = append(append(out, "# "...), line...)
	}
	return append(out, text[len(report):]...)
}
