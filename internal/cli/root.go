// Package cli is the command line of both programs. It holds no hook logic.
package cli

import (
	"errors"
	"fmt"
	"io"
	"log"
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
	log.SetOutput(printable{os.Stderr}) // for the warnings of the Helm SDK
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
		_, _ = fmt.Fprintln(printable{os.Stderr}, name+": "+err.Error()) // there is nowhere else to say it
		return exitBadInput
	}
}

// printable writes whole lines so that a chart's text in them stays text.
type printable struct{ io.Writer }

func (p printable) Write(lines []byte) (int, error) {
	for line := range strings.Lines(string(lines)) {
		if _, err := fmt.Fprintln(p.Writer, output.Printable(strings.TrimSuffix(line, "\n"))); err != nil {
			return 0, err
		}
	}
	return len(lines), nil
}

func newRoot(name string, charts volatile.Charts) *cobra.Command {
	root := filterCommand(name)
	root.SilenceErrors, root.SilenceUsage = true, true
	root.SetFlagErrorFunc(func(cmd *cobra.Command, err error) error {
		return fmt.Errorf("%w; see %s --help", err, cmd.CommandPath())
	})
	root.AddCommand(rulesCommand())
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
