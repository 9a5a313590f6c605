// Scan times helm-rehook scan beside helm template, which must be on PATH. Run it from the repository's root:
//
//	go run ./tools/benchmark/scan
//
// It exits with 1 if a target is missed, and with 2 if it could not measure.
package main

import (
	"bytes"
	"errors"
	"flag"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"time"
)

const (
	applications = 200
	mostGrowth   = 12
	// leastSaving is how many scans of a change to one Application must fit into a full scan.
	leastSaving = 10
)

// cost is what processes took on the clock, and of the processors.
type cost struct{ wall, cpu time.Duration }

func (c *cost) run(cmd *exec.Cmd) error {
	start := time.Now()
	err := cmd.Run()
	if c.wall += time.Since(start); cmd.ProcessState != nil {
		c.cpu += cmd.ProcessState.UserTime() + cmd.ProcessState.SystemTime()
	}
	return err
}

type bench struct {
	dir, url string
	charts   []string
}

func main() {
	renders := flag.String("renders", "../shared/corpus",
		"a folder of rendered charts; each becomes a chart that prints it")
	flag.Parse()
	met, err := run(*renders)
	if err != nil {
		fmt.Fprintln(os.Stderr, "benchmark:", err)
		os.Exit(2)
	} else if !met {
		os.Exit(1)
	}
}

func run(renders string) (met bool, err error) {
	b := &bench{}
	if b.dir, err = os.MkdirTemp("", "rehook-benchmark"); err != nil {
		return false, err
	}
	defer func() { err = errors.Join(err, os.RemoveAll(b.dir)) }()
	server := httptest.NewServer(http.FileServer(http.Dir(filepath.Join(b.dir, "packages"))))
	defer server.Close()
	b.url = server.URL
	if err := errors.Join(quietly("go", "build", "-o", b.dir, "./cmd/helm-rehook"), b.publish(renders)); err != nil {
		return false, err
	}
	if _, err := b.scan(len(b.charts)); err != nil { // fills the cache
		return false, err
	}
	helm, helmErr := b.template()
	few, fewErr := b.scan(applications)
	many, manyErr := b.scan(10 * applications)
	change, changeErr := b.scanChange(10 * applications)
	if err := errors.Join(helmErr, fewErr, manyErr, changeErr); err != nil {
		return false, err
	}
	fmt.Printf("| Over %d charts | Time | Processor time |\n|---|--:|--:|\n", len(b.charts))
	row := func(name string, count int, c cost) {
		fmt.Printf("| %s, %d Applications | %.1f s | %.1f s |\n", name, count, c.wall.Seconds(), c.cpu.Seconds())
	}
	row("`helm template` in turn", applications, helm)
	row("`scan`", applications, few)
	row("`scan`", 10*applications, many)
	row("`scan --since`, for a change to one", 10*applications, change)
	return few.wall < helm.wall && many.cpu <= mostGrowth*few.cpu && leastSaving*change.cpu < many.cpu, nil
}

func quietly(name string, args ...string) error {
	if out, err := exec.Command(name, args...).CombinedOutput(); err != nil {
		return fmt.Errorf("%s: %w: %s", name, err, out)
	}
	return nil
}

func write(path string, data []byte) error {
	return errors.Join(os.MkdirAll(filepath.Dir(path), 0o700), os.WriteFile(path, data, 0o600))
}

func (b *bench) publish(renders string) error {
	files, err := filepath.Glob(filepath.Join(renders, "*.yaml"))
	if err != nil || len(files) == 0 {
		return fmt.Errorf("%s has no renders; name a folder with -renders", renders)
	}
	packages := filepath.Join(b.dir, "packages")
	for _, file := range files {
		name := strings.TrimSuffix(filepath.Base(file), ".yaml")
		chart := filepath.Join(b.dir, "charts", name)
		text, err := os.ReadFile(file)
		if err := errors.Join(err,
			write(filepath.Join(chart, "Chart.yaml"),
				fmt.Appendf(nil, "{apiVersion: v2, name: %s, version: 1.0.0}", name)),
			write(filepath.Join(chart, "render.txt"), text),
			write(filepath.Join(chart, "templates", "all.yaml"), []byte(`{{ .Files.Get "render.txt" }}`)),
			quietly("helm", "package", chart, "-d", packages),
		); err != nil {
			return err
		}
		b.charts = append(b.charts, name)
	}
	return quietly("helm", "repo", "index", packages)
}

// template reads the packages from disk, so that Helm fetches nothing either.
func (b *bench) template() (c cost, err error) {
	for i := 0; i < applications && err == nil; i++ {
		chart := b.charts[i%len(b.charts)]
		err = c.run(exec.Command("helm", "template", fmt.Sprint("app-", i),
			filepath.Join(b.dir, "packages", chart+"-1.0.0.tgz"), "-n", chart, "--include-crds"))
	}
	return c, err
}

func (b *bench) scan(count int) (c cost, err error) {
	repository := b.repository(count)
	for i := range count {
		if err := write(filepath.Join(repository, fmt.Sprint("app-", i, ".yaml")),
			fmt.Appendf(nil, `apiVersion: argoproj.io/v1alpha1
kind: Application
metadata: {name: app-%d}
spec:
  source: {repoURL: %q, chart: %s, targetRevision: 1.0.0}
  destination: {namespace: %[3]s}
`, i, b.url, b.charts[i%len(b.charts)])); err != nil {
			return c, err
		}
	}
	return b.timeScan(repository, "")
}

func (b *bench) repository(count int) string {
	return filepath.Join(b.dir, fmt.Sprint("repository-", count))
}

// scanChange commits the repository that scan has written, and gives one Application a value.
func (b *bench) scanChange(count int) (cost, error) {
	repository := b.repository(count)
	git := func(args ...string) error {
		return quietly("git", append([]string{"-C", repository, "-c", "user.name=b", "-c", "user.email=b"}, args...)...)
	}
	file := filepath.Join(repository, "app-0.yaml")
	text, err := os.ReadFile(file)
	if err := errors.Join(err, git("init"), git("add", "."), git("commit", "-m", "All Applications"),
		write(file, bytes.Replace(text, []byte("1.0.0}"), []byte("1.0.0, helm: {values: 'a: b'}}"), 1)),
	); err != nil {
		return cost{}, err
	}
	return b.timeScan(repository, "reaches 1 of", "--since", "HEAD")
}

func (b *bench) timeScan(repository, expected string, flags ...string) (c cost, err error) {
	var out bytes.Buffer
	cmd := exec.Command(filepath.Join(b.dir, "helm-rehook"), "scan", repository, "--cache",
		filepath.Join(b.dir, "cache"))
	cmd.Args = append(cmd.Args, flags...)
	cmd.Stdout, cmd.Stderr = &out, os.Stderr
	if err := c.run(cmd); err != nil && cmd.ProcessState.ExitCode() != 1 {
		return c, err
	}
	if bytes.Contains(out.Bytes(), []byte("not checked")) || !bytes.Contains(out.Bytes(), []byte(expected)) {
		return c, errors.New("scan has not checked the Applications that it should")
	}
	return c, nil
}
