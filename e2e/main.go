// Command e2e compares real Argo CD, Flux and kubectl, alone and behind rehook, with real Helm.
// docs/conformance.md describes the method.
package main

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"slices"

	"github.com/spf13/pflag"

	"github.com/rehook/rehook/e2e/child"
	"github.com/rehook/rehook/e2e/rehook"
	"github.com/rehook/rehook/e2e/report"
	"github.com/rehook/rehook/e2e/suite"
)

var errBelowTheBar = errors.New("some results are errors, not allowed or not predicted")

func main() {
	ctx, stop := child.Interruptible()
	err := run(ctx, os.Args[1:])
	stop()
	if err == nil || errors.Is(err, pflag.ErrHelp) {
		return
	}
	fmt.Fprintln(os.Stderr, "e2e:", err)
	if errors.Is(err, errBelowTheBar) {
		os.Exit(1)
	}
	os.Exit(2)
}

func run(ctx context.Context, args []string) error {
	flags, err := parseFlags(args)
	if err != nil {
		return err
	}
	inputs, err := flags.inputs()
	if err != nil {
		return err
	}
	s := flags.suite
	if s.Rehook == "" && slices.ContainsFunc(s.Columns, func(c suite.Column) bool { return c.Rehook != nil }) {
		dir, err := os.MkdirTemp("", "rehook-build-")
		if err != nil {
			return err
		}
		defer func() { _ = os.RemoveAll(dir) }()
		if s.Rehook, err = rehook.Build(ctx, "rehook", dir); err != nil {
			return err
		}
	}
	results, err := s.Run(ctx, inputs)
	if err != nil {
		return err
	}
	if err := flags.write(results); err != nil {
		return err
	}
	if results.Fails() {
		return errBelowTheBar
	}
	return nil
}

func (f flags) write(results suite.Results) error {
	fmt.Print(report.Details(results, f.verbose), "\n", report.Text(results))
	if f.markdown != "" {
		if err := os.WriteFile(f.markdown, []byte(report.Markdown(results)), 0o644); err != nil {
			return err
		}
	}
	if f.json == "" {
		return nil
	}
	data, err := json.MarshalIndent(results, "", "  ")
	if err != nil {
		return err
	}
	return os.WriteFile(f.json, append(data, '\n'), 0o644)
}
