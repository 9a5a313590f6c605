package suite

import (
	"context"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/rehook/rehook/e2e/driver"
	"github.com/rehook/rehook/e2e/rehook"
	"github.com/rehook/rehook/e2e/testbed"
	"github.com/rehook/rehook/e2e/trace"
)

// Suite is the settings of a run.
type Suite struct {
	// Oracle is the Helm that every column is compared with.
	Oracle driver.Helm
	// Columns gain those of their engines alone.
	Columns     []Column
	Rehook      rehook.Binary
	RehookFlags []string
	// Parallel is how many releases run at once.
	Parallel int
	// Reuse takes the trace of an earlier run where the engine and the manifests are the same.
	Reuse bool
	// LogDir, if set, keeps each column's manifests and logs.
	LogDir   string
	Progress io.Writer
}

// task is a cell that has to be run.
type task struct {
	plan  driver.Plan
	store stored
	cell  *Cell
}

// Run takes every release through Helm and every column. A release's failures are in its cells.
func (s Suite) Run(ctx context.Context, inputs []Input) (Results, error) {
	s.Columns = withBaselines(s.Columns)
	results := Results{Reference: s.Oracle.Name()}
	for _, column := range s.Columns {
		results.Columns = append(results.Columns, column.Title)
	}
	for _, input := range inputs {
		objects := input.Release.Objects
		served := len(input.Release.Served(objects))
		results.Rows = append(results.Rows, Row{
			Release: input.Release.Name, LeftOut: len(objects) - served, Empty: served == 0,
			Cells: make([]Cell, len(s.Columns)),
		})
	}

	columns := append([]Column{helmColumn(s.Oracle)}, s.Columns...)
	tasks := make([][]task, len(columns))
	r := runner{Suite: s, slots: make(chan struct{}, s.Parallel)}
	var err error
	if r.standIn, err = s.Rehook.StandIn(""); err != nil {
		return results, err
	}
	defer func() { _ = os.RemoveAll(r.standIn) }()
	for i, input := range inputs {
		row := &results.Rows[i]
		for c, column := range columns {
			cell := &row.Helm
			if c > 0 {
				cell = &row.Cells[c-1]
			}
			if row.Empty {
				continue
			}
			if t, needed := s.prepare(ctx, column, input, cell); needed {
				tasks[c] = append(tasks[c], t)
				r.total++
			}
		}
	}
	r.logf("%d releases in %d columns: %d to run", len(inputs), len(columns), r.total)
	for c, column := range columns {
		for _, batch := range batches(tasks[c]) {
			r.launch(ctx, column, batch)
		}
	}
	r.beds.Wait()

	for i, input := range inputs {
		if row := &results.Rows[i]; !row.Empty {
			s.judge(ctx, input, row)
		}
	}
	return results, context.Cause(ctx)
}

func (s Suite) judge(ctx context.Context, input Input, row *Row) {
	j := judge{release: input.Release, expectations: input.Expectations, helm: row.Helm.Trace,
		needyPods: input.Condition.Name == NeedyPods.Name}
	if input.Expectations.EarlierNeedsNoHooks && input.Release.Earlier != nil && len(j.helm.Steps) > 0 {
		j.helm.Steps[0].NoReference = true
	}
	for c, column := range s.Columns {
		cell := &row.Cells[c]
		j.column, j.scored = column, column.Rehook != nil
		j.column.SharesHarm = column.SharesHarm || input.Condition.sharesHarm
		// check reads one render, and cannot know of any other condition.
		if column.Check != nil && input.Condition.apply == nil && cell.Error == "" {
			render, err := input.Release.Render(1)
			if j.scored = true; err == nil {
				cell.Findings, err = s.Rehook.Check(ctx, row.Release, render, column.Check...)
			}
			if err != nil {
				cell.Error = err.Error()
			}
		}
		if cell.Error == "" {
			j.fill(cell)
		}
		if column.Alone == nil {
			j.alone = cell.Differences
		} else {
			cell.Alone = column.Alone.Title
		}
	}
}

