package stream

import (
	"bytes"
	"encoding/binary"
	"iter"
	"math/bits"
)

// Nearly all lines of a large document are indented and of no interest. These
// functions pass over them eight bytes at a time, which is several times as
// fast as looking for each line's end.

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
	for ; at+9 <= len(text); at += 8 {
		window := text[at : at+9]
		if found := bytesEqualTo('\n', window) &^ bytesEqualTo(' ', window[1:]); found != 0 {
			return at + bits.TrailingZeros64(found)/8 + 1
		}
	}
	for ; at+1 < len(text); at++ {
		if text[at] == '\n' && text[at+1] != ' ' {
			return at + 1
		}
	}
	return len(text)
}

// repeatedSpaces counts the spaces that follow another, leaving out the last few bytes.
func repeatedSpaces(text []byte) int {
	count := 0
	for ; len(text) >= 9; text = text[8:] {
		count += bits.OnesCount64(bytesEqualTo(' ', text) & bytesEqualTo(' ', text[1:]))
	}
	return count
}

// bytesEqualTo returns a word with one bit set in each of the first eight bytes that is c.
func bytesEqualTo(c byte, text []byte) uint64 {
	const ones, low7 = 0x0101010101010101, 0x7f7f7f7f7f7f7f7f
	difference := binary.LittleEndian.Uint64(text) ^ ones*uint64(c)
	return ^((difference&low7 + low7) | difference | low7)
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
