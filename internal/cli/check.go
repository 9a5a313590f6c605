package cli

import (
	"errors"

	"github.com/spf13/cobra"

	"github.com/rehook/rehook/internal/check"
	"github.com/rehook/rehook/internal/finding"
	"github.com/rehook/rehook/internal/pipeline"
	"github.com/rehook/rehook/internal/volatile"
	"github.com/rehook/rehook/internal/yaml"
)

func checkCommand(charts volatile.Charts) *cobra.Command {
	cmd := &cobra.Command{
		Use:   "check [flags] [FILE|DIR|-]...",
		Short: "Say what goes wrong without rehook, what remains with it, and what to do",
		Long: "Says what will go wrong if these manifests reach the engine as they are, what remains behind rehook,\n" +
			"and which flags or Application settings remove the rest.\n" +
			"Each argument is one release. So is each file of a folder that holds several whole renders.\n\n" +
			"Exit codes: 0 passed; 1 findings from --fail-on up, or something was not checked; 2 bad input or usage.",
		Example: "  helm template shop ./chart -n shop --include-crds | rehook check -n shop --argocd-version 2.13\n" +
			"  rehook check --format sarif --fail-on never rendered/*.yaml > rehook.sarif",
	}
	format := addChoice(cmd, "format", "the report's format", "text", "json", "sarif", "markdown")
	failOn := addChoice(cmd, "fail-on", "exit with 1 from this severity up", "error", "warning", "note", "never")
	quiet := cmd.Flags().BoolP("quiet", "q", false,
		"in text, print only the findings that fail the check, and the summary")
	origin := cmd.Flags().String("source", "",
		"for piped input, the chart's folder or another `PATH` in the repository that SARIF points at")
	inspection := addInspection(cmd, charts)
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		c, sources, err := inspection.sources(cmd, args)
		if err != nil {
			return err
		}
		var inputs []yaml.Input
		for _, source := range sources {
			inputs = append(inputs, source.Manifests()...)
		}
		c.Options = pipeline.WithStorageClasses(c.Options, check.StorageClasses(inputs))
		report := check.NewReport(c.Options)
		var unread []error
		for _, source := range sources {
			if source.Reference == "" && *origin != "" {
				source.Reference, source.File = *origin, *origin
			}
			var release check.Release
			if err = source.err; err == nil {
				release, err = check.Judge(source.Source, c.Options)
			}
			if err != nil {
				release, unread = check.NotChecked(source.Source, err.Error()), append(unread, source.named(err))
			}
			report.Releases = append(report.Releases, release)
		}
		if len(unread) == len(sources) {
			return errors.Join(unread...)
		}
		threshold, shown := finding.Severity(failOn.value), finding.Note
		if failOn.value == "never" {
			threshold = finding.Error
		} else if c.Strict && !cmd.Flags().Changed("fail-on") {
			threshold = finding.Warning
		}
		if *quiet {
			shown = threshold
		}
		switch format.value {
		case "json":
			err = report.JSON(cmd.OutOrStdout())
		case "sarif":
			err = report.SARIF(cmd.OutOrStdout(), version())
		case "markdown":
			err = report.Markdown(cmd.OutOrStdout())
		default:
			err = report.Text(cmd.OutOrStdout(), shown)
		}
		if err = errors.Join(append(unread, err)...); err == nil && failOn.value != "never" && report.Fails(threshold) {
			return pipeline.ErrFindings
		}
		return err
	}
	return cmd
}
