package yaml

import (
	"bytes"
	"iter"
)

// unindentedLines yields the offset and text of the first line, and of each other that does not start with a space.
func unindentedLines(text []byte) iter.Seq2[int, []byte] {
	return func(yield func(int, []byte) bool) {
		for at := 0; at < len(text); {
			line := firstLine(text[at:])
			if !yield(at, line) {
				return
			}
			at = nextUnindented(text, at+len(line)-1)
		}
	}
}

func firstLine(text []byte) []byte {
	if i := bytes.IndexByte(text, '\n'); i >= 0 {
		return text[:i+1]
	}
	return text
}

// nextUnindented returns the offset after the next line end that no space follows.
func nextUnindented(text []byte, at int) int {
	for {
		i := bytes.IndexByte(text[at:], '\n')
		if i < 0 {
			return len(text)
		}
		if at += i + 1; at == len(text) || text[at] != ' ' {
			return at
		}
	}
}

// lineCounter numbers the lines at offsets that only grow.
type lineCounter struct {
	text         []byte
	offset, ends int
}

func (c *lineCounter) at(offset int) int {
	c.ends += bytes.Count(c.text[c.offset:offset], []byte("\n"))
	c.offset = offset
	return c.ends + 1
}

func isMarker(line []byte, marker string) bool {
	rest, ok := bytes.CutPrefix(line, []byte(marker))
	return ok && (len(rest) == 0 || rest[0] == '\n' || rest[0] == '\r' || rest[0] == ' ' || rest[0] == '\t')
}

func isBlankOrComment(line []byte) bool {
	for _, c := range line {
		if c != ' ' && c != '\t' && c != '\r' && c != '\n' {
			return c == '#'
		}
	}
	return true
}
