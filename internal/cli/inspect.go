package cli

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/rehook/rehook/internal/check"
	"github.com/rehook/rehook/internal/pipeline"
	"github.com/rehook/rehook/internal/volatile"
)

// inspectCommands are the commands that read manifests and print a report.
func inspectCommands(charts volatile.Charts) []*cobra.Command {
	return []*cobra.Command{checkCommand(charts), explainCommand(charts)}
}

// inspection is what check and explain share: rehook's options, and a chart in place of manifests.
type inspection struct {
	*optionFlags
	renderer volatile.Renderer
}

func addInspection(cmd *cobra.Command, charts volatile.Charts) inspection {
	i := inspection{optionFlags: addOptionFlags(cmd,
		slices.DeleteFunc(slices.Clone(pipeline.ConfigOptions), func(option pipeline.Option) bool {
			// NAME says the second, and Helm's flag of that name is a switch.
			return option.Key == "event" || option.Key == "releaseName" && charts != nil
		}))}
	if charts != nil {
		i.renderer = charts.AddFlags(cmd.Flags())
		cmd.Use += "\n  " + cmd.Name() + " [NAME] CHART [flags]"
	}
	return i
}

// read returns the config, and the chart if the arguments name one.
func (i inspection) read(cmd *cobra.Command, args []string) (pipeline.Config, *check.Source, error) {
	c, err := i.config()
	if c.Event = ""; err != nil {
		return c, nil, err
	}
	if i.renderer == nil || !namesChart(args) {
		if at := slices.IndexFunc(args, isChart); at >= 0 {
			return c, nil, fmt.Errorf("%s is a chart: pipe helm template into rehook %s, or use helm rehook %[2]s "+
				"NAME CHART", args[at], cmd.Name())
		}
		return c, nil, nil
	}
	request := volatile.Request{
		Name: "release-name", Chart: args[len(args)-1], Namespace: c.Namespace, IsUpgrade: c.Lifecycle == "upgrade",
	}
	if len(args) == 2 {
		request.Name = args[0]
	}
	if c.ReleaseName == "" {
		c.ReleaseName = request.Name
	}
	// Helm and the engines install a chart's crds folder, unless they are told not to.
	if crds := cmd.Flags().Lookup("include-crds"); !crds.Changed {
		if err := crds.Value.Set("true"); err != nil {
			return c, nil, err
		}
	}
	probed, err := volatile.Probe(cmd.Context(), i.renderer, request)
	// Argo CD renders the chart itself, with the cluster's APIs.
	if err == nil && !pipeline.Target(c.Options).Simulator.HasHooks() {
		probed.Changes.MissingAPIs = probed.MissingAPIs()
	}
	c.Options = pipeline.WithChanges(c.Options, probed.Changes)
	return c, &check.Source{Name: request.Name, Reference: request.Chart, Chart: &probed}, err
}

// namesChart tells [NAME] CHART from files of manifests.
func namesChart(args []string) bool {
	if len(args) == 0 || len(args) > 2 {
		return false
	}
	return isChart(args[len(args)-1]) && (len(args) == 1 || !strings.ContainsAny(args[0], `/\`)) ||
		!slices.ContainsFunc(args, func(arg string) bool {
			_, err := os.Stat(arg)
			return arg == "-" || err == nil || slices.Contains([]string{".yaml", ".yml", ".json"}, filepath.Ext(arg))
		})
}

func isChart(path string) bool {
	_, err := os.Stat(filepath.Join(path, "Chart.yaml"))
	return err == nil || strings.HasSuffix(path, ".tgz")
}

// choice is a flag that takes one of a few words. The first is its default.
type choice struct {
	value string
	words []string
}

func addChoice(cmd *cobra.Command, name, usage string, words ...string) *choice {
	c := &choice{words[0], words}
	cmd.Flags().Var(c, name, usage)
	// It fails only for a flag that does not exist.
	_ = cmd.RegisterFlagCompletionFunc(name, cobra.FixedCompletions(words, cobra.ShellCompDirectiveNoFileComp))
	return c
}

func (c *choice) Set(value string) error {
	if !slices.Contains(c.words, value) {
		return errors.New("it must be one of " + strings.Join(c.words, ", "))
	}
	c.value = value
	return nil
}

func (c *choice) String() string { return c.value }

func (c *choice) Type() string { return strings.Join(c.words, "|") }
