package growth

import (
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"testing"

	"github.com/rehook/rehook/internal/cli"
	"github.com/rehook/rehook/transform"
)

type cost struct{ allocations, allocated, output float64 }

// compareCosts runs each command on a small release and, if asked, on one of ten times the objects.
func compareCosts(t *testing.T, shape Shape, withLarge bool) {
	// Names of one length are in order at both sizes. Otherwise only the larger release would need sorting.
	shape.first = 100
	small, large := shape.Releases(24)
	for _, command := range Commands {
		if !withLarge {
			run(t, command, small)
			continue
		}
		// What the process sets up once would hide growth if the small run paid for it.
		to, from := run(t, command, large), run(t, command, small)
		growth := cost{to.allocations / from.allocations, to.allocated / from.allocated, to.output / from.output}
		if max(growth.allocations, growth.allocated, growth.output) > 12 {
			t.Errorf("rehook %s: %.1f times the allocations, %.1f times the bytes allocated, %.1f times the output",
				command, growth.allocations, growth.allocated, growth.output)
		}
	}
}

// run runs the command line in this process, whose allocations can be counted.
func run(t *testing.T, command string, release []byte) cost {
	t.Helper()
	input, output := filepath.Join(t.TempDir(), "release.yaml"), t.TempDir()
	must(t, os.WriteFile(input, release, 0o600))
	stdin, err := os.Open(input)
	must(t, err)
	printed, err := os.Create(filepath.Join(output, "printed"))
	must(t, err)

	args, in, out, errs := os.Args, os.Stdin, os.Stdout, os.Stderr
	os.Args = append([]string{"rehook"}, Arguments(command, filepath.Join(output, "folder"), ruleIDs())...)
	os.Stdin, os.Stdout, os.Stderr = stdin, printed, printed
	var before, after runtime.MemStats
	runtime.ReadMemStats(&before)
	code := cli.Main("rehook", nil)
	runtime.ReadMemStats(&after)
	os.Args, os.Stdin, os.Stdout, os.Stderr = args, in, out, errs
	must(t, stdin.Close())
	must(t, printed.Close())
	if code != 0 {
		text, _ := os.ReadFile(printed.Name())
		t.Fatalf("rehook %s: exit code %d\n%.500s", command, code, strings.TrimSpace(string(text)))
	}
	size, err := FolderSize(output)
	must(t, err)
	return cost{
		float64(after.Mallocs - before.Mallocs), float64(after.TotalAlloc - before.TotalAlloc), float64(size + 1),
	}
}

func ruleIDs() (ids []string) {
	for _, rule := range transform.Rules() {
		ids = append(ids, rule.ID)
	}
	return ids
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}
