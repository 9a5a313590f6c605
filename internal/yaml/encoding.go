package yaml

import (
	"bytes"
	"errors"
	"fmt"
	"unicode/utf8"

	"golang.org/x/text/encoding/unicode"
)

const byteOrderMark = "\ufeff"

// decode returns the data as UTF-8 with no byte order mark. A decoder would
// replace bad bytes, and so change a value: they are an error instead.
func decode(data []byte) ([]byte, error) {
	if order, ok := utf16Order(data); ok {
		if len(data)%2 != 0 {
			return nil, errors.New("the text is UTF-16 but ends in the middle of a character")
		}
		var err error
		if data, err = unicode.UTF16(order, unicode.UseBOM).NewDecoder().Bytes(data); err != nil {
			return nil, fmt.Errorf("reading UTF-16: %w", err)
		}
	}
	if !utf8.Valid(data) {
		return nil, fmt.Errorf("line %d is not UTF-8 or UTF-16; save the file as UTF-8", firstInvalidLine(data))
	}
	if bytes.IndexByte(data, '\n') < 0 {
		data = bytes.ReplaceAll(data, []byte("\r"), []byte("\n"))
	}
	return withoutMarks(data), nil
}

// withoutMarks removes byte order marks from the starts of lines, where joining files leaves them.
func withoutMarks(text []byte) []byte {
	text = bytes.TrimLeft(text, byteOrderMark)
	if !bytes.Contains(text, []byte(byteOrderMark)) {
		return text
	}
	out := make([]byte, 0, len(text))
	for line := range bytes.Lines(text) {
		out = append(out, bytes.TrimLeft(line, byteOrderMark)...)
	}
	return out
}

// utf16Order recognises UTF-16 as section 5.2 of the YAML specification does.
func utf16Order(data []byte) (unicode.Endianness, bool) {
	switch {
	case len(data) < 2:
	case data[0] == 0xff && data[1] == 0xfe, data[0] != 0 && data[1] == 0:
		return unicode.LittleEndian, true
	case data[0] == 0xfe && data[1] == 0xff, data[0] == 0 && data[1] != 0:
		return unicode.BigEndian, true
	}
	return unicode.LittleEndian, false
}

func firstInvalidLine(data []byte) int {
	number := 0
	for line := range bytes.Lines(data) {
		if number++; !utf8.Valid(line) {
			break
		}
	}
	return number
}

// Decode returns a text file as UTF-8, whichever way an editor saved it.
func Decode(input Input) ([]byte, error) {
	text, err := decode(input.Data)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", input.Name, err)
	}
	return text, nil
}