// prepare fills in what is known without a cluster, and reports whether the cell still has to be run.
func (s Suite) prepare(ctx context.Context, column Column, input Input, cell *Cell) (task, bool) {
	plan, result, err := column.Plan(ctx, s.Rehook, input, s.RehookFlags...)
	cell.Findings, cell.Accepted = result.Findings, result.Accepted
	t := task{plan: plan, cell: cell}
	if err == nil {
		t.store, err = storedTrace(column.Engine, plan)
	}
	if err == nil && s.LogDir != "" {
		err = keepManifests(s.logDir(column), plan)
	}
	if err != nil {
		cell.Error = err.Error()
		return t, false
	}
	var found bool
	cell.Trace, found = t.store.load(s.Reuse)
	return t, !found
}

func (s Suite) logDir(column Column) string {
	if s.LogDir == "" {
		return ""
	}
	return filepath.Join(s.LogDir, strings.ReplaceAll(column.Title, " ", "-"))
}

func keepManifests(dir string, plan driver.Plan) error {
	if err := os.MkdirAll(dir, 0o755); err != nil {
		return err
	}
	return os.WriteFile(filepath.Join(dir, plan.Release.Name+".yaml"), []byte(plan.Install.String()), 0o644)
}

// batches groups tasks that can share a cluster. The largest releases come first, since they take longest.
func batches(tasks []task) [][]task {
	slices.SortStableFunc(tasks, func(a, b task) int { return len(b.plan.Install) - len(a.plan.Install) })
	var groups [][]task
	for _, t := range tasks {
		i := slices.IndexFunc(groups, func(group []task) bool {
			return !slices.ContainsFunc(group, func(other task) bool {
				return t.plan.Release.Clashes(other.plan.Release)
			})
		})
		if i < 0 {
			groups, i = append(groups, nil), len(groups)
		}
		groups[i] = append(groups[i], t)
	}
	return groups
}

type runner struct {
	Suite
	slots chan struct{}
	beds  sync.WaitGroup
	// standIn is the folder in which rehook is called helm.
	standIn string

	mu          sync.Mutex
	done, total int
}

// launch runs a batch on a test bed of its own, so that nothing is left over from another column.
// It returns once the last release has started: the next test bed comes up while these finish.
func (r *runner) launch(ctx context.Context, column Column, batch []task) {
	if ctx.Err() != nil {
		return
	}
	r.slots <- struct{}{}
	r.logf("starting a test bed for %s", column.Title)
	options := testbed.Options{LogDir: r.logDir(column)}
	for _, t := range batch {
		options.Kinds = append(options.Kinds, t.plan.Release.CustomKinds()...)
		if t.plan.Expectations.Adopted {
			options.RepoServer.Path = []string{r.standIn}
		}
	}
	bed, failed := column.Engine.Start(ctx, options)
	<-r.slots
	if failed != nil {
		for _, t := range batch {
			r.finish(column, t, 0, failed)
		}
		return
	}
	var releases sync.WaitGroup
	for _, t := range batch {
		r.slots <- struct{}{}
		if ctx.Err() != nil {
			<-r.slots
			break
		}
		releases.Go(func() {
			defer func() { <-r.slots }()
			began := time.Now()
			var err error
			if t.cell.Trace, err = driver.Run(ctx, bed, column.Engine, t.plan); err == nil {
				err = t.store.save(t.cell.Trace)
			}
			if ctx.Err() == nil {
				r.finish(column, t, time.Since(began), err)
			}
		})
	}
	r.beds.Go(func() {
		releases.Wait()
		bed.Stop()
	})
}

func (r *runner) finish(column Column, t task, took time.Duration, err error) {
	outcome := "done"
	if stuck := t.cell.Trace.Stuck(); err != nil {
		t.cell.Error, outcome = err.Error(), "error: "+err.Error()
	} else if stuck != nil {
		outcome = fmt.Sprintf("%s at %s", trace.Stuck, stuck.Name)
	}
	r.mu.Lock()
	defer r.mu.Unlock()
	r.done++
	r.logf("[%d/%d] %s, %s: %s (%s)", r.done, r.total, column.Title, t.plan.Release.Name, outcome,
		took.Round(time.Second))
}

func (s Suite) logf(format string, args ...any) {
	_, _ = fmt.Fprintln(s.Progress, time.Now().Format(time.TimeOnly), fmt.Sprintf(format, args...))
}
