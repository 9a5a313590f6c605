package cli

import (
	"fmt"

	"github.com/spf13/cobra"

	"github.com/rehook/rehook/internal/host"
)

func standInCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "stand-in DIR",
		Short: "Copy this program into a folder as helm, for Argo CD's repo server",
		Long: "Copies this program to DIR/helm. With DIR first on the repo server's PATH, it hands every call " +
			"to the\n" +
			"real Helm, and filters the charts of applications that have the file parameter rehook.enabled.",
		Example: "  rehook stand-in /stand-in",
		Args:    cobra.ExactArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			installed, err := host.InstallStandIn(args[0])
			if err == nil {
				_, err = fmt.Fprintf(cmd.OutOrStdout(), "%s is rehook %s\n"+
					"Argo CD keeps what an earlier version rendered for 24 hours, or until a hard refresh.\n",
					installed, host.Version())
			}
			return err
		},
	}
}
