// Benchmark times rehook and other tools as whole processes, and prints the
// tables of docs/performance.md. Run it from the repository's root:
//
//	go run ./tools/benchmark
//
// It exits with 1 if a target is missed, and with 2 if it could not measure.
package main

import (
	"errors"
	"flag"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
)

// bench is one run of the benchmark.
type bench struct {
	dir          string // for programs and generated inputs
	large, small string
	charts       string  // a folder of charts, each with its values in NAME.values.json
	patience     float64 // multiplies the time for each measurement
	targets      []target
}

// part is one table, or a few.
type part struct {
	name string
	run  func(*bench) error
}

var parts = []part{
	{"tools", (*bench).compareTools},
	{"hosts", (*bench).compareHosts},
	{"scaling", (*bench).scale},
	{"limits", (*bench).tryLimits},
}

func main() {
	b := &bench{}
	flag.StringVar(&b.large, "large", "../shared/corpus/large/kube-prom-stack.yaml.gz",
		"a rendered chart with megabytes of CRDs; may be gzipped")
	flag.StringVar(&b.small, "small", "../shared/corpus/ingress-nginx.yaml", "a small rendered chart")
	flag.StringVar(&b.charts, "charts", "examples/gitops/charts",
		"a folder of charts; NAME.values.json beside one gives its values")
	flag.Float64Var(&b.patience, "patience", 1,
		"multiplies the time that each measurement may take; 0 runs each command once")
	var names []string
	for _, p := range parts {
		names = append(names, p.name)
	}
	only := flag.String("only", "", "run one part: "+strings.Join(names, ", "))
	flag.Parse()
	if flag.NArg() > 0 || b.patience < 0 || *only != "" && !slices.Contains(names, *only) {
		flag.Usage()
		os.Exit(2)
	}
	if err := b.run(*only); err != nil {
		fmt.Fprintln(os.Stderr, "benchmark:", err)
		os.Exit(2)
	}
	if slices.ContainsFunc(b.targets, func(t target) bool { return !t.met }) {
		os.Exit(1)
	}
}

func (b *bench) run(only string) (err error) {
	if b.dir, err = os.MkdirTemp("", "rehook-benchmark"); err != nil {
		return err
	}
	defer func() { err = errors.Join(err, os.RemoveAll(b.dir)) }()

	if err := b.build("./cmd/rehook"); err != nil {
		return err
	}
	fmt.Printf("Measured on %s/%s, %d cores%s, built with %s.\n", runtime.GOOS, runtime.GOARCH, runtime.NumCPU(),
		processor(), runtime.Version())
	for _, p := range parts {
		if only == "" || only == p.name {
			if err := p.run(b); err != nil {
				return err
			}
		}
	}
	printTargets(b.targets)
	return nil
}

// build puts a program into the benchmark's folder. It is static, as in a release.
func (b *bench) build(program string) error {
	build := exec.Command("go", "build", "-o", b.dir, program)
	build.Env, build.Stderr = append(os.Environ(), "CGO_ENABLED=0"), os.Stderr
	if err := build.Run(); err != nil {
		return fmt.Errorf("building %s (run this from the repository's root): %w", program, err)
	}
	return nil
}

func (b *bench) path(name string) string { return filepath.Join(b.dir, name) }

func (b *bench) rehook(args ...string) command {
	return command{args: append([]string{b.path("rehook")}, args...)}
}

func processor() string {
	info, _ := os.ReadFile("/proc/cpuinfo") // other systems go without the name
	for line := range strings.Lines(string(info)) {
		if key, value, _ := strings.Cut(line, ":"); strings.TrimSpace(key) == "model name" {
			return " of " + strings.TrimSpace(value)
		}
	}
	return ""
}
