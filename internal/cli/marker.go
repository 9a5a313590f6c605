package cli

import (
	"slices"

	"github.com/spf13/cobra"

	"github.com/rehook/rehook/internal/engine/argocd"
	"github.com/rehook/rehook/internal/pipeline"
	"github.com/rehook/rehook/internal/yaml"
)

func markerCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "marker [flags] [FILE|DIR|-]...",
		Short: "Print the ConfigMap that tells --exact that a release is already installed",
		Long: "Prints the ConfigMap that tells --exact that a release is already installed. Apply it once, by hand,\n" +
			"before the first sync with --exact. Do not commit it: a rebuilt cluster must count as an install.\n\n" +
			"It needs the release's name: from --release-name, or else from the chart's manifests.",
		Example: "  rehook marker -n shop --release-name shop | kubectl apply -f -\n" +
			"  helm template shop ./chart -n shop | rehook marker -n shop | kubectl apply -f -",
	}
	flags := addOptionFlags(cmd, slices.DeleteFunc(slices.Clone(pipeline.ConfigOptions), func(option pipeline.Option) bool {
		return !slices.Contains([]string{"namespace", "releaseName", "helperLabels", "helperAnnotations"}, option.Key)
	}))
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		c, err := flags.config()
		if err != nil {
			return err
		}
		var files []yaml.Input
		if c.ReleaseName == "" {
			if files, err = readInputs(cmd, args, flags.file); err != nil {
				return err
			}
		}
		custom, err := pipeline.Helpers(c.Options)
		if err != nil {
			return err
		}
		text, err := argocd.MarkerToApply(c.ReleaseName, c.Namespace, custom, files)
		if err != nil {
			return err
		}
		_, err = cmd.OutOrStdout().Write(text)
		return err
	}
	return cmd
}
