package yaml

import (
	"strings"
	"testing"
)

// A body that is left unparsed must not hide an empty value, and is not parsed for nothing.
func TestEmptyValuesInAnUnparsedBody(t *testing.T) {
	for _, c := range []struct {
		body             string
		hasZero, hasNull bool
	}{
		{"a:\n    b: c\n  priority: 1", false, false},
		{"list:\n  - a: b\n  other: {}", false, false},
		{"priority: 0", true, false},
		{"priority:\n    { }", true, false},
		{`a: {"priority": ""}`, true, false},
		{"a: [{b: c, priority: False}]", true, false},
		{"a:\n  b: c", false, true},
		{"list:\n  - a:\n  - b: c", false, true},
		{"list:\n  - a:\n    b: c", false, true},
		{"a: {b: , c: d}", false, true},
		{"a: ~", false, true},
		{"a: null", false, true},
		{"a:", false, true},
	} {
		text := "apiVersion: example.org/v1\nkind: Thing\nmetadata:\n  name: a\nspec:\n  long: " +
			strings.Repeat("x", skimFromBytes) + "\n  " + c.body + "\n---\n" + object("last")
		m := read(t, text).Manifests()[0]
		zero, null := m.MayHaveZero(map[string]bool{"priority": true}), m.MayHaveNull()
		if zero != c.hasZero || null != c.hasNull {
			t.Errorf("%q: may have a zero: %t, a null: %t", c.body, zero, null)
		}
	}
}
