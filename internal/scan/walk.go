package scan

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"slices"
	"sync"

	"golang.org/x/sync/errgroup"
	"sigs.k8s.io/yaml"

	"github.com/rehook/rehook/internal/scan/application"
	"github.com/rehook/rehook/internal/scan/appset"
	"github.com/rehook/rehook/internal/scan/discover"
	"github.com/rehook/rehook/internal/scan/fetch"
)

// An app-of-apps chart can make new Applications without end.
const (
	deepest  = 8
	mostRows = 50000
)

// walk is one pass over the applications, and over those that they make.
type walk struct {
	*Scanner
	*discover.Finder

	seen map[identity]map[discover.Place]bool

	progress    sync.Mutex
	done, found int
}

// identity is equal for objects that say the same, however they are laid out.
type identity struct {
	application.ObjectID
	json string
}

// item is an object that waits to be checked.
type item struct {
	discover.Object
	// set is the text of the ApplicationSet that generated it.
	set []byte
}

func items(objects []discover.Object) []item {
	all := make([]item, len(objects))
	for i, o := range objects {
		all[i] = item{Object: o}
	}
	return all
}

func (w *walk) all(ctx context.Context, found discover.Found) []*Row {
	owners := map[string]bool{}
	for _, o := range found.Objects {
		owners[o.Owner] = true
	}
	// Where a cluster lists a set's Applications too, those are the truth.
	objects := slices.DeleteFunc(found.Objects, func(o discover.Object) bool { return o.Kind == discover.ApplicationSet && o.IsLive && owners[o.Name] })
	rows := w.follow(ctx, items(objects))
	for _, chart := range found.Charts {
		if _, isNamed := w.named.Load(chart.Dir()); !isNamed {
			rows = append(rows, w.follow(ctx, items(w.Build(ctx, chart, application.Helm)))...)
		}
	}
	return rows
}

// follow checks a generation at a time, so that the result does not depend on which job is faster.
func (w *walk) follow(ctx context.Context, generation []item) (rows []*Row) {
	for depth := 0; len(generation) > 0 && ctx.Err() == nil; depth++ {
		generation = slices.DeleteFunc(generation, w.isRepeat)
		w.found += len(generation)
		if len(generation) > 0 && (depth > deepest || w.found > mostRows) {
			return append(rows, w.notChecked(generation[0], fmt.Errorf("it and %d others come from applications that make others without end", len(generation)-1)))
		}
		own, made := make([]*Row, len(generation)), make([][]item, len(generation))
		var jobs errgroup.Group
		jobs.SetLimit(w.options.Jobs)
		for i, it := range generation {
			jobs.Go(func() error {
				own[i], made[i] = w.visit(ctx, it)
				w.advance()
				return nil
			})
		}
		_ = jobs.Wait() // a failure is a row
		rows = append(rows, slices.DeleteFunc(own, func(row *Row) bool { return row == nil })...)
		generation = slices.Concat(made...)
	}
	return rows
}

func (w *walk) advance() {
	w.progress.Lock()
	defer w.progress.Unlock()
	if w.done++; w.options.Progress != nil {
		w.options.Progress(w.done, w.found)
	}
}

// isRepeat holds for an object that is found again, as one in a folder is through the Application that names the folder.
func (w *walk) isRepeat(it item) bool {
	text, _ := yaml.YAMLToJSON(it.Text) // visit reports what does not convert
	id, place := identity{it.ObjectID, string(text)}, discover.Place{File: it.Place.File, Index: it.Place.Index}
	places := w.seen[id]
	if places[place] || len(places) > 0 && place.Index < 0 && it.Err == nil {
		return true
	}
	if places == nil {
		places = map[discover.Place]bool{}
		w.seen[id] = places
	}
	places[place] = true
	return false
}

// visit returns the object's row, and the objects that it makes. An ApplicationSet has a row only if it fails.
func (w *walk) visit(ctx context.Context, it item) (*Row, []item) {
	switch {
	case it.Err != nil:
		return w.notChecked(it, it.Err), nil
	case it.Kind == discover.ApplicationSet:
		made, err := w.expand(ctx, it)
		if err != nil {
			return w.notChecked(it, err), made
		}
		return nil, made
	}
	return w.check(ctx, it)
}

func (w *walk) expand(ctx context.Context, set item) ([]item, error) {
	text, err := yaml.YAMLToJSON(set.Text)
	if err != nil {
		return nil, err
	}
	type expansion struct {
		made []item
		err  error
	}
	result, err := fetch.Within(ctx, w.Timeout, func(ctx context.Context) (expansion, error) {
		generated, err := appset.Expand(text, func(address, revision string) (fs.FS, error) {
			root, _, err := w.Renderer.Repository(ctx, address, revision)
			return root, err
		})
		e := expansion{err: err}
		for _, text := range generated {
			objects, err := discover.Read(set.Place.File, text)
			e.err = errors.Join(e.err, err)
			for _, o := range objects {
				o.Place = set.Place
				o.Place.Via = "the ApplicationSet " + set.Name
				if set.IsLive {
					o.Owner = set.Name
				}
				e.made = append(e.made, item{Object: o, set: set.Text})
			}
		}
		return e, nil
	})
	if err == nil && result.err == nil && len(result.made) == 0 {
		err = errors.New("its generators give no Application")
	}
	return result.made, errors.Join(err, result.err)
}
