package scan

import (
	"context"
	"crypto/sha256"
	"encoding/json"
	"path"
	"path/filepath"
	"regexp"
	"strings"

	"github.com/rehook/rehook/internal/scan/application"
	"github.com/rehook/rehook/internal/scan/discover"
	"github.com/rehook/rehook/internal/scan/fetch"
)

// digest is equal for two applications that are judged alike.
type digest = [sha256.Size]byte

// pass follows an application without judging it, if the walk skips it. It renders only
// what may make other applications. One that cannot be read is not passed, and so gets its row.
func (w *walk) pass(ctx context.Context, it item) (made []item, isPassed bool) {
	if w.skips == nil {
		return nil, false
	}
	_, releases, err := w.open(ctx, it)
	if err != nil {
		return nil, false
	}
	all := w.declared(it)
	known, _ := json.Marshal(w.platform) // plain data
	all.Add("", known)
	for _, release := range releases {
		w.noteSource(release)
		var in application.Inputs
		isFlux := it.Kind == discover.Kustomization
		if !isFlux {
			in, err = fetch.Within(ctx, w.Timeout, release.Inputs)
		}
		if err == nil && (isFlux || in.MayMakeReleases) {
			var rendered application.Rendered
			rendered, err = fetch.Within(ctx, w.Timeout, release.Render)
			made = append(made, w.madeBy(it, release, rendered)...)
			if err != nil {
				w.hiding.Store(w.declared(it).Digest, true)
			} else if isFlux {
				in.Add("", rendered.Files[0].Data)
			}
		}
		if err != nil {
			return nil, false
		}
		all.Add("", in.Digest[:])
	}
	return made, w.skips(it, all.Digest)
}

// declared sums up what an object says, and in which file.
func (w *walk) declared(it item) (in application.Inputs) {
	text, err := application.ToJSON(it.Text)
	if err != nil {
		text = it.Text
	}
	in.Add(w.inRepository(it.Place.File), text)
	if it.set != nil {
		in.Add("generated", nil)
	}
	return in
}

func (s *Scanner) inRepository(location string) string { return strings.TrimPrefix(location, s.root) }

// namedPath matches the value of a path, or any word with a slash, up to where a glob or a template takes over.
var namedPath = regexp.MustCompile(`(?:\bpath"?: *["']?([\w./$-]*)|([\w.$-]*/[\w./$-]*))([*{]|\$\{)?`)

// guessDigest stands in where the sources cannot be read. It covers the object, and the paths that it seems to name.
// The applications that a chart or a kustomization hides may name any.
func (w *walk) guessDigest(it item) digest {
	in, text := w.declared(it), it.Text
	add := func(location string) {
		if location, err := w.Repository.Confine(location); err == nil {
			sum := w.Renderer.TreeInputs(w.Repository, location).Digest
			in.Add("", sum[:])
		}
	}
	_, isHiding := w.hiding.Load(in.Digest)
	switch {
	case it.Kind == discover.KindFile:
		add(it.Place.File)
		text, _ = w.Repository.ReadFile(filepath.ToSlash(w.inRepository(it.Place.File)))
	case isHiding || it.Text == nil:
		add(w.root)
	case it.Kind != discover.Application && it.Kind != discover.ApplicationSet:
		add(it.Place.File)
		add(filepath.Dir(it.From))
	}
	for _, match := range namedPath.FindAllStringSubmatch(string(text), -1) {
		name := match[1] + match[2]
		if _, rest, _ := strings.Cut(name, "/"); strings.HasPrefix(name, "$") {
			name = rest // it is in another source
		}
		if match[3] != "" {
			name = path.Dir(name)
		}
		if !strings.HasPrefix(name, "//") { // that is the rest of a URL
			add(filepath.Join(w.root, path.Clean("/"+name)))
		}
	}
	return in.Digest
}
