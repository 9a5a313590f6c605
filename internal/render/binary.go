package render

import (
	"context"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/rehook/rehook/internal/volatile"
)

// Binary runs one command line of helm template. Of a request it obeys IsUpgrade, Pinned, and Cluster if pinned.
type Binary struct {
	helm string
	args []string
	// chartAt is the chart's place in args, or 0 if the chart is not on disk.
	chartAt int
	chart   func() (*chart, error)
}

// NewBinary returns a renderer for helm's arguments, the first of which is "template".
func NewBinary(helm string, args []string) *Binary {
	r := &Binary{helm: helm, args: args}
	for i := 1; i < len(args); i++ {
		if isChart(args[i]) &&
			!slices.Contains([]string{"-n", "--namespace", "--name-template", "--output-dir"}, args[i-1]) {
			r.chartAt = i
		}
	}
	r.chart = sync.OnceValues(func() (*chart, error) {
		if r.chartAt == 0 {
			return nil, os.ErrNotExist
		}
		return readChart(args[r.chartAt], args)
	})
	return r
}

func isChart(path string) bool {
	if !strings.HasSuffix(path, ".tgz") {
		path = filepath.Join(path, "Chart.yaml")
	}
	_, err := os.Stat(path)
	return err == nil
}

// Render implements [source.Renderer]. If Helm fails, the error is an [*exec.ExitError].
// Helm's own messages go to stderr, but for a pinned render or a later revision, whose failure is not the user's.
func (r *Binary) Render(ctx context.Context, request volatile.Request) (volatile.Rendered, error) {
	args := slices.Clone(r.args)
	if request.IsUpgrade {
		args = append(args, "--is-upgrade")
	}
	if request.Pinned {
		return r.renderPinned(ctx, args, request.Cluster)
	}
	if request.Revision > 1 {
		manifests, err := r.run(ctx, args, io.Discard)
		return volatile.Rendered{Manifests: manifests}, err
	}
	// The chart is read while Helm runs.
	go func() {
		if chart, err := r.chart(); err == nil && chart.mayVary {
			chart.pinned()
		}
	}()
	manifests, err := r.run(ctx, args, os.Stderr)
	if err != nil {
		return volatile.Rendered{}, err
	}
	rendered := volatile.Rendered{Manifests: manifests, Varies: true}
	if chart, err := r.chart(); err == nil {
		printed := printedTemplates(manifests)
		paths := chart.bySourceNames(printed)
		rendered.SetParsed(chart.parsed, paths)
		rendered.Templates = map[string][]byte{}
		for name, path := range paths {
			rendered.Templates[name] = chart.templates[path]
		}
		rendered.Varies, rendered.LooksUp = chart.mayCall(printed)
	}
	return rendered, nil
}

func (r *Binary) renderPinned(
	ctx context.Context, args []string, cluster []volatile.Object,
) (volatile.Rendered, error) {
	chart, err := r.chart()
	if err != nil {
		return volatile.Rendered{}, err
	}
	scratch, err := os.MkdirTemp("", "rehook-chart-")
	if err != nil {
		return volatile.Rendered{}, err
	}
	defer func() { _ = os.RemoveAll(scratch) }()
	args[r.chartAt] = filepath.Join(scratch, "chart.tgz")
	if err := chart.packPinned(args[r.chartAt], cluster); err != nil {
		return volatile.Rendered{}, err
	}
	if chart.clockInValues {
		// Only a later second shows a time stamp that cannot be pinned.
		time.Sleep(time.Until(time.Now().Truncate(time.Second).Add(time.Second)))
	}
	manifests, err := r.run(ctx, args, io.Discard)
	return volatile.Rendered{Manifests: manifests, PartlyPinned: chart.callsInValues}, err
}

func (r *Binary) run(ctx context.Context, args []string, stderr io.Writer) ([]byte, error) {
	cmd := exec.CommandContext(ctx, r.helm, args...)
	cmd.Stdin, cmd.Stderr, cmd.SysProcAttr = os.Stdin, stderr, endsWithParent()
	// Helm keeps most of what it allocates. With fewer collections it takes a fifth less time, for a sixth more
	// memory. A GOGC of the user's comes later in the list, and wins.
	cmd.Env = append([]string{"GOGC=400"}, os.Environ()...)
	return cmd.Output()
}
