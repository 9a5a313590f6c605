package main

import (
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"time"
)

const randomSecret = "apiVersion: v1\nkind: Secret\nmetadata: {name: password}\nstringData:\n  password: {{ randAlphaNum 16 }}\n"

// compareHosts times the stand-in and the Helm plugin beside helm template of the same chart.
func (b *bench) compareHosts() error {
	version, err := versionOf("v", "helm", "version", "--short")
	if err != nil {
		return err
	}
	if err := b.installHosts(); err != nil {
		return err
	}
	printHeader("Beside helm template "+version, "Chart", "`helm template`", "Stand-in", "`helm rehook template`", "`helm-rehook template`", "A plugin that does nothing")
	for _, chart := range []struct {
		name, render string
		within       time.Duration
	}{{"Large chart", b.large, 60 * time.Second}, {"Small chart", b.small, 20 * time.Second}} {
		for _, kind := range []struct {
			name, secret      string
			standIn, asPlugin float64 // the targets
		}{{"", "", 1.15, 1.1}, {" with a random value", randomSecret, 2.2, 2.2}} {
			costs, err := b.render(chart.render, kind.secret, chart.within)
			if err != nil {
				return err
			}
			times := func(i int) float64 { return ratio(costs[i].wall, costs[0].wall) }
			cell := func(i int) string { return fmt.Sprintf("%.2f×", times(i)) }
			printRow(chart.name+kind.name, milliseconds(costs[0].wall), cell(1), cell(2), cell(3), cell(4))
			b.atMost(chart.name+kind.name+": stand-in", times(1), kind.standIn, "×")
			b.atMost(chart.name+kind.name+": `helm rehook template`", times(2), kind.asPlugin, "×")
		}
	}
	return nil
}

func (b *bench) installHosts() error {
	return errors.Join(
		b.build("./cmd/helm-rehook"),
		b.generate("plugins/rehook/plugin.yaml", writing(once("name: rehook\nversion: 1.0.0\ncommand: "+b.path("helm-rehook")+"\n"))),
		b.generate("plugins/nothing/plugin.yaml", writing(once("name: nothing\nversion: 1.0.0\ncommand: \"true\"\n"))),
		os.Mkdir(b.path("stand-in"), 0o700),
		os.Link(b.path("rehook"), b.path("stand-in/helm")))
}

// render measures a chart whose one template prints the manifests, beside that of the Secret.
func (b *bench) render(manifests, secret string, within time.Duration) ([]cost, error) {
	helm, err := exec.LookPath("helm")
	if err := errors.Join(err,
		b.generate("chart/manifests.yaml", copying(manifests)),
		b.generate("chart/Chart.yaml", writing(once("apiVersion: v2\nname: benchmark\nversion: 1.0.0\n"))),
		b.generate("chart/templates/all.yaml", writing(once(`{{ .Files.Get "manifests.yaml" }}`))),
		b.generate("chart/templates/secret.yaml", writing(once(secret))),
	); err != nil {
		return nil, err
	}
	template := func(program ...string) []string {
		return append(program, "template", "benchmark", b.path("chart"), "--namespace", "shop")
	}
	return b.measure(within,
		command{args: template(helm)},
		command{
			args: append(template(b.path("stand-in/helm")), "--set", "rehook.enabled=true"),
			env:  []string{"PATH=" + b.path("stand-in") + string(filepath.ListSeparator) + filepath.Dir(helm)},
		},
		command{args: template(helm, "rehook"), env: []string{"HELM_PLUGINS=" + b.path("plugins")}},
		command{args: template(b.path("helm-rehook"))},
		command{args: template(helm, "nothing"), env: []string{"HELM_PLUGINS=" + b.path("plugins")}},
	)
}
