package hosts

import (
	"os"
	"strings"
	"testing"

	"github.com/rehook/rehook/e2e/checkout"
	"github.com/rehook/rehook/e2e/must"
)

// The figures depend on the machine, so this asks only that each command gets to its table.
func TestTheManualsCommandsForMeasuring(t *testing.T) {
	for _, c := range []struct{ page, command, flags, want string }{
		{"performance.md", "go run ./tools/benchmark", "-patience 0 -large $HERE/shop.yaml -small $HERE/shop.yaml",
			"| Ten times the input: output | at most 12×"},
		{"performance.md", "go run ./tools/benchmark/scan", "-renders $HERE", "| `scan`, 2000 Applications |"},
		{"conformance.md", "go -C e2e run . -v shop.yaml", `--argocd "$REHOOK_E2E_ARGOCD"`, "Unharmed"},
	} {
		t.Run(c.command, func(t *testing.T) {
			page := must.Get(os.ReadFile(must.Get(checkout.Path("docs", c.page))(t)))(t)
			if !strings.Contains(string(page), "`"+c.command+"`") {
				t.Fatalf("%s does not name the command", c.page)
			}
			command := strings.Replace(c.command, "shop.yaml", "$HERE/shop.yaml", 1)
			output, err := newUser(t, "3").try(`HERE=$PWD; cd "$ROOT"; cp e2e/testdata/lifecycle/migrate-first.yaml ` +
				`$HERE/shop.yaml; ` + command + " " + c.flags)
			if !strings.Contains(output, c.want) {
				t.Errorf("no %q in the output (%v):\n%s", c.want, err, output)
			}
		})
	}
}
