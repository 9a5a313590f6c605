package main

import (
	"context"
	"errors"
	"fmt"
	"io"
	"log"
	"os"
	"os/signal"
	"path/filepath"
	"runtime"
	"runtime/debug"
	"slices"
	"strings"
	"syscall"
	"time"

	"github.com/spf13/cobra"
	"golang.org/x/term"

	"github.com/rehook/rehook/internal/cli"
	"github.com/rehook/rehook/internal/pipeline"
	"github.com/rehook/rehook/internal/scan"
	"github.com/rehook/rehook/internal/scan/application"
)

type command struct {
	*cobra.Command
	options          scan.Options
	format, failOn   fmt.Stringer
	maps, plugins    []string
	show, backOut    string
	outputDir        string
	fix, diff, quiet bool
	progress         progressLine
}

// scanCommand returns helm-rehook scan.
func scanCommand() *cobra.Command {
	c := &command{Command: cli.ScanCommand()}
	flags, options := c.Flags(), &c.options
	settings := &options.Flags
	flags.SortFlags = false
	flags.BoolVar(&c.fix, "fix", false, "add what each Application needs to its file, and print what is left to do")
	flags.BoolVar(&c.diff, "diff", false,
		"print the edits of --fix as a patch, and write nothing; the report goes to stderr")
	c.format = cli.AddChoice(c.Command, "format", "the report's format", "text", "json", "sarif", "markdown")
	flags.BoolVarP(&c.quiet, "quiet", "q", false, "in text, leave the details out")
	flags.StringVar(&c.show, "show", "",
		"in place of a report, print what Argo CD would apply for the application `NAME`, Secrets included")
	flags.StringVar(&c.outputDir, "output-dir", "",
		"in place of a report, write each Application as rehook transforms it into a folder in `DIR`")
	flags.StringVar(&c.backOut, "back-out", "",
		"in place of a report, print the patch that takes rehook out of the Application `NAME` and loses no data")
	settings.Since = flags.String("since", "",
		"judge only what has changed since the git `REF`, and fail only on what is new")
	c.failOn = cli.AddChoice(c.Command, "fail-on", "exit with 1 on such findings", scan.Thresholds...)
	flags.StringArrayVar(&settings.Accept, "accept", nil,
		"let a rule's findings fail nothing, given as `RULE[:APPLICATIONS]` (repeatable)")
	flags.StringVar(&options.Config, "config", "",
		"read the scan section of this `FILE` (default: the repository's rehook.yaml)")
	flags.StringArrayVar(&settings.Exclude, "exclude", nil,
		"leave out the paths and the applications that match this `GLOB` (repeatable)")
	flags.StringArrayVarP(&settings.Values, "values", "f", nil,
		"render an app-of-apps chart with these files, given as `[CHART=]FILE[,FILE]` (repeatable)")
	flags.StringArrayVar(&settings.Cluster, "cluster", nil,
		"a `FILE` of live objects: argocd-cm, StorageClasses, cluster Secrets, Applications (repeatable)")
	flags.StringArrayVar(&c.plugins, "plugins", nil,
		"take a plugin for helm, kustomize or directory, given as `NAME=TOOL` (repeatable)")
	flags.StringVar(&settings.ArgoCDNamespace, "argocd-namespace", "",
		"the namespace `NS` in which Argo CD runs (default: that of its projects, or argocd)")
	flags.StringVar(&settings.ArgoCDVersion, "argocd-version", "",
		"`X.Y`, 2.10 or later (default: the one that the repository installs)")
	flags.StringVar(&settings.KubeVersion, "kube-version", "", "the Kubernetes `VERSION` that templates see")
	flags.StringSliceVarP(&settings.APIVersions, "api-versions", "a", nil, "more `APIS` that templates see")
	flags.StringArrayVar(&c.maps, "map", nil,
		"read a git or chart repository from a folder, given as `URL=DIR` (repeatable)")
	flags.BoolVar(&options.Fetch.PlainHTTP, "plain-http", false, "reach OCI registries without TLS")
	flags.StringVar(&options.Fetch.Cache, "cache", "",
		"keep fetched sources in this `DIR` (default: rehook in the user's cache folder)")
	flags.DurationVar(&options.Fetch.Timeout, "timeout", 2*time.Minute,
		"the time limit for fetching a source, and for checking it")
	flags.IntVarP(&options.Jobs, "jobs", "j", 0,
		"how many applications to check at once (default: twice the processors)")
	flags.DurationVar(&options.StuckAfter, "stuck-after", 10*time.Minute,
		"a live Application's sync or deletion is stuck after this long")
	c.DisableFlagParsing, c.Args = false, cobra.MaximumNArgs(1)
	c.RunE = func(_ *cobra.Command, args []string) error { return c.run(append(args, ".")[0]) }
	return c.Command
}

