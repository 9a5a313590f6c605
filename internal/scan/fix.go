package scan

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"maps"
	"os"
	"slices"
	"strings"

	"github.com/rogpeppe/go-internal/diff"

	"github.com/rehook/rehook/internal/output"
	"github.com/rehook/rehook/internal/scan/application"
	"github.com/rehook/rehook/internal/scan/edit"
	"github.com/rehook/rehook/internal/scan/fetch"
)

// mostRounds bounds the edits that follow from edits, such as a setting that is needed only behind rehook.
const mostRounds = 8

// Fix is a set of edits that has been tried, and not yet written.
type Fix struct {
	// After is the report on the edited files.
	After *Report

	scanner  *Scanner
	before   map[rowKey]*Row
	plan     map[declaration]edit.Settings
	refused  map[declaration]error
	original map[string][]byte
	edits    application.Edits
}

// declaration is an object in a file. That of an ApplicationSet or a kustomize base makes several applications.
type declaration struct {
	file  string
	index int
}

type rowKey struct {
	declaration
	application.ObjectID
	via string
}

func (r *Row) key() rowKey {
	return rowKey{declaration{r.item.Place.File, r.item.Place.Index}, r.item.ObjectID, r.Via}
}

// Fix works out the edits. It scans again with them in place of the files, and takes back
// one that does not reach its application, or that harms another.
func (s *Scanner) Fix(ctx context.Context, before *Report) (*Fix, error) {
	f := &Fix{
		After: before, scanner: s, before: map[rowKey]*Row{},
		plan: map[declaration]edit.Settings{}, refused: map[declaration]error{}, original: map[string][]byte{},
	}
	for _, row := range before.Rows {
		f.before[row.key()] = row
	}
	for round := 0; f.revise(round < mostRounds); round++ {
		err := f.edit()
		if err == nil {
			f.After, err = s.scan(ctx, f.edits)
		}
		if err != nil {
			return nil, err
		}
	}
	steps := f.steps()
	if len(f.edits) > 0 {
		f.markFixed()
	}
	before.Steps, f.After.Steps = steps, steps
	return f, nil
}

// revise holds the plan against the last scan, and says whether it has changed.
func (f *Fix) revise(mayAdd bool) (changed bool) {
	tried := maps.Clone(f.plan)
	for _, row := range f.After.Rows {
		at, wanted := row.key().declaration, row.wanted()
		if f.whyNot(row) != nil {
			continue
		}
		if settings, isTried := tried[at]; isTried {
			if err := f.harm(row, settings, mayAdd); err != nil {
				f.refused[at], changed = err, true
				delete(f.plan, at)
				continue
			}
		}
		if !wanted.IsZero() && mayAdd {
			settings := f.plan[at]
			settings.Add(wanted)
			f.plan[at], changed = settings, true
		}
	}
	return changed
}

// whyNot returns nil for an application whose file may be edited.
func (f *Fix) whyNot(row *Row) error {
	switch {
	case row.item.Owner != "":
		return fmt.Errorf("the ApplicationSet %s in the cluster makes it, so change that one's template", row.item.Owner)
	case f.scanner.stdin != nil:
		return errors.New("it came from stdin")
	case row.item.Place.Index < 0:
		return fmt.Errorf("%s makes it", row.Via)
	}
	return f.refused[row.key().declaration]
}

// harm says what is wrong with an edit that has been tried.
func (f *Fix) harm(row *Row, tried edit.Settings, mayAdd bool) error {
	old, wanted := f.before[row.key()], row.wanted()
	if risk, found := row.sideEffect(tried.SyncOptions); found && (old == nil || !slices.Contains(old.app.Spec.SyncPolicy.SyncOptions, risk.OnlyWith)) {
		return fmt.Errorf("you must weigh what it does to %s of %s. %s", risk.Object, row.Name, strings.TrimSuffix(risk.Message, "."))
	}
	switch {
	case row.Error != "":
		return fmt.Errorf("the edit would also reach %s, which cannot be checked with it", row.Name)
	case slices.ContainsFunc(f.newly(row, judgedSource.hasRehook), judgedSource.isRefused):
		return fmt.Errorf("the edit would also reach %s, on which rehook stops until a risk is accepted", row.Name)
	case wanted.IsZero() && old != nil && !old.fails() && row.fails():
		return fmt.Errorf("the edit would also reach %s, which is fine without it", row.Name)
	case !wanted.IsZero() && (tried.Holds(wanted) || !mayAdd):
		return fmt.Errorf("an edit there does not mend %s, as when a patch or a generator sets the same field", row.Name)
	}
	return nil
}

// newly returns the row's sources that have something only through the edits.
func (f *Fix) newly(row *Row, has func(judgedSource) bool) []judgedSource {
	old := f.before[row.key()]
	return slices.DeleteFunc(slices.Clone(row.sources), func(j judgedSource) bool {
		return !has(j) || old == nil || slices.ContainsFunc(old.sources, func(o judgedSource) bool { return o.source.Index == j.source.Index && has(o) })
	})
}

// edit applies the plan to the files as they are on disk.
func (f *Fix) edit() (err error) {
	byFile := map[string]map[int]edit.Settings{}
	for at, settings := range f.plan {
		if byFile[at.file] == nil {
			byFile[at.file] = map[int]edit.Settings{}
		}
		byFile[at.file][at.index] = settings
	}
	f.edits = application.Edits{}
	for file, settings := range byFile {
		if f.original[file] == nil {
			if f.original[file], err = os.ReadFile(file); err != nil {
				return err
			}
		}
		edited, refused := edit.File(f.original[file], settings)
		for index, err := range refused {
			f.refused[declaration{file, index}] = err
			delete(f.plan, declaration{file, index})
		}
		if !bytes.Equal(edited, f.original[file]) {
			f.edits[file] = edited
		}
	}
	return nil
}

func (f *Fix) markFixed() {
	for _, row := range f.After.Rows {
		settings, isEdited := f.plan[row.key().declaration]
		if added := "added " + strings.Join(settings.Names(), ", "); isEdited && row.fails() {
			row.Why = added + "; " + row.Why
		} else if isEdited {
			row.Status, row.Why = statusFixed, added
		}
	}
	f.After.sort()
}

// Diff prints the edits as a patch.
func (f *Fix) Diff(w io.Writer) error {
	for _, file := range slices.Sorted(maps.Keys(f.edits)) {
		name := f.scanner.display(file)
		patch := diff.Diff("a/"+name, f.original[file], "b/"+name, f.edits[file])
		if _, err := io.WriteString(w, fetch.Redact(string(patch))); err != nil {
			return err
		}
	}
	return nil
}

// Write replaces the files. It writes none if one has changed since it was read.
func (f *Fix) Write() error {
	files := slices.Sorted(maps.Keys(f.edits))
	for _, file := range files {
		if now, err := os.ReadFile(file); err != nil || !bytes.Equal(now, f.original[file]) {
			return fmt.Errorf("%s has changed during the scan, so nothing was written", f.scanner.display(file))
		}
	}
	for _, file := range files {
		if err := output.WriteFile(file, f.edits[file]); err != nil {
			return err
		}
	}
	return nil
}
