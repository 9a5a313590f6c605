package host

import (
	"slices"
	"strings"
	"testing"

	"github.com/rehook/rehook/internal/engine/argocd"
)

// FuzzParseCall checks, for parameters as Argo CD passes them, that none of rehook's reaches Helm
// or goes unnoticed, and that Helm gets all the others.
func FuzzParseCall(f *testing.F) {
	f.Add("rehook.enabled=true\nrehook.accept=ttl\\,needs\nimage=a=b")
	f.Add("rehook.enabled=false\nrehook.disable={ttl,needs}")
	f.Add("rehook.exact=true")
	f.Add("Rehook_enabled=true\nsub.rehook.enabled=true")
	f.Fuzz(func(t *testing.T, lines string) {
		args := []string{"template", ".", "--name-template", "shop"}
		want := slices.Clone(args)
		var ours bool
		var asked string
		for assignment := range strings.SplitSeq(lines, "\n") {
			if strings.HasPrefix(assignment, "-") {
				t.Skip("a flag, which may name a file")
			}
			args = append(args, "--set", assignment)
			switch name, value, _ := strings.Cut(assignment, "="); {
			case name == argocd.EnabledParameter:
				ours, asked = true, value
			case strings.HasPrefix(name, Prefix):
				ours = true
			default:
				want = append(want, "--set", assignment)
			}
		}
		c, err := parseCall(args)
		switch {
		case err != nil:
		case !slices.Equal(c.args, want):
			t.Errorf("Helm gets %q, want %q", c.args, want)
		case ours && !c.Enabled && !strings.ContainsAny(asked, "fF0"):
			t.Errorf("the chart passes unfiltered, with %s=%q", argocd.EnabledParameter, asked)
		case !ours && c.Enabled:
			t.Error("the chart is filtered unasked")
		}
	})
}
