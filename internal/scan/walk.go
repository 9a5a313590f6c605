package scan

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"slices"
	"sync"

	"golang.org/x/sync/errgroup"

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

	// built holds the files that Flux Kustomizations have read, and excluded what the exclusions have met.
	built, excluded sync.Map
	// skips, if set, says which applications need no judgement and no row. Several goroutines call it.
	skips func(item, digest) bool
	// hiding holds the applications that may make others, and that could not be rendered to find out.
	hiding sync.Map
	// keepsSubjects is for one application: a report on thousands must not hold their manifests.
	keepsSubjects bool
	// secrets are the cluster Secrets that applications have rendered.
	secrets []discover.Object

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
	// depth counts the applications through which it was made.
	depth int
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
	objects := slices.DeleteFunc(found.Objects, func(o discover.Object) bool {
		return o.Kind == discover.ApplicationSet && o.IsLive && owners[o.Name]
	})
	rows, objects := w.kustomizations(ctx, objects)
	rows = append(rows, w.follow(ctx, items(objects))...)
	rows = append(rows, w.charts(ctx, w.withChosen(found.Charts))...)
	return append(rows, w.opaque(ctx, found.Opaque)...)
}

// follow checks a generation at a time, so that the result does not depend on which job is faster.
func (w *walk) follow(ctx context.Context, waiting []item) (rows []*Row) {
	for len(waiting) > 0 && ctx.Err() == nil {
		var generation []item
		generation, waiting = w.nextGeneration(waiting)
		w.advance(0, len(generation))
		if len(generation) > 0 && (generation[0].depth > deepest || w.found > mostRows) {
			err := fmt.Errorf("it and %d others come from applications that make others without end",
				len(generation)+len(waiting)-1)
			return append(rows, w.notChecked(generation[0], err))
		}
		own, made := make([]*Row, len(generation)), make([][]item, len(generation))
		w.each(len(generation), func(i int) {
			own[i], made[i] = w.visit(ctx, generation[i])
			for j := range made[i] {
				made[i][j].depth = generation[i].depth + 1
			}
			w.advance(1, 0)
		})
		rows = append(rows, slices.DeleteFunc(own, func(row *Row) bool { return row == nil })...)
		waiting = append(waiting, slices.Concat(made...)...)
	}
	return rows
}

// nextGeneration holds back the ApplicationSets that ask for clusters, while others may still render a cluster Secret.
func (w *walk) nextGeneration(waiting []item) (now, later []item) {
	for _, it := range waiting {
		switch {
		case it.IsCluster:
			w.secrets = append(w.secrets, it.Object)
		case w.excludes(it), w.isBesideTheSearch(it):
		case it.Kind == discover.ApplicationSet && application.Mentions(it.Text, "clusters"):
			later = append(later, it)
		default:
			now = append(now, it)
		}
	}
	if len(now) == 0 {
		now, later = later, nil
	}
	return slices.DeleteFunc(now, w.isRepeat), later
}

// each runs as many calls at once as the options allow.
func (w *walk) each(count int, work func(i int)) {
	var jobs errgroup.Group
	jobs.SetLimit(w.options.Jobs)
	for i := range count {
		jobs.Go(func() error {
			work(i)
			return nil
		})
	}
	_ = jobs.Wait() // a failure is a row
}

func (w *walk) advance(done, found int) {
	w.progress.Lock()
	defer w.progress.Unlock()
	if w.done, w.found = w.done+done, w.found+found; w.options.Progress != nil {
		w.options.Progress(w.done, w.found)
	}
}

// isRepeat holds for an object that is found again, as one in a folder is through the Application that names the
// folder.
func (w *walk) isRepeat(it item) bool {
	text, _ := application.ToJSON(it.Text) // visit reports what does not convert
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

// visit returns the object's row, and the objects that it makes. An ApplicationSet has a row only if it fails
// or makes none.
func (w *walk) visit(ctx context.Context, it item) (*Row, []item) {
	switch {
	case it.Err != nil:
		return w.notChecked(it, it.Err), nil
	case it.Kind == discover.ApplicationSet:
		made, err := w.expand(ctx, it)
		if errors.Is(err, appset.ErrNoCluster) {
			return w.idle(it, err.Error()), nil
		} else if err != nil {
			return w.notChecked(it, err), made
		}
		return nil, made
	}
	if made, isPassed := w.pass(ctx, it); isPassed {
		return nil, made
	}
	return w.check(ctx, it)
}

func (w *walk) expand(ctx context.Context, set item) ([]item, error) {
	text, err := application.ToJSON(set.Text)
	if err != nil {
		return nil, err
	}
	type expansion struct {
		made []item
		err  error
	}
	result, err := fetch.Within(ctx, w.Timeout, func(ctx context.Context) (expansion, error) {
		generated, err := appset.Expand(text, appset.Sources{
			Repository: func(address, revision string) (fs.FS, error) {
				return w.Renderer.Repository(ctx, address, revision)
			},
			Clusters: sync.OnceValues(func() ([]appset.Cluster, error) { return w.Clusters(w.secrets) }),
			Given:    w.options.generators,
		})
		e := expansion{err: application.InPlainWords(err)}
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
	return result.made, errors.Join(err, result.err)
}
