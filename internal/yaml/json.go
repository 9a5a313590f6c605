package yaml

import (
	"bytes"
	"encoding/json"
	"fmt"
	"unicode/utf8"
)

// jsonValues returns where each value ends if the text is a sequence of JSON
// objects or arrays, as jq prints them.
func jsonValues(text []byte) []int {
	var ends []int
	decoder := json.NewDecoder(bytes.NewReader(text))
	for end := 0; len(ends) <= maxDocuments; end = ends[len(ends)-1] {
		rest := bytes.TrimLeft(text[end:], " \t\r\n")
		if len(rest) == 0 {
			break
		}
		if rest[0] != '{' && rest[0] != '[' || decoder.Decode(&json.RawMessage{}) != nil {
			return nil
		}
		ends = append(ends, int(decoder.InputOffset()))
	}
	return ends
}

func (s *Stream) splitJSON(file string, text []byte, ends []int) ([]*document, error) {
	var documents []*document
	place, start := Place{File: file, Line: 1}, 0
	for _, end := range ends {
		end = len(text) - len(bytes.TrimLeft(text[end:], " \t\r\n"))
		if err := s.budget.addDocument(place, end-start); err != nil {
			return nil, err
		}
		documents = append(documents, &document{place: place, text: asYAML(text[start:end])})
		place.Line += bytes.Count(text[start:end], []byte("\n"))
		start = end
	}
	return documents, nil
}

// asYAML respells what JSON allows in a string, and YAML readers refuse or read otherwise.
func asYAML(value []byte) []byte {
	var out []byte
	copied := 0
	for i := 0; i < len(value); {
		size, respelled := 1, ""
		switch {
		case value[i] == '\\':
			size, respelled = respellEscape(value[i:])
		case value[i] > '~':
			var r rune
			if r, size = utf8.DecodeRune(value[i:]); r < 0xa0 || r == '\u2028' || r == '\u2029' || r == 0xfffe ||
				r == 0xffff {
				respelled = fmt.Sprintf(`\u%04x`, r)
			}
		}
		if respelled != "" {
			out, copied = append(append(out, value[copied:i]...), respelled...), i+size
		}
		i += size
	}
	if out == nil {
		return value
	}
	return append(out, value[copied:]...)
}

// respellEscape returns the size of the escape that text starts with, and its replacement if it needs one.
func respellEscape(text []byte) (int, string) {
	const pairSize = len(`\ud83d\ude00`)
	if text[1] == '/' {
		return 2, "/"
	}
	var pair string
	if text[1] == 'u' && len(text) >= pairSize &&
		json.Unmarshal([]byte(`"`+string(text[:pairSize])+`"`), &pair) == nil {
		if r, size := utf8.DecodeRuneInString(pair); r > 0xffff && size == len(pair) && text[6] == '\\' {
			return pairSize, pair
		}
	}
	return 2, ""
}
