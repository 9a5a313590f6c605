package cli

import (
	"github.com/spf13/cobra"

	"github.com/rehook/rehook/internal/config"
)

func filterCommand(name string) *cobra.Command {
	cmd := &cobra.Command{
		Use:   name + " [flags] [FILE|DIR|-]...",
		Short: "Make a GitOps engine do what Helm would have done with a chart's hooks",
		Long: "Rewrites rendered manifests so that a GitOps engine does what Helm would have done with their hooks.\n" +
			"Manifests go to stdout, findings to stderr. It never contacts a cluster.\n\n" +
			"Exit codes: 0 done; 1 findings failed the run; 2 bad input or usage.",
		Example: "  helm template shop ./chart -n shop --include-crds | rehook -n shop > manifests.yaml\n" +
			"  rehook --argocd-version 2.13 --config rehook.yaml rendered/\n" +
			"  rehook --event pre-delete shop.yaml | kubectl apply -n shop -f -",
		Args: cobra.ArbitraryArgs,
	}
	flags := addOptionFlags(cmd, config.Options, config.OutputOptions, config.FolderOptions)
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		c, err := flags.config()
		if err != nil {
			return err
		}
		inputs, err := readInputs(cmd, args, flags.file, c.Output)
		if err != nil {
			return err
		}
		return transformAndWrite(cmd, c, inputs)
	}
	return cmd
}
