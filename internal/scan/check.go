package scan

import (
	"cmp"
	"context"
	"fmt"
	"path/filepath"
	"strings"
	"time"

	"github.com/rehook/rehook/internal/check"
	"github.com/rehook/rehook/internal/scan/application"
	"github.com/rehook/rehook/internal/scan/discover"
	"github.com/rehook/rehook/internal/scan/fetch"
)

type judgedKey struct {
	text, set string
	place     discover.Place
}

// check returns the row of an Application or a HelmRelease, and the objects of those kinds that it makes.
func (w *walk) check(ctx context.Context, it item) (*Row, []item) {
	key := judgedKey{string(it.Text), string(it.set), it.Place}
	if known, ok := w.judged.Load(key); ok {
		row := known.(Row)
		return &row, nil
	}
	row := w.newRow(it)
	var made []item
	var releases []*application.Release
	var err error
	row.app, releases, err = w.open(ctx, it)
	for _, release := range releases {
		w.named.Store(release.Dir(), true)
		judged, failed := fetch.Within(ctx, w.Timeout, func(ctx context.Context) (judgedSource, error) { return w.judge(ctx, row, release) })
		if failed != nil {
			err = cmp.Or(err, failed)
			continue
		}
		// A cluster lists the Applications that this one has made.
		if !it.IsLive || w.stdin == nil {
			parent := it.Place
			parent.Via = "the " + it.Kind + " " + it.Name
			made = append(made, items(w.InRender(release, judged.rendered, parent))...)
		}
		judged.rendered = application.Rendered{}
		row.sources, row.Releases = append(row.sources, judged), append(row.Releases, judged.Release)
	}
	if err != nil {
		w.fail(row, err)
	}
	row.diagnosis = Diagnose(row.app, time.Now(), w.options.StuckAfter)
	row.decide()
	if len(made) == 0 {
		w.judged.Store(key, *row)
	}
	return row, made
}

// open fetches the sources. It returns the Application also if that fails, and none for a HelmRelease.
func (w *walk) open(ctx context.Context, it item) (app application.Application, releases []*application.Release, err error) {
	if it.Err != nil {
		return app, nil, it.Err
	}
	if it.Kind == discover.HelmRelease {
		given, err := application.Decode[application.HelmRelease](it.Text)
		if err != nil {
			return app, nil, err
		}
		release, err := w.Renderer.OpenHelmRelease(ctx, given, w.Lookup(it.Object))
		if err != nil {
			return app, nil, err
		}
		return app, []*application.Release{release}, nil
	}
	if app, err = application.Decode[application.Application](it.Text); err == nil {
		releases, err = w.Renderer.Open(ctx, app)
	}
	return app, releases, err
}

func (w *walk) newRow(it item) *Row {
	return &Row{
		Kind: it.Kind, Namespace: it.Namespace, Name: it.Name, item: it,
		File: w.display(it.Place.File), Line: it.Place.Line, Via: it.Place.Via,
	}
}

func (w *walk) notChecked(it item, err error) *Row {
	row := w.newRow(it)
	w.fail(row, err)
	row.decide()
	return row
}

func (w *walk) fail(row *Row, err error) {
	row.Error = w.reason(err)
	row.Releases = append(row.Releases, check.NotChecked(row.source(), row.Error))
}

// reason returns an error as one line, without credentials and without the repository's location.
func (w *walk) reason(err error) string {
	text := strings.ReplaceAll(fetch.Redact(err.Error()), w.root+string(filepath.Separator), "")
	return strings.Join(strings.Fields(text), " ")
}

func (r *Row) source() check.Source { return check.Source{Name: r.Name, File: r.File, Line: r.Line} }

func (r *Row) place() string { return fmt.Sprintf("%s:%d", r.File, r.Line) }
