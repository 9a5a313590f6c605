package cli

import (
	"fmt"

	"github.com/spf13/cobra"

	"github.com/rehook/rehook/internal/host"
	"github.com/rehook/rehook/internal/pipeline"
)

func filterCommand(name string) *cobra.Command {
	cmd := &cobra.Command{
		Use:   name + " [flags] [FILE|DIR|-]...",
		Short: "Make a GitOps engine do what Helm would have done with a chart's hooks",
		Long: "Rewrites rendered manifests so that a GitOps engine does what Helm would have done with their hooks.\n" +
			"Manifests go to stdout, findings to stderr. It never contacts a cluster.\n" +
			"Given a ResourceList on stdin, it answers as a KRM function.\n\n" +
			"Exit codes: 0 done; 1 findings failed the run; 2 bad input or usage.",
		Example: "  helm template shop ./chart -n shop --include-crds | rehook -n shop > manifests.yaml\n" +
			"  rehook --argocd-version 2.13 --config rehook.yaml rendered/\n" +
			"  rehook --event pre-delete shop.yaml | kubectl apply -n shop -f -",
		Args: cobra.ArbitraryArgs,
	}
	flags := addOptionFlags(cmd, pipeline.ConfigOptions, pipeline.OutputOptions, pipeline.FolderOptions)
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		c, err := flags.config()
		if err != nil {
			return err
		}
		inputs, err := readInputs(cmd, args, flags.file, c.Output, c.OutputDir)
		if err != nil {
			return err
		}
		if len(inputs) == 1 && inputs[0].Name == stdinName {
			if list, err := host.RecogniseResourceList(inputs[0]); err != nil {
				return err
			} else if list != nil {
				return runFunction(cmd, flags, list)
			}
		}
		return transformAndWrite(cmd, c, inputs)
	}
	return cmd
}

// runFunction answers as a KRM function. Flags win over the functionConfig, as over a file.
func runFunction(cmd *cobra.Command, flags *optionFlags, list *host.ResourceList) error {
	for _, name := range []string{"config", "output", "output-dir", "patches"} {
		if cmd.Flags().Changed(name) {
			return fmt.Errorf(
				"--%s does not go with a ResourceList: a function reads its functionConfig and answers on stdout", name)
		}
	}
	options, err := list.Options()
	if err != nil {
		return err
	}
	c, err := flags.over(pipeline.Config{Options: options})
	if err != nil {
		return err
	}
	return list.Run(c.Options, cmd.OutOrStdout(), cmd.ErrOrStderr())
}
