package pipeline

import (
	"strings"
	"testing"
)

const head = "apiVersion: rehook/v1\nkind: RehookConfig\n"

func TestParseNamesTheCause(t *testing.T) {
	for text, want := range map[string]string{
		"```yaml\n" + head + "```\n": "c.yaml:1: invalid YAML: found character that cannot start " +
			"any token; remove the Markdown fence",
		head + "helperLabels:\n\tteam: sales\n": "c.yaml:4: invalid YAML: found character that cannot start " +
			"any token; indent with spaces, not tabs",
		head + "namespace:\u00a0shop\nexact: true\n": "has a no-break space",
		head + "overrides:\n- match: {name: *-warm}\n": "c.yaml:4: invalid YAML: a value starts with * but names no " +
			"anchor; quote it",
		head + "minTTL: '900'\n":   "c.yaml: line 3: write the value without quotes",
		head + "exact: \"true\"\n": "c.yaml: line 3: write the value without quotes",
		head + "minTTL: 10m\n":     "c.yaml: line 3: the value must be a whole number",
	} {
		if _, err := ParseConfig("c.yaml", []byte(text)); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%q gave %v, want %q", text, err, want)
		}
	}
}
