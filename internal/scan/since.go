package scan

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"sync"

	"github.com/rehook/rehook/internal/check"
	"github.com/rehook/rehook/internal/engine/argocd"
	"github.com/rehook/rehook/internal/finding"
	"github.com/rehook/rehook/internal/scan/application"
	"github.com/rehook/rehook/internal/scan/discover"
)

// Since describes the change to which a report is limited.
type Since struct {
	// Revision is as the user has named it, and Commit is where the change starts.
	Revision string `json:"revision"`
	Commit   string `json:"commit"`
	// Unreached counts the applications that the change leaves as they were, and that were not judged.
	Unreached int `json:"unreached"`
	// NotChecked names what could not be checked before either, and of which the change touches nothing.
	NotChecked []string `json:"notChecked,omitempty"`
	// Removed names the applications that are gone, and HarmedByRemoval those of them whose deletion does harm.
	Removed         []string `json:"removed,omitempty"`
	HarmedByRemoval []string `json:"harmedByRemoval,omitempty"`
}

// Gate is Scan, but only of what a change reaches if the settings name a revision.
func (s *Scanner) Gate(ctx context.Context) (*Report, error) {
	if s.options.since == "" || s.stdin != nil && s.options.Flags.Since == nil {
		return s.Scan(ctx)
	}
	if s.stdin != nil {
		return nil, errors.New("--since compares a repository's files, and does not go with stdin")
	}
	tree, err := s.fetcher.Base(ctx, s.root, s.options.since)
	if err != nil {
		return nil, fmt.Errorf("--since: %w", err)
	}
	var base *baseline
	var surveying sync.WaitGroup
	before := s.earlier(tree.Dir)
	surveying.Go(func() { base = before.survey(ctx) })
	w, found, err := s.start(ctx, nil)
	surveying.Wait()
	defer base.close()
	if err != nil {
		return nil, err
	}
	defer w.Renderer.Close()

	since, unreached := &Since{Revision: s.options.since, Commit: tree.Commit}, map[digest]bool{}
	w.skips = func(_ item, d digest) bool {
		base.mutex.Lock()
		defer base.mutex.Unlock()
		_, isOld := base.items[d]
		if isOld {
			unreached[d] = true
		}
		return isOld
	}
	rows := w.all(ctx, found)
	if len(rows)+len(unreached)+len(w.leftOut()) == 0 && ctx.Err() == nil {
		return nil, errNothingFound
	}
	rows = slices.DeleteFunc(rows, func(row *Row) bool {
		isOld := row.Error != "" && base.failed[w.guessDigest(row.item)]
		if isOld && row.isGap() {
			since.NotChecked = append(since.NotChecked, row.Name)
		}
		return isOld || row.Error == "" && row.Kind == discover.ApplicationSet
	})
	since.NotChecked = slices.Compact(slices.Sorted(slices.Values(since.NotChecked)))
	earlier, gone := base.counterparts(w, rows, unreached)
	w.each(len(rows), func(i int) {
		var old *Row
		if earlier[i] != nil && rows[i].sources != nil {
			old, _ = base.walk.check(ctx, *earlier[i])
		}
		rows[i].compare(old, earlier[i] == nil)
	})
	// What could not be checked may still make them.
	if !slices.ContainsFunc(rows, func(row *Row) bool { return row.Error != "" }) {
		since.noteRemoved(ctx, base.walk, gone)
	}
	if err := context.Cause(ctx); err != nil {
		return nil, err
	}
	report := w.report(rows)
	since.Unreached, report.Since = len(unreached), since
	return report, nil
}

func (s *Since) noteRemoved(ctx context.Context, base *walk, gone []item) {
	if len(gone) == 0 {
		return
	}
	rows := make([]*Row, len(gone))
	base.each(len(gone), func(i int) { rows[i], _ = base.check(ctx, gone[i]) })
	isHarm := func(f finding.Finding) bool { return check.Counts(f) && f.When&finding.Delete != 0 }
	for _, row := range rows {
		if s.Removed = append(s.Removed, row.Name); slices.ContainsFunc(row.actual(), isHarm) {
			s.HarmedByRemoval = append(s.HarmedByRemoval, row.Name)
		}
	}
	slices.Sort(s.Removed)
	slices.Sort(s.HarmedByRemoval)
}

