package main

import (
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"regexp"
	"strings"
	"time"

	"github.com/rehook/rehook/internal/growth"
)

// increase is what ten times the input does to a command's cost.
type increase struct {
	cpu, memory, output float64
	slowest             time.Duration
	shape               string // on which the time grows most
}

func (a increase) worst(b increase) increase {
	if b.cpu > a.cpu {
		a.shape = b.shape
	}
	return increase{
		max(a.cpu, b.cpu), max(a.memory, b.memory), max(a.output, b.output), max(a.slowest, b.slowest), a.shape,
	}
}

func (a increase) print(name string) {
	printRow(name, fmt.Sprintf("%.1f×", a.cpu), fmt.Sprintf("%.1f×", a.memory), fmt.Sprintf("%.1f×", a.output),
		milliseconds(a.slowest))
}

func (b *bench) scale() error {
	reference, err := exec.Command(b.path("rehook"), "rules").Output()
	if err != nil {
		return err
	}
	var rules []string
	for _, heading := range regexp.MustCompile("(?m)^##+ `?([a-z-]+)`?$").FindAllSubmatch(reference, -1) {
		rules = append(rules, string(heading[1]))
	}
	for _, shape := range growth.Shapes() {
		small, large := shape.Releases(100)
		if err := errors.Join(os.WriteFile(b.path(shape.Name+"-1"), small, 0o600),
			os.WriteFile(b.path(shape.Name+"-10"), large, 0o600)); err != nil {
			return err
		}
	}
	printHeader(fmt.Sprintf("From 100 to 1,000 objects: the worst of %d shapes", len(growth.Shapes())), "Command",
		"CPU time", "Memory", "Output", "Wall time at 1,000")
	var overall increase
	add := func(name string, worst increase) {
		worst.print(name)
		overall = overall.worst(worst)
	}
	for _, line := range growth.Commands {
		var worst increase
		for _, shape := range growth.Shapes() {
			one, err := b.grow(shape.Name, growth.Arguments(line, b.path("output"), rules))
			if err != nil {
				return fmt.Errorf("%s: %w", shape.Name, err)
			}
			worst = worst.worst(one)
		}
		add("`"+strings.TrimSpace("rehook "+line)+"`", worst)
	}
	if err := errors.Join(b.generate("large-1", copies(b.large, 1)),
		b.generate("large-10", copies(b.large, 10))); err != nil {
		return err
	}
	large, err := b.grow("large", growth.Arguments("", "", rules))
	if err != nil {
		return err
	}
	add("`rehook`, from 1 to 10 large charts", large)
	b.atMost("Ten times the input: CPU time, on `"+overall.shape+"`", overall.cpu, 12, "×")
	b.atMost("Ten times the input: memory", overall.memory, 12, "×")
	b.atMost("Ten times the input: output", overall.output, 12, "×")
	return nil
}

// grow runs a command on both sizes of a shape: once, and about seven times more if that comes near the target.
func (b *bench) grow(shape string, args []string) (increase, error) {
	small := b.rehook(args...)
	small.output = b.path("output")
	large := small
	small.stdin, large.stdin = b.path(shape+"-1"), b.path(shape+"-10")
	costs, err := b.measure(0, small, large)
	if err == nil && ratio(costs[1].cpu, costs[0].cpu) > 11 {
		costs, err = b.measure(7*(costs[0].wall+costs[1].wall), small, large)
	}
	if err != nil {
		return increase{}, err
	}
	from, to := costs[0], costs[1]
	one := increase{ratio(to.cpu, from.cpu), ratio(to.peakBytes, from.peakBytes), ratio(to.outputBytes+1,
		from.outputBytes+1), to.wall, shape}
	if max(one.cpu, one.memory, one.output) > 12 {
		fmt.Fprintf(os.Stderr, "%s: %.1f× the time, %.1f× the memory and %.1f× the output in rehook %.60s\n", shape,
			one.cpu, one.memory, one.output, strings.Join(args, " "))
	}
	return one, nil
}

// copies repeats a chart. In each copy, the objects' names have another prefix wherever they are a value.
func copies(chart string, count int) func(io.Writer) error {
	return func(out io.Writer) error {
		names := map[string]bool{}
		err := eachLine(chart, func(line string) {
			if name, ok := strings.CutPrefix(line, "  name: "); ok {
				names[strings.Trim(name, `"' `)] = true
			}
		})
		for i := 0; i < count && err == nil; i++ {
			fmt.Fprintln(out, "---")
			err = eachLine(chart, func(line string) {
				key, value, _ := strings.Cut(line, ": ")
				if name := strings.Trim(value, `"' `); names[name] {
					line = fmt.Sprintf("%s: c%d-%s", key, i, name)
				}
				fmt.Fprintln(out, line)
			})
		}
		return err
	}
}
