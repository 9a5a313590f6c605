package main

import (
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"time"
)

const yqExpression = `(select(.metadata.annotations["helm.sh/hook"] != null) | ` +
	`.metadata.annotations["benchmark"]) = "x"`

// The rows of a comparison.
const (
	rehookRow = iota
	yqRow
	kyamlRow
)

// versionOf finds a program on the PATH, whose answer must hold the sign.
func versionOf(sign string, args ...string) (string, error) {
	out, err := exec.Command(args[0], args[1:]...).Output()
	if err == nil && !strings.Contains(string(out), sign) {
		err = errors.New("it is another program of that name")
	}
	if err != nil {
		return "", fmt.Errorf("%s: %w; put Mike Farah's yq and helm on the PATH, or use -only scaling or -only limits",
			args[0], err)
	}
	return regexp.MustCompile(`\d+\.\d+\.\d+`).FindString(string(out)), nil
}

func (b *bench) compareTools() error {
	version, err := versionOf("mikefarah", "yq", "--version")
	if err != nil {
		return err
	}
	if err := b.build("./tools/benchmark/roundtrip"); err != nil {
		return err
	}
	printCostHeader("Beside yq "+version, "Command and chart")
	large, err := b.compareOn(b.large, 20*time.Second)
	if err != nil {
		return err
	}
	small, err := b.compareOn(b.small, 2*time.Second)
	if err != nil {
		return err
	}
	b.atLeast("Large chart: speed against `yq`", ratio(large[yqRow].wall, large[rehookRow].wall), 20, "×")
	b.atLeast("Large chart: speed against kyaml", ratio(large[kyamlRow].wall, large[rehookRow].wall), 10, "×")
	b.atMost("Large chart: memory against `yq`", 100*ratio(large[rehookRow].peakBytes, large[yqRow].peakBytes), 50, "%")
	b.atLeast("Small chart: speed against `yq`", ratio(small[yqRow].wall, small[rehookRow].wall), 1, "×")
	return nil
}

func (b *bench) compareOn(chart string, within time.Duration) ([]cost, error) {
	if err := b.generate("manifests.yaml", copying(chart)); err != nil {
		return nil, err
	}
	manifests := b.path("manifests.yaml")
	info, err := os.Stat(manifests)
	if err != nil {
		return nil, err
	}
	costs, err := b.measure(within,
		command{args: []string{b.path("rehook")}, stdin: manifests, isPiped: true},
		command{args: []string{"yq", "--no-colors", yqExpression}, stdin: manifests, isPiped: true},
		command{args: []string{b.path("roundtrip"), manifests}},
	)
	if err != nil {
		return nil, err
	}
	name, _, _ := strings.Cut(filepath.Base(chart), ".")
	for i, row := range []string{fmt.Sprintf("**`rehook`** on %s, %d kB", name, info.Size()/1000), "`yq`", "kyaml"} {
		printCost(row, costs[i])
	}
	return costs, nil
}
