package yaml

import (
	"bytes"
	"maps"
	"testing"

	"github.com/google/go-cmp/cmp"
	"pgregory.net/rapid"

	"github.com/rehook/rehook/internal/property"
)

func TestUnindentedLinesAgreeWithAPlainLoop(t *testing.T) {
	property.Check(t, 200, func(t *rapid.T) {
		text := rapid.SliceOfN(rapid.SampledFrom([]byte("\n\n  a!\x0b\x8a\xa0\x00")), 0, 80).Draw(t, "text")
		want, offset := map[int][]byte{}, 0
		for line := range bytes.Lines(text) {
			if offset == 0 || line[0] != ' ' {
				want[offset] = line
			}
			offset += len(line)
		}
		if diff := cmp.Diff(want, maps.Collect(unindentedLines(text))); diff != "" {
			t.Fatal(diff)
		}
	})
}
