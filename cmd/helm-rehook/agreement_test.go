package main

import (
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/rehook/rehook/internal/engine/argocd"
	"github.com/rehook/rehook/internal/finding"
)

// This Application is the one that check assumes.
const assumedApplication = `apiVersion: argoproj.io/v1alpha1
kind: Application
metadata: {name: shop, namespace: argocd, finalizers: [resources-finalizer.argocd.argoproj.io]}
spec:
  source: {repoURL: "https://example.org/g", path: chart}
  destination: {namespace: shop}
  syncPolicy: {automated: {prune: true, selfHeal: true}}
`

type judged struct {
	Verdict             string
	Findings, Remaining []finding.Finding
}

// internal/invariants holds the commands that read manifests to the same. These render a chart.
func TestCommandsAndHostsAgreeOnCharts(t *testing.T) {
	charts, _ := filepath.Glob("../../testdata/faults/status/*/chart")
	examples, _ := filepath.Glob("../../examples/gitops/charts/*")
	if len(charts) == 0 || len(examples) == 0 {
		t.Fatal("the charts are missing")
	}
	for _, chart := range slices.Concat(charts, examples) {
		t.Run(strings.TrimPrefix(chart, "../../"), func(t *testing.T) {
			t.Parallel()
			agreeOnChart(t, chart)
		})
	}
}

func agreeOnChart(t *testing.T, chart string) {
	dir := t.TempDir()
	standIn, err := exec.LookPath("helm")
	if err := errors.Join(
		err,
		os.CopyFS(filepath.Join(dir, "chart"), os.DirFS(chart)),
		os.WriteFile(filepath.Join(dir, "app.yaml"), []byte(assumedApplication), 0o600),
		os.Mkdir(filepath.Join(dir, "real"), 0o700),
		os.WriteFile(filepath.Join(dir, "real", "helm"), []byte("#!/bin/sh\nexec helm-sdk \"$@\"\n"), 0o700),
	); err != nil {
		t.Fatal(err)
	}
	run := func(folder, command string) (stdout, stderr string) {
		words := strings.Fields(command)
		cmd := exec.CommandContext(t.Context(), words[0], words[1:]...)
		var out, errs strings.Builder
		cmd.Dir, cmd.Stdout, cmd.Stderr = filepath.Join(dir, folder), &out, &errs
		cmd.Env = append(os.Environ(), "HOME="+dir, "REHOOK_ARGOCD_VERSION=3.1", "ARGOCD_APP_NAME=shop",
			"ARGOCD_APP_NAMESPACE=shop",
			"PATH="+strings.Join([]string{filepath.Dir(standIn), filepath.Join(dir, "real"), os.Getenv("PATH")},
				string(os.PathListSeparator)))
		if err := cmd.Run(); cmd.ProcessState == nil || cmd.ProcessState.ExitCode() > 1 {
			t.Fatalf("%s: %v\n%s", command, err, &errs)
		}
		return out.String(), errs.String()
	}
	const release, scan = " shop ./chart -n shop --argocd-version 3.1", "helm-rehook scan --map " +
		"https://example.org/g=. --argocd-version 3.1"

	checkJSON, _ := run("", "helm-rehook check --format json"+release)
	checked := decode[struct{ Releases [1]judged }](t, checkJSON).Releases[0]
	scanJSON, _ := run("", scan+" --format json")
	scanned := decode[struct {
		Applications [1]struct{ Sources [1]judged }
	}](t, scanJSON).Applications[0].Sources[0]
	_, templateJSON := run("", "helm-rehook template --findings json"+release)

	same := func(command string, want, got []finding.Finding) {
		if diff := cmp.Diff(statements(want), statements(got)); diff != "" {
			t.Errorf("check (-) and %s (+) differ:\n%s", command, diff)
		}
	}
	same("scan", checked.Findings, scanned.Findings)
	same("scan behind rehook", checked.Remaining, scanned.Remaining)
	same("template", checked.Remaining, decode[judged](t, templateJSON).Findings)
	if checked.Verdict != scanned.Verdict {
		t.Errorf("check says %s, and scan %s", checked.Verdict, scanned.Verdict)
	}

	shows := func(command, text string, findings []finding.Finding) {
		for _, f := range slices.DeleteFunc(slices.Clone(findings), needsSyncOption) {
			if !strings.Contains(text, "["+f.Rule+"]") || !strings.Contains(text, f.Object.Name) {
				t.Errorf("%s does not show [%s] %s:\n%s", command, f.Rule, f.Object, text)
			}
		}
	}
	all := slices.Concat(checked.Findings, checked.Remaining)
	for _, command := range []string{"helm-rehook check" + release, scan} {
		text, _ := run("", command)
		shows(command, text, all)
	}
	explained, _ := run("", "helm-rehook explain"+release)
	shows("explain", explained,
		slices.DeleteFunc(all, func(f finding.Finding) bool { return f.Severity == finding.Note }))
	for command, folder := range map[string]string{
		"helm-rehook template" + release: "", "helm template shop ./chart -n shop --set rehook.enabled=true": "",
		"helm-rehook cmp": "chart",
	} {
		_, text := run(folder, command)
		shows(command, text, checked.Remaining)
	}
}

func decode[T any](t *testing.T, text string) (value T) {
	if err := json.Unmarshal([]byte(text), &value); err != nil {
		t.Fatalf("%v in:\n%s", err, text)
	}
	return value
}

// needsSyncOption holds for what check must mention, and scan can rule out.
func needsSyncOption(f finding.Finding) bool {
	return slices.Contains([]string{finding.ServerSideApply, finding.ServerSideDiff, argocd.RespectIgnoreDifferences},
		f.OnlyWith)
}

func statements(findings []finding.Finding) (lines []string) {
	for _, f := range findings {
		if !needsSyncOption(f) {
			lines = append(lines,
				fmt.Sprint(f.Severity, " ", f.Rule, " ", f.Object, " ", f.Effects, f.Steps, f.Harmful, f.Guess))
		}
	}
	slices.Sort(lines)
	return lines
}
