package previous

import (
	"encoding/base64"
	"strings"

	"github.com/rehook/rehook/internal/volatile"
)

// recoverResult returns what a random function gave for the previous output, given what it gave now.
func recoverResult(result string, fields []*field) (string, bool) {
	same := func(text string) string { return text }
	encode := func(text string) string { return base64.StdEncoding.EncodeToString([]byte(text)) }
	// A whole field is the surest. A change of case loses nothing that the output shows.
	for _, whole := range []bool{true, false} {
		for _, spelling := range []struct{ to, from func(string) string }{
			{same, same}, {encode, volatile.Decoded}, {strings.ToLower, same}, {strings.ToUpper, same},
		} {
			spelt := spelling.to(result)
			for _, f := range fields {
				if old, found := f.oldPart(spelt, whole); found && !volatile.IsFiller(old) &&
					spelling.to(spelling.from(old)) == old {
					return spelling.from(old), true
				}
			}
		}
	}
	return "", false
}

// oldPart returns the text that stood in the previous output where part stands now.
func (f *field) oldPart(part string, whole bool) (string, bool) {
	const shortest = 4 // a shorter text may be there by accident
	if !f.hasOld || part == "" {
		return "", false
	}
	for _, texts := range [][2]string{{f.value, f.old}, {volatile.Decoded(f.value), decodedBytes(f.old)}} {
		now, before := texts[0], texts[1]
		if now == part {
			return before, true
		}
		if left, right, found := strings.Cut(now, part); found && !whole && len(part) >= shortest {
			return between(before, left, right, part)
		}
	}
	return "", false
}

func decodedBytes(text string) string {
	if decoded, err := base64.StdEncoding.DecodeString(text); err == nil {
		return string(decoded)
	}
	return text
}

// between finds the one stretch of text, as long as part, whose neighbours are most like left and right.
func between(text, left, right, part string) (string, bool) {
	const enough, most = 6, 64
	left, right = left[max(len(left)-most, 0):], right[:min(len(right), most)]
	best, score, isTie := "", min(enough, len(left)+len(right))-1, false
	for start, end := 0, len(part); end <= len(text); start, end = start+1, end+1 {
		before, after := commonSuffix(text[:start], left), commonPrefix(text[end:], right)
		if before == 0 && (left != "" || start > 0) || after == 0 && (right != "" || end < len(text)) {
			continue
		}
		switch candidate := text[start:end]; {
		case strings.Count(candidate, "\n") != strings.Count(part, "\n"), strings.Contains(left+right, candidate):
		case before+after > score:
			best, score, isTie = candidate, before+after, false
		case before+after == score && candidate != best:
			isTie = true
		}
	}
	return best, best != "" && !isTie
}

func commonPrefix(a, b string) int {
	n := 0
	for n < len(a) && n < len(b) && a[n] == b[n] {
		n++
	}
	return n
}

func commonSuffix(a, b string) int {
	n := 0
	for n < len(a) && n < len(b) && a[len(a)-1-n] == b[len(b)-1-n] {
		n++
	}
	return n
}
