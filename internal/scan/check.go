package scan

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/rehook/rehook/internal/check"
	"github.com/rehook/rehook/internal/finding"
	"github.com/rehook/rehook/internal/scan/application"
	"github.com/rehook/rehook/internal/scan/discover"
	"github.com/rehook/rehook/internal/scan/fetch"
)

type judgedKey struct {
	text, set string
	place     discover.Place
}

// check returns the row of an Application, a HelmRelease or a Kustomization, and the objects that it makes.
func (w *walk) check(ctx context.Context, it item) (*Row, []item) {
	key := judgedKey{string(it.Text), string(it.set), it.Place}
	if known, ok := w.judged.Load(key); ok {
		row := known.(Row)
		return &row, nil
	}
	row := w.newRow(it)
	var made []item
	var notes []string
	var releases []*application.Release
	var err error
	row.app, releases, err = w.open(ctx, it)
	for _, release := range releases {
		w.noteSource(release)
		judged, failed := fetch.Within(ctx, w.Timeout, func(ctx context.Context) (judgedSource, error) {
			return w.judge(ctx, row, release)
		})
		if failed != nil {
			err = cmp.Or(err, failed)
			continue
		}
		made = append(made, w.madeBy(it, release, judged.rendered)...)
		isFollowed := func(f finding.Finding) bool { return f.Rule == finding.RuleNotRendered }
		judged.Findings = slices.DeleteFunc(judged.Findings, isFollowed)
		judged.Remaining = slices.DeleteFunc(judged.Remaining, isFollowed)
		judged.Waive(row.accepted, judged.options.Strict)
		err = cmp.Or(err, judged.rendered.Unknown)
		judged.NotSeen, notes = append(judged.NotSeen, release.Notes...), append(notes, release.Notes...)
		judged.rendered = application.Rendered{}
		row.sources, row.Releases = append(row.sources, judged), append(row.Releases, judged.Release)
	}
	if err != nil {
		w.fail(row, err)
	}
	row.diagnosis = Diagnose(row.app, time.Now(), w.options.StuckAfter)
	row.decide()
	row.Why = cmp.Or(row.Why, strings.Join(notes, " "))
	if len(made) == 0 && it.Kind != discover.Kustomization {
		w.judged.Store(key, *row)
	}
	return row, made
}

// noteSource keeps the source's chart from being rendered as one that no application names.
func (w *walk) noteSource(release *application.Release) {
	for _, location := range append(release.ValueFiles(), release.Dir()) {
		w.named.Store(location, true)
	}
}

// madeBy returns the objects to follow among an application's manifests.
func (w *walk) madeBy(it item, release *application.Release, rendered application.Rendered) []item {
	if it.Kind == discover.Kustomization {
		for _, file := range rendered.Read {
			w.built.Store(file, true)
		}
	}
	// A cluster lists the Applications that this one has made.
	if it.IsLive && w.stdin != nil {
		return nil
	}
	parent := it.Place
	parent.Via = "the " + it.Kind + " " + it.Name
	return items(w.InRender(release, rendered, parent))
}

// open fetches the sources. It returns the Application also if that fails, and none for Flux's kinds.
func (w *walk) open(
	ctx context.Context, it item,
) (app application.Application, releases []*application.Release, err error) {
	if it.Err != nil {
		return app, nil, it.Err
	}
	var release *application.Release
	switch it.Kind {
	case discover.HelmRelease:
		var given application.HelmRelease
		if given, err = application.Decode[application.HelmRelease](it.Text); err == nil {
			release, err = w.Renderer.OpenHelmRelease(ctx, given, w.Lookup(it.Object))
		}
	case discover.Kustomization:
		var given application.Kustomization
		if given, err = application.Decode[application.Kustomization](it.Text); err == nil {
			release, err = w.Renderer.OpenKustomization(ctx, given, w.Lookup(it.Object), w.Repository)
		}
	default:
		if app, err = application.Decode[application.Application](it.Text); err == nil {
			releases, err = w.Renderer.Open(ctx, app)
		}
	}
	if release != nil && err == nil {
		releases = append(releases, release)
	}
	return app, releases, err
}

func (w *walk) newRow(it item) *Row {
	return &Row{
		Kind: it.Kind, Namespace: it.Namespace, Name: it.Name, item: it,
		File: w.display(it.Place.File), Line: it.Place.Line, Via: it.Place.Via,
		accepted: w.acceptedFor(it), awaitsInstall: w.awaitsInstall(it),
	}
}

func (w *walk) notChecked(it item, err error) *Row {
	row := w.newRow(it)
	w.fail(row, err)
	row.decide()
	return row
}

// idle returns the row of an object that rightly makes nothing.
func (w *walk) idle(it item, why string) *Row {
	row := w.newRow(it)
	row.Releases = []check.Release{{Name: it.Name}}
	row.Releases[0].Add()
	row.decide()
	row.Why = why
	return row
}

func (w *walk) fail(row *Row, err error) {
	if errors.Is(err, application.ErrTemplate) {
		err = fmt.Errorf("%s: %w; --exclude leaves it out", row.File, err)
	}
	row.Error, row.Cause = w.reason(err), causeOf(row.item, err)
	row.Releases = append(row.Releases, check.NotChecked(row.source(), row.Error))
}

func (r *Row) source() check.Source { return check.Source{Name: r.Name, File: r.File, Line: r.Line} }

func (r *Row) place() string { return fmt.Sprintf("%s:%d", r.File, r.Line) }
