package cli

import (
	"fmt"

	"github.com/spf13/cobra"

	"github.com/rehook/rehook/internal/host"
)

func versionCommand() *cobra.Command {
	return &cobra.Command{
		Use: "version", Short: "Print the version", Example: "  rehook version", Args: cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			_, err := fmt.Fprintln(cmd.OutOrStdout(), cmd.Root().Name(), host.Version())
			return err
		},
	}
}

func version() string { return host.Version() }
