package cli

import (
	"bytes"
	"errors"
	"fmt"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/rehook/rehook/internal/finding"
	"github.com/rehook/rehook/internal/pipeline"
	"github.com/rehook/rehook/internal/volatile"
	"github.com/rehook/rehook/internal/yaml"
)

func templateCommand(charts volatile.Charts) *cobra.Command {
	cmd := &cobra.Command{
		Use:   "template [NAME] CHART [flags]",
		Short: "Render a chart as helm template does, and transform it",
		Long: "Renders a chart as helm template does, hooks and all, and transforms the result.\n" +
			"CHART is a folder, a package, REPO/NAME, a URL or an oci:// reference. Missing dependencies are built.",
		Example: "  helm rehook template shop ./chart -n shop -f prod.yaml --include-crds > manifests.yaml\n" +
			"  helm rehook template shop shop --repo https://charts.example.org --version 1.2.0 --argocd-version 2.13",
		Args: cobra.RangeArgs(1, 2),
	}
	// NAME says it, and Helm's flag of that name is a switch.
	options := slices.DeleteFunc(slices.Clone(pipeline.ConfigOptions), func(option pipeline.Option) bool {
		return option.Key == "releaseName"
	})
	flags := addOptionFlags(cmd, options, pipeline.OutputOptions, pipeline.FolderOptions)
	cmd.Flags().Lookup("namespace").Usage = "the release's namespace (default: as Helm)"
	renderer := charts.AddFlags(cmd.Flags())
	showOnly := cmd.Flags().StringArrayP("show-only", "s", nil,
		"print only what comes from this `TEMPLATE`; the rules still see all (repeatable)")
	previous := cmd.Flags().String("previous", "",
		"keep generated values from the last output in this `FILE` or folder (default: the one that is replaced)")
	addInstallFlags(cmd.Flags())

	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		c, err := flags.hostConfig()
		if err != nil {
			return err
		}
		if err := obeyInstallFlags(cmd.Flags(), &c); err != nil {
			return err
		}
		request := volatile.Request{
			Name: "release-name", Chart: args[len(args)-1], Namespace: c.Namespace, IsUpgrade: c.Lifecycle == "upgrade",
		}
		switch name := cmd.Flags().Lookup("name-template").Value.String(); {
		case len(args) == 2 && name != "":
			return errors.New("give the release's name once: as NAME, or as --name-template")
		case len(args) == 2:
			request.Name = args[0]
		case name != "":
			request.Name = name
		}
		if c.ReleaseName == "" {
			c.ReleaseName = request.Name
		}
		inputs := make([]yaml.Input, 1)
		if c.Previous = *previous; c.Previous == "" && cmd.Flags().Changed("previous") {
			return errors.New("--previous needs the file or folder of the last output")
		}
		if c.Patches {
			if c.Previous != "" {
				return errors.New("--previous does not go with --patches: a HelmRelease runs Helm, which keeps what " +
					"the chart looks up")
			}
			// Its annotation serves only --previous, and would be a patch for each such object.
			c.Disable = append(slices.Clip(c.Disable), finding.RuleKeepValues)
		}
		if inputs[0], c.Options, err = renderChart(cmd.Context(), renderer, request, c); err != nil {
			return err
		}
		if len(*showOnly) > 0 {
			return writeOnly(cmd, c, inputs, *showOnly)
		}
		return transformAndWrite(cmd, c, inputs)
	}
	return cmd
}

// addInstallFlags accepts the flags that helm template shares with helm install, so that a command line can be reused.
func addInstallFlags(flags *pflag.FlagSet) {
	hidden := pflag.NewFlagSet("", pflag.ContinueOnError)
	for _, name := range []string{
		"atomic", "rollback-on-failure", "validate", "create-namespace", "debug", "disable-openapi-validation",
		"force", "force-conflicts", "force-replace", "hide-notes", "render-subchart-notes", "replace", "server-side",
		"skip-crds", "take-ownership", "wait-for-jobs", "release-name",
	} {
		hidden.Bool(name, false, "")
	}
	for _, name := range []string{
		"dry-run", "post-renderer", "post-renderer-args", "description", "timeout", "name-template", "color", "colour",
		"content-cache",
	} {
		hidden.String(name, "", "")
	}
	hidden.StringP("labels", "l", "", "")
	hidden.BoolP("generate-name", "g", false, "")
	hidden.Lookup("dry-run").NoOptDefVal = "client"
	hidden.VisitAll(func(flag *pflag.Flag) { flag.Hidden = true })
	flags.AddFlagSet(hidden)
	wait := flags.Lookup("wait")
	wait.Value = waitStrategy{wait.Value}
}

// waitStrategy is --wait, which in Helm 4 also takes the name of a strategy.
type waitStrategy struct{ pflag.Value }

func (w waitStrategy) Set(value string) error {
	switch value {
	case "watcher", "legacy":
		value = "true"
	case "hookOnly":
		value = "false"
	}
	return w.Value.Set(value)
}

func obeyInstallFlags(flags *pflag.FlagSet, c *pipeline.Config) error {
	value := func(name string) string { return flags.Lookup(name).Value.String() }
	switch {
	case value("validate") == "true" || !slices.Contains([]string{"", "client", "true"}, value("dry-run")):
		return errors.New(
			"rehook never contacts a cluster; for --validate or --dry-run=server, pipe helm template into rehook")
	case value("post-renderer") != "":
		return errors.New("for another post-renderer, pipe helm template into rehook")
	case value("is-upgrade") == "true" && c.Lifecycle == "install":
		return errors.New("--is-upgrade contradicts --lifecycle install")
	case strings.Contains(value("name-template"), "{{"):
		return errors.New(
			"--name-template takes only a plain name here, since the release's name must not change between renders")
	}
	if value("release-name") == "true" && c.OutputDir != "" {
		return errors.New("--release-name: name the release's own folder in --output-dir")
	}
	if (value("atomic") == "true" || value("rollback-on-failure") == "true") && c.Wait == nil {
		return c.Set("wait", "true")
	}
	return nil
}

// writeOnly prints the transformed objects that come from the templates, copies included.
func writeOnly(cmd *cobra.Command, c pipeline.Config, inputs []yaml.Input, templates []string) error {
	if c.Output != "" || c.OutputDir != "" || c.Patches {
		return errors.New("--show-only prints a part of the release, so it writes only to stdout, and only manifests")
	}
	result, err := transformAndReport(cmd, c, inputs)
	if err != nil {
		return err
	}
	var shown []*yaml.Manifest
	for _, pattern := range templates {
		matching := slices.DeleteFunc(result.Manifests(), func(m *yaml.Manifest) bool {
			_, template, _ := strings.Cut(m.Place.Template, "/")
			matches, _ := path.Match(filepath.ToSlash(pattern), template)
			return !matches
		})
		if len(matching) == 0 {
			return fmt.Errorf("--show-only: no object in the output comes from %s", pattern)
		}
		shown = append(shown, matching...)
	}
	pieces, err := yaml.PiecesOf(shown)
	if err == nil {
		_, err = cmd.OutOrStdout().Write(bytes.Join(pieces, nil))
	}
	return err
}
