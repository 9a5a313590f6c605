package yaml

import (
	"encoding/json"
	"slices"
	"strconv"
	"strings"
)

// Canonical appends n as JSON with sorted keys and no null fields, so that
// style, comments, key order and the spelling of a number make no difference.
func Canonical(out []byte, n *Node) []byte {
	switch {
	case IsNull(n):
		return append(out, "null"...)
	case IsList(n):
		out = append(out, '[')
		for _, item := range n.Content {
			out = append(Canonical(out, item), ',')
		}
		return closeWith(out, ']')
	case IsMap(n):
		var keys []int
		for i := 0; i+1 < len(n.Content); i += 2 {
			if !IsNull(n.Content[i+1]) {
				keys = append(keys, i)
			}
		}
		slices.SortFunc(keys, func(a, b int) int { return strings.Compare(n.Content[a].Value, n.Content[b].Value) })
		out = append(out, '{')
		for _, i := range keys {
			out = append(quote(out, n.Content[i].Value), ':')
			out = append(Canonical(out, n.Content[i+1]), ',')
		}
		return closeWith(out, '}')
	case n.ShortTag() == StringTag:
		return quote(out, n.Value)
	case json.Valid([]byte(n.Value)):
		return append(out, n.Value...)
	case n.ShortTag() == BoolTag:
		return strconv.AppendBool(out, True(n))
	}
	// kustomize hands a function 0755 as 493.
	if number, isNumber := Number(n); isNumber {
		return strconv.AppendInt(out, int64(number), 10)
	}
	return append(out, n.Value...)
}

func quote(out []byte, text string) []byte {
	quoted, _ := json.Marshal(text) // a string always encodes
	return append(out, quoted...)
}

func closeWith(out []byte, bracket byte) []byte {
	if out[len(out)-1] == ',' {
		out = out[:len(out)-1]
	}
	return append(out, bracket)
}
