package main

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/spf13/pflag"

	"github.com/rehook/rehook/internal/manual"
	"github.com/rehook/rehook/internal/pipeline"
	"github.com/rehook/rehook/internal/render/sdk"
	"github.com/rehook/rehook/internal/volatile"
	"github.com/rehook/rehook/transform"
)

// TestManual follows each page from top to bottom. The comment above a block says what to do with it:
//
//	none, on sh          run it
//	exit: CODE           run it, and expect that exit code
//	none, on text, json  find its lines in the output of the last command
//	none, on diff        find its added lines in that output, and none of its removed lines
//	none, on patch       find its added lines in what the filter makes of testdata/cases, and its removed ones in those
//	file: NAME           write it to a file, for a later command or a test in e2e
//	step: NAME           leave it to a test in e2e, which has real engines and tools
//	in: PATH             find its lines in that file of the repository
func TestManual(t *testing.T) {
	root, pages := readManual(t)
	realTests := e2eTests(t, root)
	for _, page := range pages {
		t.Run(page.Name, func(t *testing.T) {
			t.Parallel()
			r := reader{t: t, root: root, dir: t.TempDir(), page: page, realTests: realTests}
			r.prepare()
			for i, block := range page.Blocks {
				if err := r.follow(block, page.Blocks[i+1:]); err != nil {
					t.Errorf("%s:%d: %v", page.Path, block.Line, err)
				}
			}
		})
	}
}

func TestManualLinks(t *testing.T) {
	_, pages := readManual(t)
	for _, page := range pages {
		for _, link := range page.Links() {
			file, anchor, _ := strings.Cut(link, "#")
			path := page.Path
			if file != "" {
				path = filepath.Join(filepath.Dir(page.Path), file)
			}
			if _, err := os.Stat(path); err != nil {
				t.Errorf("%s: %s leads nowhere", page.Path, link)
			} else if target, _ := manual.Read(path); anchor != "" && !slices.Contains(target.Anchors(), anchor) {
				t.Errorf("%s: %s leads to no heading", page.Path, link)
			}
		}
	}
}

// TestManualNamesEachOption leaves Helm's own flags to Helm's manual.
func TestManualNamesEachOption(t *testing.T) {
	_, pages := readManual(t)
	var prose string
	for _, page := range pages {
		prose += page.Prose
	}
	for _, option := range slices.Concat(pipeline.ConfigOptions, pipeline.OutputOptions, pipeline.FolderOptions) {
		for _, name := range []string{"`--" + option.Flag, "`" + option.Key + "`"} {
			if !strings.Contains(prose, name) {
				t.Errorf("no page names %s", strings.Trim(name, "`"))
			}
		}
	}
}

func readManual(t *testing.T) (root string, pages []manual.Page) {
	t.Helper()
	root, err := filepath.Abs("../..")
	if err == nil {
		pages, err = manual.Pages(root)
	}
	if err != nil {
		t.Fatal(err)
	}
	return root, pages
}

// e2eTests returns the source of each package's tests.
func e2eTests(t *testing.T, root string) map[string]string {
	t.Helper()
	sources := map[string]string{}
	paths, _ := filepath.Glob(filepath.Join(root, "e2e", "*", "*_test.go"))
	for _, path := range paths {
		text, err := os.ReadFile(path)
		if err != nil {
			t.Fatal(err)
		}
		sources[filepath.Dir(path)] += string(text)
	}
	return sources
}

// reader follows one page, in a folder of its own.
type reader struct {
	t         *testing.T
	root, dir string
	page      manual.Page
	realTests map[string]string
	output    string
}

// Helm is not at hand, so its two commands go to this program. Go runs in the checkout.
// kubectl would reach whichever cluster the developer has.
const tools = `
helm() { if [ "$1" = rehook ]; then helm-rehook "${@:2}"; else helm-sdk "$@"; fi; }
kubectl() { echo "a block that needs a cluster is a step for e2e" >&2; return 3; }
go() { HOME=$REAL_HOME command go -C "$ROOT" "$@"; }
`

func (r *reader) prepare() {
	for to, from := range map[string]string{
		"examples": "examples", "chart": "testdata/charts/shop", ".": "testdata/manual/" + r.page.Name,
	} {
		if err := os.CopyFS(filepath.Join(r.dir, to), os.DirFS(filepath.Join(r.root, from))); err != nil &&
			!errors.Is(err, fs.ErrNotExist) {
			r.t.Fatal(err)
		}
	}
	if err := r.run("[ -e shop.yaml ] || helm template shop ./chart -n shop > shop.yaml", "0"); err != nil {
		r.t.Fatal(err)
	}
}