// earlier returns a scanner of the repository as it is in another folder. Its settings are today's.
func (s *Scanner) earlier(root string) *Scanner {
	e := &Scanner{
		options: s.options, fetcher: s.fetcher, cluster: s.cluster, live: s.live, installed: s.installed,
		listsClusters: s.listsClusters, root: root, here: root, isFolder: s.isFolder, now: s,
	}
	e.argoCD, _ = argocd.ParseVersion(s.options.ArgoCDVersion) // Open has checked it
	e.target, e.options.Progress, e.options.exclude, e.options.values = e.moved(s.target), nil, nil, nil
	for _, x := range s.options.exclude {
		e.options.exclude = append(e.options.exclude, exclusion{e.moved(x.base), x.pattern})
	}
	for _, set := range s.options.values {
		moved := valuesSet{chart: e.moved(set.chart)}
		for _, file := range set.files {
			moved.files = append(moved.files, e.moved(file))
		}
		e.options.values = append(e.options.values, moved)
	}
	return e
}

// moved returns the earlier location of one in the working tree.
func (s *Scanner) moved(location string) string {
	if location == "" || !contains(s.now.root, location) {
		return location
	}
	return filepath.Join(s.root, s.now.inRepository(location))
}

// source returns where to read a fetched source. A folder that git does not track has no earlier state.
func (s *Scanner) source(location string) string {
	if s.now == nil {
		return location
	}
	if entries, _ := os.ReadDir(s.moved(location)); len(entries) == 0 {
		return location
	}
	return s.moved(location)
}

// baseline is what was there before a change.
type baseline struct {
	mutex sync.Mutex
	// walk is nil if nothing could be read.
	walk  *walk
	items map[digest]item
	// failed holds the guessed digests of what could not be checked, and unread those objects.
	failed map[digest]bool
	unread []item
}

// survey finds the applications and judges none. Where the scanned path cannot be read, there were none.
func (s *Scanner) survey(ctx context.Context) *baseline {
	b := &baseline{items: map[digest]item{}, failed: map[digest]bool{}}
	w, found, err := s.start(ctx, nil)
	if err != nil {
		return b
	}
	b.walk, w.skips = w, func(it item, d digest) bool {
		b.mutex.Lock()
		defer b.mutex.Unlock()
		b.items[d] = it
		return true
	}
	for _, row := range w.all(ctx, found) {
		if row.Error != "" {
			b.failed[w.guessDigest(row.item)], b.unread = true, append(b.unread, row.item)
		}
	}
	return b
}

func (b *baseline) close() {
	if b.walk != nil {
		b.walk.Renderer.Close()
	}
}

// installation tells the applications apart that are installed apart.
type installation struct {
	application.ObjectID
	server, cluster, namespace string
}

func installationOf(it item) installation {
	app, _ := application.Decode[application.Application](it.Text) // its row reports it
	to := app.Spec.Destination
	return installation{it.ObjectID, to.Server, to.Name, to.Namespace}
}

// counterparts returns what each row was before, or nil, and the applications that no row stands for.
// One may have moved to another file, but a copy of one that stays is new.
func (b *baseline) counterparts(w *walk, rows []*Row, unreached map[digest]bool) (earlier []*item, gone []item) {
	changed, isUnread := slices.Clone(b.unread), map[installation]bool{}
	for _, it := range b.unread {
		isUnread[installationOf(it)] = true
	}
	for d, it := range b.items {
		if !unreached[d] {
			changed = append(changed, it)
		}
	}
	slices.SortFunc(changed, func(a, b item) int {
		return cmp.Or(cmp.Compare(a.Place.File, b.Place.File), cmp.Compare(a.Place.Via, b.Place.Via))
	})
	left := map[installation][]item{}
	for _, it := range changed {
		key := installationOf(it)
		left[key] = append(left[key], it)
	}
	earlier = make([]*item, len(rows))
	// The same file and maker count first, then the same file, then any.
	for likeness := 2; likeness >= 0; likeness-- {
		for i, row := range rows {
			if earlier[i] != nil {
				continue
			}
			key := installationOf(row.item)
			at := slices.IndexFunc(left[key], func(it item) bool {
				isInFile := b.walk.inRepository(it.Place.File) == w.inRepository(row.item.Place.File)
				return likeness == 0 || isInFile && (likeness == 1 || it.Place.Via == row.Via)
			})
			if at >= 0 {
				earlier[i] = new(left[key][at])
				left[key] = slices.Delete(left[key], at, at+1)
			}
		}
	}
	for key, items := range left {
		if !isUnread[key] {
			gone = append(gone, items...)
		}
	}
	return earlier, gone
}
