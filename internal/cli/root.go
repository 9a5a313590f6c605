// Package cli is the command line of both programs. It holds no hook logic.
package cli

import (
	"errors"
	"fmt"
	"os"
	"os/exec"
	"strings"

	"github.com/spf13/cobra"

	"github.com/rehook/rehook/internal/host"
	"github.com/rehook/rehook/internal/output"
	"github.com/rehook/rehook/internal/pipeline"
	"github.com/rehook/rehook/internal/volatile"
)

// Exit codes.
const (
	exitDone     = 0
	exitFindings = 1
	exitBadInput = 2
)

// Main runs the program of that name with the process's arguments, and returns its exit code.
// Charts is nil in the program that renders none.
func Main(name string, charts volatile.Charts, commands ...*cobra.Command) int {
	var err error
	if host.IsCalledAsHelm(os.Args[0]) {
		tuneCollector()
		err = host.StandIn(os.Args[1:])
	} else {
		root := newRoot(name, charts)
		root.AddCommand(commands...)
		err = root.Execute()
	}
	var helmFailed *exec.ExitError
	switch {
	case err == nil:
		return exitDone
	case host.IsCalledAsHelm(os.Args[0]) && errors.As(err, &helmFailed) && helmFailed.Exited():
		return helmFailed.ExitCode()
	case errors.Is(err, pipeline.ErrFindings):
		return exitFindings
	default:
		for line := range strings.SplitSeq(name+": "+err.Error(), "\n") {
			fmt.Fprintln(os.Stderr, output.Printable(line))
		}
		return exitBadInput
	}
}

func newRoot(name string, charts volatile.Charts) *cobra.Command {
	root := filterCommand(name)
	root.SilenceErrors, root.SilenceUsage = true, true
	root.SetFlagErrorFunc(func(cmd *cobra.Command, err error) error {
		return fmt.Errorf("%w; see %s --help", err, cmd.CommandPath())
	})
	root.AddCommand(rulesCommand(), markerCommand())
	root.AddCommand(inspectCommands(charts)...)
	root.AddCommand(postRenderCommand(), standInCommand(), versionCommand())
	root.Version = version()
	root.SetVersionTemplate("{{.Name}} {{.Version}}\n")
	if charts != nil {
		root.AddCommand(templateCommand(charts))
		root.PersistentPreRunE = func(cmd *cobra.Command, _ []string) error { return restoreNamespace(cmd, charts) }
	} else {
		root.AddCommand(ScanCommand())
	}
	return root
}

func restoreNamespace(cmd *cobra.Command, charts volatile.Charts) error {
	if flag := cmd.Flags().Lookup("namespace"); flag != nil && !flag.Changed {
		if namespace := charts.SwallowedNamespace(); namespace != "" {
			return cmd.Flags().Set("namespace", namespace)
		}
	}
	return nil
}
