package cli

import (
	"github.com/spf13/cobra"

	"github.com/rehook/rehook/internal/host"
)

func postRenderCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "post-render [flags]",
		Short: "Filter stdin as Helm's post-renderer",
		Long: "Filters stdin as Helm's post-renderer. The default engine is helm, which is safe under helm install.\n" +
			"Helm hides stderr, so warnings are also written as annotations. Helm 3 never sends hooks.",
		Example: "  helm install shop ./chart --post-renderer rehook-post-renderer                        # Helm 4\n" +
			"  helm install shop ./chart --post-renderer rehook --post-renderer-args post-render     # Helm 3",
		Args: cobra.NoArgs,
	}
	flags := addOptionFlags(cmd, host.Offered())
	cmd.Flags().Lookup("engine").Usage = "what will apply the output: helm (default), argocd, flux or plain"
	cmd.RunE = func(cmd *cobra.Command, _ []string) error {
		c, err := flags.hostConfig()
		if err != nil {
			return err
		}
		inputs, err := readInputs(cmd, nil)
		if err != nil {
			return err
		}
		return host.PostRender(c.Options, cmd.OutOrStdout(), cmd.ErrOrStderr(), inputs...)
	}
	return cmd
}
