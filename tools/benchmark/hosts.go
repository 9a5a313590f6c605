package main

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"time"
)

// compareHosts times the stand-in and the Helm plugin beside helm template of the same chart.
func (b *bench) compareHosts() error {
	version, err := versionOf("v", "helm", "version", "--short")
	if err != nil {
		return err
	}
	charts, _ := filepath.Glob(filepath.Join(b.charts, "*", "Chart.yaml")) // a bad pattern finds none
	if len(charts) == 0 {
		return fmt.Errorf("%s holds no chart; name a folder of charts with -charts", b.charts)
	}
	if err := b.installHosts(); err != nil {
		return err
	}
	printHeader("Beside helm template "+version,
		"Chart", "Random values", "`helm template`", "Stand-in", "`helm rehook template`", "`helm-rehook template`")
	for _, chart := range charts {
		if err := b.compareHostsOn(filepath.Dir(chart)); err != nil {
			return err
		}
	}
	return nil
}

func (b *bench) installHosts() error {
	return errors.Join(
		b.build("./cmd/helm-rehook"),
		b.generate("plugins/rehook/plugin.yaml",
			writing(once("name: rehook\nversion: 1.0.0\ncommand: "+b.path("helm-rehook")+"\n"))),
		os.Mkdir(b.path("stand-in"), 0o700),
		os.Link(b.path("rehook"), b.path("stand-in/helm")))
}

func (b *bench) compareHostsOn(chart string) error {
	helm, err := exec.LookPath("helm")
	if err != nil {
		return err
	}
	name := filepath.Base(chart)
	args := []string{"template", name, chart, "--namespace", name, "--include-crds", "--kube-version", "1.34.0"}
	if _, err := os.Stat(chart + ".values.json"); err == nil {
		args = append(args, "--values", chart+".values.json")
	}
	first, err := exec.Command(helm, args...).Output()
	second, errAgain := exec.Command(helm, args...).Output()
	if err := cmp.Or(err, errAgain); err != nil {
		return fmt.Errorf("helm template %s: %w", chart, err)
	}
	random, goal := "no", 1.15
	if !bytes.Equal(first, second) {
		random, goal = "yes", 1.3
	}
	template := func(program ...string) []string { return slices.Concat(program, args) }
	costs, err := b.measure(15*time.Second,
		command{args: template(helm)},
		command{
			args: append(template(b.path("stand-in/helm")), "--set", "rehook.enabled=true"),
			env:  []string{"PATH=" + b.path("stand-in") + string(filepath.ListSeparator) + filepath.Dir(helm)},
		},
		command{args: template(helm, "rehook"), env: []string{"HELM_PLUGINS=" + b.path("plugins")}},
		command{args: template(b.path("helm-rehook"))},
	)
	if err != nil {
		return err
	}
	times := func(i int) float64 { return ratio(costs[i].wall, costs[0].wall) }
	cell := func(i int) string { return fmt.Sprintf("%.2f×", times(i)) }
	printRow(name, random, milliseconds(costs[0].wall), cell(1), cell(2), cell(3))
	b.atMost(name+": the stand-in", times(1), goal, "×")
	return nil
}
