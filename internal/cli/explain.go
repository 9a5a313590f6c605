package cli

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"os"
	"strconv"

	"github.com/spf13/cobra"
	"golang.org/x/term"

	"github.com/rehook/rehook/internal/explain"
	"github.com/rehook/rehook/internal/output"
	"github.com/rehook/rehook/internal/pipeline"
	"github.com/rehook/rehook/internal/volatile"
)

const defaultWidth = 100

func explainCommand(charts volatile.Charts) *cobra.Command {
	cmd := &cobra.Command{
		Use:   "explain [flags] [FILE|DIR|-]...",
		Short: "Show install, upgrade and deletion under Helm, the engine alone, and with rehook",
		Long: "Shows install, upgrade and deletion of a release as timelines, side by side:\n" +
			"Helm, the engine alone, and the engine with rehook. Each difference from Helm is marked.\n" +
			"Each argument is one release, as for check.",
		Example: "  helm template shop ./chart -n shop --include-crds | rehook explain -n shop\n" +
			"  rehook explain --diff --format markdown shop.yaml > comment.md",
	}
	format := addChoice(cmd, "format", "text for a terminal, markdown for a pull request", "text", "markdown")
	diff := cmd.Flags().Bool("diff", false, "also show how each object changes, with the rules that change it")
	color := addChoice(cmd, "color", "auto means on a terminal, unless NO_COLOR is set", "auto", "always", "never")
	inspection := addInspection(cmd, charts)
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		c, sources, err := inspection.sources(cmd, args)
		if err != nil {
			return err
		}
		out := cmd.OutOrStdout()
		var failures []error
		isChecked := true
		for _, source := range sources {
			explanation, err := explainSource(source, c.Options, *diff)
			switch {
			case err != nil:
				err = source.named(err)
			case format.value == "markdown":
				if len(sources) > 1 {
					fmt.Fprintf(out, "\n## %s\n\n", output.Markdown(source.Name))
				}
				err = explanation.Markdown(out)
			default:
				if len(sources) > 1 {
					fmt.Fprintf(out, "\n== %s\n\n", output.Printable(source.Name))
				}
				err = explanation.Text(out, terminalOf(out, color.value))
			}
			failures, isChecked = append(failures, err), isChecked && err == nil && explanation.IsChecked()
		}
		if err := errors.Join(failures...); err != nil || isChecked {
			return err
		}
		return pipeline.ErrFindings
	}
	return cmd
}

func explainSource(source argument, options pipeline.Options, diff bool) (*explain.Explanation, error) {
	if source.err != nil {
		return nil, source.err
	}
	return explain.New(source.Source, options, diff)
}

func terminalOf(out io.Writer, color string) explain.Terminal {
	var own int
	file, onTerminal := out.(*os.File)
	if onTerminal = onTerminal && term.IsTerminal(int(file.Fd())); onTerminal {
		// A terminal that does not tell its size gets the default.
		own, _, _ = term.GetSize(int(file.Fd()))
	}
	asked, _ := strconv.Atoi(os.Getenv("COLUMNS"))
	return explain.Terminal{
		Width: cmp.Or(max(asked, 0), max(own, 0), defaultWidth),
		Color: color == "always" ||
			color == "auto" && onTerminal && os.Getenv("NO_COLOR") == "" && os.Getenv("TERM") != "dumb",
	}
}
