package main

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"slices"
	"strings"
	"time"

	"github.com/rehook/rehook/internal/growth"
)

// command is a process to measure.
type command struct {
	args    []string
	env     []string // beside the benchmark's own
	stdin   string   // a file
	isPiped bool     // stdin and stdout are pipes, as in a shell's pipeline
	refusal string   // if set, the process must exit with 2 and say this
	// output, if set, is a folder that is emptied before each run. What is
	// written to it, to stdout and to stderr is then measured.
	output string
}

type cost struct {
	wall, cpu              time.Duration
	peakBytes, outputBytes int64
}

// measure returns each command's median cost over as many rounds as fit in the
// time, and at least one. The commands take turns, so that a busy moment hits them alike.
func (b *bench) measure(within time.Duration, commands ...command) ([]cost, error) {
	samples := make([][]cost, len(commands))
	within = time.Duration(float64(within) * b.patience)
	for start, rounds := time.Now(), 0; rounds == 0 ||
		time.Since(start)/time.Duration(rounds)*time.Duration(rounds+1) < within; rounds++ {
		for i, c := range commands {
			sample, err := c.run()
			if err != nil {
				return nil, err
			}
			samples[i] = append(samples[i], sample)
		}
	}
	costs := make([]cost, len(commands))
	for i, all := range samples {
		costs[i] = cost{
			wall:        median(all, func(c cost) time.Duration { return c.wall }),
			cpu:         median(all, func(c cost) time.Duration { return c.cpu }),
			peakBytes:   median(all, func(c cost) int64 { return c.peakBytes }),
			outputBytes: all[0].outputBytes,
		}
	}
	return costs, nil
}

func median[T cmp.Ordered](samples []cost, field func(cost) T) T {
	slices.SortFunc(samples, func(a, b cost) int { return cmp.Compare(field(a), field(b)) })
	return field(samples[len(samples)/2])
}

func (c command) run() (cost, error) {
	process := exec.Command(c.args[0], c.args[1:]...)
	process.Env = append(os.Environ(), c.env...)
	if c.stdin != "" {
		stdin, err := os.Open(c.stdin)
		if err != nil {
			return cost{}, err
		}
		defer func() { _ = stdin.Close() }()
		if process.Stdin = stdin; c.isPiped {
			// For what is not a file, exec makes a pipe.
			process.Stdin, process.Stdout = io.MultiReader(stdin), &excerpt{}
		}
	}
	var stdout, stderr excerpt
	if process.Stderr = &stderr; c.output != "" {
		process.Stdout = &stdout
		if err := errors.Join(os.RemoveAll(c.output), os.Mkdir(c.output, 0o700)); err != nil {
			return cost{}, err
		}
	}
	start := time.Now()
	err := process.Run()
	wall, state := time.Since(start), process.ProcessState
	switch {
	case c.refusal == "" && err != nil:
		return cost{}, fmt.Errorf("%.300s: %w\n%s", strings.Join(c.args, " "), err, stderr.start)
	case c.refusal != "" && (state.ExitCode() != 2 || !bytes.Contains(stderr.start, []byte(c.refusal))):
		return cost{}, fmt.Errorf("%s: no refusal with %q\n%s", strings.Join(c.args, " "), c.refusal, stderr.start)
	}
	measured := cost{wall: wall, cpu: state.UserTime() + state.SystemTime(), peakBytes: peakBytes(state)}
	if c.output == "" {
		return measured, nil
	}
	written, err := growth.FolderSize(c.output)
	measured.outputBytes = written + stdout.size + stderr.size
	return measured, err
}

// excerpt keeps the start and the size of what is written to it.
type excerpt struct {
	start []byte
	size  int64
}

func (e *excerpt) Write(data []byte) (int, error) {
	e.start = append(e.start, data[:min(len(data), 2048-len(e.start))]...)
	e.size += int64(len(data))
	return len(data), nil
}
