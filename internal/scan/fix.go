package scan

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"slices"

	"github.com/rehook/rehook/internal/engine/argocd"
	"github.com/rehook/rehook/internal/scan/application"
	"github.com/rehook/rehook/internal/scan/discover"
	"github.com/rehook/rehook/internal/scan/edit"
)

// mostRounds bounds the edits that follow from edits, such as a setting that is needed only behind rehook.
const mostRounds = 8

// Fix is a set of edits that has been tried, and not yet written.
type Fix struct {
	Patch
	// After is the report on the edited files.
	After *Report

	// before holds every application that the files to edit feed, and asked those that were scanned.
	before map[declaration][]*Row
	old    map[rowKey]*Row
	asked  map[rowKey]bool
	// plan holds what each application has asked for, and shared the same for whole declarations.
	plan   map[rowKey]edit.Settings
	shared map[declaration]edit.Settings
	// refused holds why a declaration is not edited, or why one member of an ApplicationSet is not.
	refused map[rowKey]error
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

func (r *Row) isMember() bool { return r.item.set != nil }

// Fix works out the edits. It scans again with them in place of the files, and takes back
// one that does not mend its application, or that harms another.
func (s *Scanner) Fix(ctx context.Context, before *Report) (*Fix, error) {
	f := &Fix{
		Patch: Patch{scanner: s, original: map[string][]byte{}}, After: before,
		before: map[declaration][]*Row{}, old: map[rowKey]*Row{}, asked: map[rowKey]bool{},
		plan: map[rowKey]edit.Settings{}, refused: map[rowKey]error{},
	}
	editable := map[declaration]bool{}
	for _, row := range before.Rows {
		if f.asked[row.key()] = true; !row.wanted().IsZero() && f.whyNot(row) == nil {
			editable[row.key().declaration] = true
		}
	}
	rows, err := s.withOthers(ctx, nil, before.Rows, editable)
	if err != nil {
		return nil, err
	}
	for _, row := range rows {
		at := row.key().declaration
		f.old[row.key()], f.before[at] = row, append(f.before[at], row)
	}
	for round := 0; f.revise(rows, round < mostRounds); round++ {
		if err = f.edit(); err == nil {
			f.After, err = s.scan(ctx, f.edits)
		}
		if err == nil {
			rows, err = s.withOthers(ctx, f.edits, f.After.Rows, editable)
		}
		if err != nil {
			return nil, err
		}
	}
	if len(f.edits) > 0 {
		f.markFixed(rows)
	}
	f.After.Steps = f.steps()
	before.Steps = f.After.Steps
	return f, nil
}

// withOthers adds the applications that the declarations feed outside what is scanned, as another overlay does.
func (s *Scanner) withOthers(
	ctx context.Context, edits application.Edits, rows []*Row, of map[declaration]bool,
) ([]*Row, error) {
	if len(of) == 0 || s.target == s.root && len(s.options.exclude) == 0 {
		return rows, nil
	}
	target, isFolder, exclude := s.target, s.isFolder, s.options.exclude
	defer func() { s.target, s.isFolder, s.options.exclude, s.seeking = target, isFolder, exclude, nil }()
	s.target, s.isFolder, s.options.exclude, s.seeking = s.root, true, nil, of
	whole, err := s.scan(ctx, edits)
	if errors.Is(err, errNothingFound) {
		return rows, nil
	} else if err != nil {
		return nil, err
	}
	type found struct {
		declaration
		text string
	}
	known := map[found]bool{}
	for _, row := range rows {
		known[found{row.key().declaration, string(row.item.Text)}] = true
	}
	return slices.Concat(rows, slices.DeleteFunc(whole.Rows, func(row *Row) bool {
		at := row.key().declaration
		return !of[at] || known[found{at, string(row.item.Text)}]
	})), nil
}

// isBesideTheSearch holds for what cannot lead to the declarations that are sought: a chart from a chart
// repository reads no file of this one.
func (s *Scanner) isBesideTheSearch(it item) bool {
	if s.seeking == nil || s.seeking[declaration{it.Place.File, it.Place.Index}] {
		return false
	}
	app, _ := application.Decode[application.Application](it.Text) // what cannot be read has no source
	hasPath := func(source application.Source) bool { return source.Path != "" }
	return it.Kind == discover.HelmRelease ||
		it.Kind == discover.Application && !slices.ContainsFunc(app.Spec.AllSources(), hasPath)
}

// revise holds the plan against the last scan, and says whether it has changed.
func (f *Fix) revise(rows []*Row, mayAdd bool) (changed bool) {
	for _, row := range rows {
		key := row.key()
		if _, isTried := f.shared[key.declaration]; !isTried || f.refused[rowKey{declaration: key.declaration}] != nil {
			continue
		}
		if err := f.harm(row, mayAdd); err != nil {
			if _, hasOwn := f.plan[key]; !hasOwn || !row.isMember() {
				key = rowKey{declaration: key.declaration}
			}
			f.refused[key], changed = err, true
		}
	}
	for _, row := range rows {
		key, wanted := row.key(), row.wanted()
		if f.whyNot(row) != nil {
			delete(f.plan, key)
		} else if !wanted.IsZero() && mayAdd && (f.asked[key] || !f.given(row).IsZero()) {
			f.plan[key], changed = f.plan[key].With(wanted), true
		}
	}
	return changed
}

// given returns what the edits give an application. Only an ApplicationSet can tell its applications apart.
func (f *Fix) given(row *Row) edit.Settings {
	if row.isMember() {
		return f.plan[row.key()]
	}
	return f.shared[row.key().declaration]
}

// whyNot returns nil for an application whose file may be edited.
func (f *Fix) whyNot(row *Row) error {
	switch key := row.key(); {
	case row.item.Owner != "":
		return fmt.Errorf("the ApplicationSet %s in the cluster makes it, so change that one's template",
			row.item.Owner)
	case f.scanner.stdin != nil:
		return errors.New("it came from stdin")
	case key.index < 0:
		return errors.New(f.scanner.origin(row))
	default:
		return cmp.Or(f.refused[key], f.refused[rowKey{declaration: key.declaration}])
	}
}

// harm says what is wrong with an edit that has been tried.
func (f *Fix) harm(row *Row, mayAdd bool) error {
	old, given, wanted := f.old[row.key()], f.given(row), row.wanted()
	switch {
	case row.isMember() && (old == nil || !edit.Gives(old.item.Text, given, row.item.Text)):
		return fmt.Errorf("no edit of its ApplicationSet was found that changes nothing else in %s", row.Name)
	case row.isMember() && given.IsZero():
		return nil
	case row.Error != "":
		return fmt.Errorf("the edit would reach %s, which cannot be checked with it", row.Name)
	case slices.ContainsFunc(f.optedIn(row), judgedSource.isRefused):
		return fmt.Errorf("the edit would also reach %s, on which rehook stops until a risk is accepted", row.Name)
	case slices.ContainsFunc(f.optedIn(row), judgedSource.isReplaced):
		return fmt.Errorf("the edit would also reach %s, whose %s would then fail", row.Name, argocd.Replace)
	case wanted.IsZero() && old != nil && !old.fails() && row.fails():
		return fmt.Errorf("the edit would also reach %s, which is fine without it", row.Name)
	case !wanted.IsZero() && (given.Holds(wanted) || !mayAdd):
		return fmt.Errorf("an edit there does not mend %s, since %s sets the same field", row.Name, row.overruler())
	}
	return nil
}

func (r *Row) overruler() string {
	for _, j := range r.sources {
		if file := cmp.Or(j.source.OverrideOf("fileParameters"), j.source.OverrideOf("parameters")); file != "" {
			return file
		}
	}
	return "a patch or a generator"
}

// optedIn returns the row's sources that have rehook only through the edits.
func (f *Fix) optedIn(row *Row) []judgedSource {
	old := f.old[row.key()]
	return slices.DeleteFunc(slices.Clone(row.sources), func(j judgedSource) bool {
		return !j.hasRehook() || old == nil || slices.ContainsFunc(old.sources, func(o judgedSource) bool {
			return o.source.Index == j.source.Index && o.hasRehook()
		})
	})
}

// edit applies the plan to the files as they are on disk.
func (f *Fix) edit() (err error) {
	f.shared, f.edits = map[declaration]edit.Settings{}, application.Edits{}
	byFile := map[string]map[int]edit.Change{}
	for at, rows := range f.before {
		if change := f.change(at, rows); change != nil {
			if byFile[at.file] == nil {
				byFile[at.file] = map[int]edit.Change{}
			}
			byFile[at.file][at.index] = change
		}
	}
	for file, changes := range byFile {
		if f.original[file] == nil {
			if f.original[file], err = os.ReadFile(file); err != nil {
				return err
			}
		}
		edited, refused := edit.File(f.original[file], changes)
		for index, err := range refused {
			f.refused[rowKey{declaration: declaration{file, index}}] = err
			delete(f.shared, declaration{file, index})
		}
		if !bytes.Equal(edited, f.original[file]) {
			f.edits[file] = edited
		}
	}
	return nil
}

// change returns nil if none of the declaration's applications has asked for anything.
func (f *Fix) change(at declaration, rows []*Row) edit.Change {
	if !slices.ContainsFunc(rows, func(row *Row) bool { return !f.plan[row.key()].IsZero() }) {
		return nil
	}
	var members []edit.Member
	var shared edit.Settings
	for _, row := range rows {
		if own := f.plan[row.key()]; row.isMember() {
			members = append(members, edit.Member{Text: row.item.Text, Settings: own})
		} else {
			shared = shared.With(own)
		}
	}
	if f.shared[at] = shared; len(members) > 0 {
		return edit.Set(members)
	}
	return shared.Apply
}

// markFixed also brings in the applications that the edits reach outside what was scanned.
func (f *Fix) markFixed(rows []*Row) {
	f.After.Rows = nil
	for _, row := range rows {
		given := f.given(row)
		if !given.IsZero() || f.asked[row.key()] {
			f.After.Rows = append(f.After.Rows, row)
		}
		if given.IsZero() {
			continue
		}
		done := given.Summary()
		if row.Via != "" {
			done += " in " + row.File
		}
		if row.fails() {
			row.Why = done + "; " + row.Why
		} else {
			row.Status, row.Why = statusFixed, done
		}
	}
	f.After.sort()
}