func (c *command) run(path string) error {
	if err := c.completeOptions(); err != nil {
		return err
	}
	// Helm's warnings do not name their chart, and may quote its values.
	log.SetOutput(io.Discard)
	if os.Getenv("GOGC") == "" {
		debug.SetGCPercent(300) // nearly all that a scan allocates is garbage once an application is judged
	}
	// An interrupted scan still removes its temporary files, which hold values.
	ctx, stop := signal.NotifyContext(c.Context(), os.Interrupt, syscall.SIGTERM)
	defer stop()
	scanner, err := scan.Open(ctx, path, c.InOrStdin(), c.options)
	if err != nil {
		return err
	}
	if c.outputDir != "" {
		return c.write(ctx, scanner)
	}
	if c.show != "" {
		manifests, err := scanner.Show(ctx, c.show)
		c.progress.write("")
		if err == nil {
			_, err = c.OutOrStdout().Write(manifests)
		}
		return err
	}
	if c.backOut != "" {
		backOut, err := scanner.BackOut(ctx, c.backOut)
		if c.progress.write(""); err != nil {
			return err
		}
		return errors.Join(backOut.Explain(c.ErrOrStderr()), backOut.Diff(c.OutOrStdout()))
	}
	judge := scanner.Gate
	if c.fix || c.diff {
		judge = scanner.Scan
	}
	report, err := judge(ctx)
	var fix *scan.Fix
	if err == nil && (c.fix || c.diff) {
		fix, err = scanner.Fix(ctx, report)
	}
	c.progress.write("")
	switch out := c.OutOrStdout(); {
	case err != nil:
	case c.diff:
		if err = fix.Diff(out); err == nil {
			err = c.print(c.ErrOrStderr(), report)
		}
	case c.fix:
		report = fix.After
		err = fix.Write(func() error { return c.print(out, report) })
	default:
		err = c.print(out, report)
	}
	if err == nil && report.Fails() {
		return pipeline.ErrFindings
	}
	return err
}

func (c *command) write(ctx context.Context, scanner *scan.Scanner) error {
	written, err := scanner.Write(ctx, c.outputDir, c.quiet, cli.WriteRelease)
	if c.progress.write(""); err == nil {
		err = written.Print(c.OutOrStdout(), c.ErrOrStderr())
	}
	if err == nil && written.Fails() {
		return pipeline.ErrFindings
	}
	return err
}

func (c *command) completeOptions() error {
	options := &c.options
	var jobs []string
	for name, isAsked := range map[string]bool{
		"--fix": c.fix && !c.diff, "--diff": c.diff, "--show": c.show != "", "--back-out": c.backOut != "",
		"--since": *options.Flags.Since != "", "--output-dir": c.outputDir != "",
	} {
		if isAsked {
			jobs = append(jobs, name)
		}
	}
	slices.Sort(jobs)
	switch {
	case len(jobs) > 1:
		return fmt.Errorf("%s does not go with %s", jobs[0], jobs[1])
	case c.outputDir == "" && c.Flags().Changed("output-dir"):
		return errors.New("--output-dir needs a folder")
	case options.Jobs < 0 || options.Fetch.Timeout <= 0:
		return errors.New("--jobs and --timeout must be more than 0")
	case options.Jobs == 0:
		options.Jobs = 2 * runtime.GOMAXPROCS(0) // some wait for the network
	}
	// What no flag says is left to the config file.
	if !c.Flags().Changed("since") {
		options.Flags.Since = nil
	}
	if c.Flags().Changed("fail-on") {
		options.Flags.FailOn = c.failOn.String()
	}
	var mapErr, pluginErr error
	options.Flags.Map, mapErr = pairs(c.maps, "--map takes URL=DIR")
	options.Flags.Plugins, pluginErr = pairs(c.plugins, "--plugins takes NAME=TOOL")
	if err := errors.Join(mapErr, pluginErr); err != nil {
		return err
	}
	options.WorkCommand = workName
	if options.Fetch.Cache == "" {
		home, err := os.UserCacheDir()
		if err != nil {
			return fmt.Errorf("%w; give --cache", err)
		}
		options.Fetch.Cache = filepath.Join(home, "rehook")
	}
	if file, ok := c.ErrOrStderr().(*os.File); ok && term.IsTerminal(int(file.Fd())) {
		c.progress = progressLine{file}
		options.Progress = c.progress.show
	}
	return nil
}

func pairs(texts []string, usage string) (map[string]string, error) {
	all := map[string]string{}
	for _, text := range texts {
		key, value, _ := strings.Cut(text, "=")
		if all[key] = value; key == "" || value == "" {
			return nil, errors.New(usage)
		}
	}
	return all, nil
}

// progressLine is one line of a terminal, kept up to date.
type progressLine struct{ terminal io.Writer }

func (p progressLine) show(done, found int) {
	text := "looking for applications"
	if found > 0 {
		text = fmt.Sprintf("checked %d of %d", done, found)
	}
	p.write(text)
}

func (p progressLine) write(text string) {
	if p.terminal != nil {
		_, _ = io.WriteString(p.terminal, "\r\x1b[K"+text)
	}
}

const workName = "render-worker"

// workCommand is what scan runs in other processes, so that a chart can be stopped.
func workCommand() *cobra.Command {
	return &cobra.Command{Use: workName, Hidden: true, RunE: func(c *cobra.Command, _ []string) error {
		return application.Work(c.InOrStdin(), c.OutOrStdout())
	}}
}

func (c *command) print(out io.Writer, report *scan.Report) error {
	switch c.format.String() {
	case "json":
		return report.JSON(out)
	case "sarif":
		return report.SARIF(out, c.Root().Version)
	case "markdown":
		return report.Markdown(out)
	}
	return report.Text(out, c.quiet)
}
