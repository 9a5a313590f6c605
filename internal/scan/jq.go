package scan

import (
	"cmp"
	"regexp"
	"slices"
	"strings"

	"github.com/rehook/rehook/internal/engine/argocd"
)

// jqStep is .key, ."key", ["key"], [0] or [], with or without a question mark.
var jqStep = regexp.MustCompile(`^(?:\.([A-Za-z_]\w*)|\."([^"\\]+)"|\.?\["([^"\\]+)"\]|\.?\[(\d*)\])\??`)

// pointersOf returns all that an entry is understood to ignore.
func pointersOf(entry argocd.IgnoreDifferences) []string {
	pointers := slices.Clone(entry.JSONPointers)
	for _, jq := range entry.JQPathExpressions {
		if pointer, ok := pointerOf(jq); ok {
			pointers = append(pointers, pointer)
		}
	}
	return pointers
}

// pointerOf returns the JSON pointer of a jq path that only names fields, with * for each item of a list.
// Any other is not understood, so it covers nothing.
func pointerOf(jq string) (string, bool) {
	var keys []string
	for rest := strings.TrimSpace(jq); rest != ""; {
		step := jqStep.FindStringSubmatch(rest)
		if step == nil {
			return "", false
		}
		keys, rest = append(keys, cmp.Or(cmp.Or(step[1:]...), "*")), rest[len(step[0]):]
	}
	return argocd.Pointer(keys...), len(keys) > 0
}
