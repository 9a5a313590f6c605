package yaml

import (
	"bytes"
	"math"
)

// greatestGrowth is the most that a byte of YAML with no aliases can become in JSON.
const greatestGrowth = 13

// bounds enclose the size of a document as JSON.
type bounds struct{ least, greatest int }

// The styles of a value beside those that its first character names: | > ' and ".
const (
	noValue      = 0
	plainStyle   = 'p'
	unknownStyle = '?'
)

// boundsOf is within a few percent for block YAML with plain keys, which is how tools write CRDs. It stops once the
// least size is above enough. It assumes that the text has no alias, and that no large value has a duplicate key.
func boundsOf(text []byte, enough int) bounds {
	b := bounds{greatest: len("null")}
	// A value goes on in all lines that are indented more than its key or dash.
	var style byte
	var column int
	for line := range bytes.Lines(text) {
		if b.least > enough {
			return bounds{b.least, math.MaxInt}
		}
		indent := leadingSpaces(line)
		content := bytes.TrimSpace(line[indent:])
		switch {
		case style != noValue && (indent > column || len(content) == 0):
			b.addText(style, content, len(line)-min(indent, column))
		case len(content) == 0 || content[0] == '#':
			b.greatest += len(line) - indent + 1 // a quoted text may be indented too little
		default:
			style, column = b.addEntry(content, indent, column)
		}
	}
	for c, growth := range map[byte]int{'"': 1, '\t': 1, '\\': 4, '<': 5, '>': 5, '&': 5} {
		b.greatest += growth * bytes.Count(text, []byte{c})
	}
	return b
}

// addEntry counts a line that starts a key or an item, and returns the style and the column of its value.
func (b *bounds) addEntry(line []byte, indent, above int) (style byte, column int) {
	// With neither a key nor a dash, the line may be the value of the entry above.
	column, rest, isEntry := min(indent, above), line, false
	for len(rest) > 0 && rest[0] == '-' && (len(rest) == 1 || rest[1] == ' ') {
		column, rest, isEntry = indent+len(line)-len(rest), bytes.TrimLeft(rest[1:], " "), true
		b.add(len(","), len("[],"))
	}
	key, value, hasKey := bytes.Cut(rest, []byte(":"))
	if hasKey = hasKey && isPlainKey(key) && (len(value) == 0 || value[0] == ' '); hasKey {
		column, rest, isEntry = indent+len(line)-len(rest), bytes.TrimLeft(value, " "), true
		b.add(len(key)+len(`"":,`), len(key)+len(`"":,`))
	}
	switch {
	case isEntry && (len(rest) == 0 || rest[0] == '#'):
		b.add(1, len("null"))
		return noValue, column
	case !isEntry || !hasKey && bytes.IndexByte(rest, ':') >= 0:
		style = unknownStyle
	case rest[0] == '|' || rest[0] == '>':
		b.add(0, len(`""`))
		return rest[0], column
	case rest[0] == '"' || rest[0] == '\'':
		style = rest[0]
	case isInPlainKey[rest[0]]:
		// A longer word than false is a text, unless it is a number.
		if style = plainStyle; rest[0] > '9' && len(uncommented(rest)) > len("false") {
			b.least += len(`""`)
		}
	default:
		style = unknownStyle
	}
	b.addText(style, rest, len(rest))
	b.least-- // no line end comes before a value's first line
	return style, column
}

// addText counts a line of a value. Its width includes the indentation that may belong to the value.
func (b *bounds) addText(style byte, text []byte, width int) {
	least, greatest := 0, len(text)+len(`""`)
	switch style {
	case unknownStyle:
		greatest = greatestGrowth * (width + 1)
	case '|', '>':
		if greatest = width + 1; len(text) > 0 && text[0] != '#' {
			least = len(text) + len(`\n`)
			if style == '>' {
				least--
			}
		}
	default:
		if text = uncommented(text); len(text) > 0 {
			least = len(text) + 1
		}
		if style != plainStyle {
			// These three escapes are JSON's too. Any other may stand for a single byte.
			count := func(part string) int { return bytes.Count(text, []byte(part)) }
			least -= count("''") + (count(`\`)-count(`\n`)-count(`\t`)-count(`\"`))*len("U00000041")
		}
	}
	b.add(least, greatest)
}

func (b *bounds) add(least, greatest int) {
	b.least += least
	b.greatest += greatest
}

// leadingSpaces takes several at a time, since they are half of a CRD.
func leadingSpaces(line []byte) (count int) {
	const eight = "        "
	for len(line) >= count+len(eight) && string(line[count:count+len(eight)]) == eight {
		count += len(eight)
	}
	for count < len(line) && line[count] == ' ' {
		count++
	}
	return count
}

// uncommented cuts a line at any #, which errs towards less.
func uncommented(text []byte) []byte {
	text, _, _ = bytes.Cut(text, []byte("#"))
	return bytes.TrimSpace(text)
}

var isInPlainKey = func() (is [256]bool) {
	for _, c := range "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789-_./$^" {
		is[c] = true
	}
	return is
}()

func isPlainKey(key []byte) bool {
	for _, c := range key {
		if !isInPlainKey[c] {
			return false
		}
	}
	return len(key) > 0
}
