package cmp

import (
	"encoding/json"
	"strings"
	"testing"

	"github.com/rehook/rehook/internal/host"
)

// FuzzParseParameters checks that no option of rehook's is lost from parameters that are accepted.
func FuzzParseParameters(f *testing.F) {
	f.Add(`[{"name": "valueFiles", "array": ["a.yaml"]}, {"name": "parameters", "map": {"a": "b"}}, {"name": ` +
		`"skipCrds", "string": "true"}]`)
	f.Add(`[{"name": "rehook.accept", "string": "ttl", "array": ["needs"]}, {"name": "rehook.exact"}, {"name": ` +
		`"rehook.exact", "string": "true"}]`)
	f.Add(`[{"name": "rehook.config", "string": "kind: RehookConfig"}, {"name": "version", "string": "v3"}]`)
	f.Fuzz(func(t *testing.T, encoded string) {
		p, err := parseParameters(encoded)
		if err != nil || encoded == "" {
			return
		}
		var all []given
		if err := json.Unmarshal([]byte(encoded), &all); err != nil {
			t.Fatal(err)
		}
		for _, g := range all {
			key, ours := strings.CutPrefix(g.Name, host.Prefix)
			for _, value := range append(g.Array, g.String) {
				if ours && (len(g.Map) > 0 || !strings.Contains(p.rehook[key], value)) {
					t.Errorf("%+v was read as %q", g, p.rehook[key])
				}
			}
		}
	})
}
