package invariants

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"runtime/debug"
	"slices"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"
	"pgregory.net/rapid"
	"sigs.k8s.io/kustomize/kyaml/kio"
	"sigs.k8s.io/kustomize/kyaml/yaml"

	"github.com/rehook/rehook/internal/cli"
	"github.com/rehook/rehook/internal/property"
	"github.com/rehook/rehook/transform"
)

func TestMain(m *testing.M) {
	debug.SetGCPercent(400) // the tests allocate much and keep little
	testscript.Main(m, map[string]func(){"rehook": func() { os.Exit(cli.Main("rehook", nil)) }})
}

var agreementFlags = []string{"--engine argocd", "--engine argocd --argocd-version 2.13",
	"--engine argocd --argocd-version 3.6 --exact=false", "--engine flux", "--engine plain", "--engine helm"}

func TestCommandsAgreeOnCases(t *testing.T) { agreeOnFiles(t, "../../testdata/cases/*.yaml") }

func TestCommandsAgreeOnCorpus(t *testing.T) { agreeOnFiles(t, corpus(t)+"/*.yaml") }

func TestCommandsAgreeOnRandomReleases(t *testing.T) {
	property.Check(t, 100, func(t *rapid.T) {
		g := generator{t}
		agree(t, g.release(), "shop", g.pick("flags", agreementFlags...))
	})
}

func agreeOnFiles(t *testing.T, pattern string) {
	eachFile(t, pattern, func(t *testing.T, input, namespace string) {
		for _, flags := range agreementFlags {
			agree(t, input, namespace, flags)
		}
	})
}

// tester is a test or a property.
type tester interface {
	rapid.TB
	Context() context.Context
}

// agree holds what each command says remains behind rehook against what the filter says.
func agree(t tester, input, namespace, flags string) {
	run := func(stdin, command string) (stdout, stderr string, code int) {
		cmd := exec.CommandContext(t.Context(), "rehook",
			strings.Fields(command+" --allow-empty --release-name shop -n "+namespace+" "+flags)...)
		var out, errs strings.Builder
		cmd.Stdin, cmd.Stdout, cmd.Stderr = strings.NewReader(stdin), &out, &errs
		if err := cmd.Run(); err != nil && !errors.As(err, new(*exec.ExitError)) {
			t.Fatal(err)
		}
		return out.String(), errs.String(), cmd.ProcessState.ExitCode()
	}
	filter := func(input string) ([]string, int) {
		var said struct{ Findings []transform.Finding }
		_, stderr, code := run(input, "--strict --findings json")
		if err := json.Unmarshal([]byte(stderr), &said); err != nil {
			t.Fatalf("%s: %v\n%s", flags, err, stderr)
		}
		return statements(said.Findings), code
	}
	want, code := filter(input)
	same := func(command string, got []string) {
		if !slices.Equal(got, want) {
			t.Errorf("%s: %s says\n%s\nbut the filter\n%s", flags, command, strings.Join(got, "\n"),
				strings.Join(want, "\n"))
		}
	}

	var report struct {
		Releases [1]struct{ Remaining []transform.Finding }
	}
	stdout, stderr, checkCode := run(input, "check --strict --format json")
	if err := json.Unmarshal([]byte(stdout), &report); err != nil || code > checkCode {
		t.Fatalf("%s: the filter exits with %d, and check with %d: %v\n%s", flags, code, checkCode, err, stderr)
	}
	same("check", statements(report.Releases[0].Remaining))

	// For Flux, explain shows the folders of --output-dir, which are no single stream.
	checked, _, _ := run(input, "check --disable single-stream")
	explained, _, _ := run(input, "explain")
	if _, verdict, found := strings.Cut(checked[max(strings.LastIndex(checked, "stdin, "), 0):], ": "); !found ||
		!strings.HasSuffix(unwrapped(explained), unwrapped(verdict)) {
		t.Errorf("%s: explain does not end with check's verdict\n%s\nbut\n%s", flags, verdict, explained)
	}

	_, filtered, code := run(input, "")
	if _, rendered, hostCode := run(input, "post-render"); rendered != filtered || hostCode != code {
		t.Errorf("%s: post-render exits with %d and says\n%s\nbut the filter with %d\n%s", flags, hostCode, rendered,
			code, filtered)
	}

	// Kustomize passes on no source comments, which alone tell a CRD of crds/ from one of templates/.
	want, _ = filter(strings.ReplaceAll(input, "# Source: ", "# "))
	stdout, _, _ = run(resourceList(t, input), "")
	same("the KRM function", resultsOf(t, stdout))
}

func unwrapped(text string) string { return strings.Join(strings.Fields(text), " ") }

func statements(findings []transform.Finding) []string {
	var lines []string
	for _, f := range findings {
		lines = append(lines, fmt.Sprintln(f.Severity, f.Rule, f.Object.Kind, f.Object.Name))
	}
	slices.Sort(lines)
	return lines
}

func resourceList(t rapid.TB, input string) string {
	items, err := (&kio.ByteReader{Reader: strings.NewReader(input), OmitReaderAnnotations: true}).Read()
	var out strings.Builder
	if err == nil {
		err = kio.ByteWriter{Writer: &out, WrappingKind: kio.ResourceListKind,
			WrappingAPIVersion: kio.ResourceListAPIVersion}.Write(items)
	}
	if err != nil {
		t.Fatal(err)
	}
	return out.String()
}

func resultsOf(t rapid.TB, output string) []string {
	var list struct {
		Results []struct {
			Severity    string
			ResourceRef struct{ Kind, Name string } `yaml:"resourceRef"`
			Tags        struct{ Rule string }
		}
	}
	if err := yaml.Unmarshal([]byte(output), &list); err != nil {
		t.Fatal(err)
	}
	var lines []string
	for _, r := range list.Results {
		lines = append(lines, fmt.Sprintln(strings.Replace(r.Severity, "info", "note", 1), r.Tags.Rule,
			r.ResourceRef.Kind, r.ResourceRef.Name))
	}
	slices.Sort(lines)
	return lines
}