func (r *reader) follow(block manual.Block, later []manual.Block) error {
	switch {
	case block.Kind == "" && block.Language == "sh":
		return r.run(block.Text, "0")
	case block.Kind == "exit":
		return r.run(block.Text, block.Argument)
	case block.Kind == "" && (block.Language == "text" || block.Language == "json"):
		return find(block, r.output)
	case block.Kind == "" && block.Language == "diff":
		return findChanges(block, r.output)
	case block.Kind == "" && block.Language == "patch":
		return r.findInCases(block)
	case block.Kind == "in":
		text, err := os.ReadFile(filepath.Join(r.root, block.Argument))
		return errors.Join(err, find(block, string(text)))
	case block.Kind == "step":
		return r.leaveToRealTest(block)
	case block.Kind == "file":
		path := filepath.Join(r.dir, block.Argument)
		if err := errors.Join(os.MkdirAll(filepath.Dir(path), 0o700),
			os.WriteFile(path, []byte(block.Text), 0o600)); err != nil {
			return err
		}
		folder, _, _ := strings.Cut(block.Argument, "/")
		if slices.ContainsFunc(later, func(b manual.Block) bool {
			return b.Language == "sh" && b.Kind != "in" && strings.Contains(b.Text, folder)
		}) {
			return nil
		}
		return r.leaveToRealTest(block)
	}
	return errors.New("no test runs this block; see the comment on TestManual")
}

func (r *reader) run(script, wantCode string) error {
	cmd := exec.CommandContext(r.t.Context(), "bash", "-e", "-o", "pipefail", "-c", tools+script)
	cmd.Dir = r.dir
	cmd.Env = append(os.Environ(), "ROOT="+r.root, "REAL_HOME="+os.Getenv("HOME"),
		"HOME="+filepath.Join(r.dir, ".home"), "COLUMNS=100")
	output, err := cmd.CombinedOutput()
	if errors.Is(err, exec.ErrNotFound) {
		r.t.Skip("the manual's commands need bash")
	}
	r.output = string(output)
	if code := strconv.Itoa(cmd.ProcessState.ExitCode()); code != wantCode {
		return fmt.Errorf("exit code %s, want %s\n%s", code, wantCode, output)
	}
	return nil
}

func (r *reader) leaveToRealTest(block manual.Block) error {
	for _, text := range r.realTests {
		named := strings.Contains(text, `"`+block.Argument+`"`) ||
			strings.Contains(text, `"`+block.Kind+": "+block.Argument+`"`)
		if named && strings.Contains(text, r.page.Name+`.md"`) {
			return nil
		}
	}
	return fmt.Errorf("no package of e2e names both this page and %q", block.Argument)
}

func find(block manual.Block, text string) error {
	if line := block.MissingFrom(text); line != "" {
		return fmt.Errorf("%q is not in:\n%.4000s", line, text)
	}
	return nil
}

func findChanges(diff manual.Block, text string) error {
	var after manual.Block
	for line := range strings.Lines(diff.Text) {
		if line[0] != '-' {
			after.Text += line[1:]
		} else if strings.Contains(text, line[1:]) {
			return fmt.Errorf("%q is still in:\n%.4000s", line[1:], text)
		}
	}
	return find(after, text)
}

// helmSDK is helm template NAME CHART, with nothing of rehook's behind it.
func helmSDK() {
	renderer := sdk.Charts{}.AddFlags(pflag.CommandLine)
	namespace := pflag.StringP("namespace", "n", "default", "")
	pflag.Parse()
	rendered, err := renderer.Render(context.Background(), volatile.Request{
		Name: pflag.Arg(1), Chart: pflag.Arg(2), Namespace: *namespace,
	})
	if err != nil || pflag.Arg(0) != "template" {
		fmt.Fprintln(os.Stderr, "helm", pflag.Args(), "needs the real Helm, or failed:", err)
		os.Exit(3)
	}
	fmt.Print(string(rendered.Manifests))
}

func (r *reader) findInCases(patch manual.Block) error {
	files, err := filepath.Glob(filepath.Join(r.root, "testdata", "cases", "*.yaml"))
	texts := map[byte]string{}
	for _, file := range files {
		data, readErr := os.ReadFile(file)
		result, runErr := transform.Run(transform.Options{}, transform.Input{Name: file, Data: data})
		texts['-'], texts['+'], err = texts['-']+string(data), texts['+']+string(result.Manifests),
			errors.Join(err, readErr, runErr)
	}
	for line := range strings.Lines(patch.Text) {
		if text, isChange := texts[line[0]]; isChange && !strings.Contains(text, strings.TrimSpace(line[1:])) {
			err = errors.Join(err, fmt.Errorf("no case has the line %q", line))
		}
	}
	return err
}
