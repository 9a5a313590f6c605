// Package cli is the command line of both programs. It holds no hook logic.
package cli

import (
	"errors"
	"fmt"
	"os"
	"strings"

	"github.com/spf13/cobra"

	"github.com/rehook/rehook/internal/report"
	"github.com/rehook/rehook/transform"
)

// Exit codes.
const (
	exitDone     = 0
	exitFindings = 1
	exitBadInput = 2
)

// Main runs the program of that name with the process's arguments, and returns its exit code.
// Charts is nil in the program that renders none.
func Main(name string, charts Charts) int {
	root := newRoot(name, charts)
	switch err := root.Execute(); {
	case err == nil:
		return exitDone
	case errors.Is(err, transform.ErrFindings):
		return exitFindings
	default:
		for line := range strings.SplitSeq(name+": "+err.Error(), "\n") {
			fmt.Fprintln(os.Stderr, report.Printable(line))
		}
		return exitBadInput
	}
}

func newRoot(name string, charts Charts) *cobra.Command {
	root := filterCommand(name)
	root.SilenceErrors, root.SilenceUsage = true, true
	root.SetFlagErrorFunc(func(cmd *cobra.Command, err error) error {
		return fmt.Errorf("%w; see %s --help", err, cmd.CommandPath())
	})
	root.AddCommand(rulesCommand(), markerCommand())
	root.AddCommand(inspectCommands(charts)...)
	root.AddCommand(versionCommand())
	return root
}
