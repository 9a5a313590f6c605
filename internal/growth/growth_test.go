package growth

import (
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"testing"
)

// sizesVariable is set in the copies of this test that count blocks. Its value is "small" or "both".
const sizesVariable = "REHOOK_GROWTH_SIZES"

// A loop over all objects inside another need not allocate, and is lost in the time of a small run. Go's coverage
// counters show it: with ten times the objects, its body runs a hundred times as often. So each shape runs in a copy
// of this test that is built with such counters, and that also compares the allocations.
func TestTenTimesTheObjectsCostAtMostTwelveTimesAsMuch(t *testing.T) {
	program, sizes := filepath.Join(t.TempDir(), "counted.test"), os.Getenv(sizesVariable)
	if sizes == "" {
		execute(t, exec.Command("go", "test", "-c", "-o", program, "-covermode=count", "-coverpkg=../../...,slices"))
	}
	for _, shape := range Shapes() {
		t.Run(shape.Name, func(t *testing.T) {
			if sizes != "" {
				compareCosts(t, shape, sizes == "both")
				return
			}
			t.Parallel()
			compareBlocks(t, countBlocks(t, program, "small"), countBlocks(t, program, "both"))
		})
	}
}

func compareBlocks(t *testing.T, small, both map[string]int) {
	const (
		mostGrowth = 40
		leastCount = 4000 // smaller counts say little
	)
	for block, from := range small {
		// A sort changes its method with the length, so single blocks of it grow faster than the whole.
		isSort := strings.HasPrefix(block, "slices/zsort")
		if to := both[block] - from; to > leastCount && to > mostGrowth*from && from > 0 && !isSort {
			t.Errorf("%s runs %d times, and %d times with a tenth of the objects", block, to, from)
		}
	}
}

// countBlocks returns how often each block of code runs in a copy of the test.
func countBlocks(t *testing.T, program, sizes string) map[string]int {
	t.Helper()
	profile := filepath.Join(t.TempDir(), "profile")
	cmd := exec.Command(program, "-test.run=^"+strings.ReplaceAll(t.Name(), "/", "$/^")+"$",
		"-test.coverprofile="+profile)
	// On one thread, plain counters lose no count, and cost far less than atomic ones.
	cmd.Env = append(os.Environ(), sizesVariable+"="+sizes, "GOMAXPROCS=1", "GOGC=400")
	execute(t, cmd)
	text, err := os.ReadFile(profile)
	must(t, err)
	counts := map[string]int{}
	for line := range strings.Lines(string(text)) {
		if fields := strings.Fields(line); len(fields) == 3 {
			counts[fields[0]], err = strconv.Atoi(fields[2])
			must(t, err)
		}
	}
	if !hasRun(counts, "/internal/pipeline/") {
		t.Fatal("no block of the pipeline was counted")
	}
	return counts
}

func hasRun(counts map[string]int, folder string) bool {
	for block, count := range counts {
		if count > 0 && strings.Contains(block, folder) {
			return true
		}
	}
	return false
}

func execute(t *testing.T, cmd *exec.Cmd) {
	t.Helper()
	if output, err := cmd.CombinedOutput(); err != nil {
		t.Fatalf("%.100s: %v\n%.2000s", cmd, err, output)
	}
}
