package growth

import (
	"bytes"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"testing"
)

// A loop over all objects inside another need not allocate, and is lost in the time of a small run.
// Go's coverage counters show it: with ten times the objects, its body runs a hundred times as often.
func TestNoBlockRunsWithTheSquareOfTheObjects(t *testing.T) {
	const (
		objects    = 24
		mostGrowth = 40
		leastCount = 4000 // smaller counts say little
	)
	program := filepath.Join(t.TempDir(), "rehook")
	execute(t, exec.Command("go", "build", "-C", "../..", "-o", program, "-covermode=count", "-coverpkg=./...,slices",
		"./cmd/rehook"))
	for _, shape := range Shapes() {
		t.Run(shape.Name, func(t *testing.T) {
			t.Parallel()
			// Names of one length are in order at both sizes. Otherwise only the larger release would need sorting.
			shape.first = 100
			small, large := shape.Releases(objects)
			from := countBlocks(t, program, small)
			for block, count := range countBlocks(t, program, large) {
				// A sort changes its method with the length, so single blocks of it grow faster than the whole.
				isSort := strings.HasPrefix(block, "slices/zsort")
				if count > leastCount && count > mostGrowth*from[block] && from[block] > 0 && !isSort {
					t.Errorf("%s runs %d times, and %d times with a tenth of the objects", block, count, from[block])
				}
			}
		})
	}
}

// countBlocks returns how often each block of code runs, in all commands together.
func countBlocks(t *testing.T, program string, release []byte) map[string]int {
	t.Helper()
	counters, profile := t.TempDir(), filepath.Join(t.TempDir(), "profile")
	for _, command := range Commands {
		cmd := exec.Command(program, Arguments(command, filepath.Join(t.TempDir(), "folder"), ruleIDs())...)
		// On one thread, plain counters lose no count, and cost far less than atomic ones.
		cmd.Stdin, cmd.Env = bytes.NewReader(release), append(os.Environ(), "GOCOVERDIR="+counters, "GOMAXPROCS=1")
		execute(t, cmd)
	}
	execute(t, exec.Command("go", "tool", "covdata", "textfmt", "-i", counters, "-o", profile))
	text, err := os.ReadFile(profile)
	must(t, err)
	counts := map[string]int{}
	for line := range strings.Lines(string(text)) {
		if fields := strings.Fields(line); len(fields) == 3 {
			counts[fields[0]], err = strconv.Atoi(fields[2])
			must(t, err)
		}
	}
	if len(counts) == 0 {
		t.Fatal("no block was counted")
	}
	return counts
}

func execute(t *testing.T, cmd *exec.Cmd) {
	t.Helper()
	if output, err := cmd.CombinedOutput(); err != nil {
		t.Fatalf("%.100s: %v\n%.500s", cmd, err, output)
	}
}
