package scan

import (
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"
)

// exclusion is a glob for paths, and for the names of applications.
type exclusion struct {
	// base is the folder from which a pattern with a slash starts. One without matches at any depth.
	base, pattern string
}

func (e exclusion) matchesPath(root, location string) bool {
	pattern := path.Clean(filepath.ToSlash(e.pattern))
	if filepath.IsAbs(e.pattern) && matchesTree(pattern, filepath.ToSlash(location)) {
		return true
	}
	bases := []string{e.base, root}
	if rest, isAnchored := strings.CutPrefix(pattern, "/"); isAnchored {
		pattern, bases = rest, []string{root}
	} else if !strings.Contains(strings.TrimRight(filepath.ToSlash(e.pattern), "/"), "/") {
		pattern, bases = "**/"+pattern, []string{root}
	}
	return slices.ContainsFunc(bases, func(base string) bool {
		relative, err := filepath.Rel(base, location)
		return err == nil && relative != "." && matchesTree(pattern, filepath.ToSlash(relative))
	})
}

func matchesTree(pattern, name string) bool {
	return doublestar.MatchUnvalidated(pattern, name) || doublestar.MatchUnvalidated(pattern+"/**", name)
}

// excludesPath also notes the path for the report, unless it lies in a folder that is noted.
func (w *walk) excludesPath(location string) bool {
	matches := func(location string) bool {
		return slices.ContainsFunc(w.options.exclude, func(e exclusion) bool { return e.matchesPath(w.root, location) })
	}
	if !filepath.IsAbs(location) || !matches(location) {
		return false
	}
	for location != w.root && contains(w.root, location) && matches(filepath.Dir(location)) {
		location = filepath.Dir(location)
	}
	w.excluded.Store(w.display(location), true)
	return true
}

func (w *walk) excludes(it item) bool {
	isNamed := slices.ContainsFunc(w.options.exclude, func(e exclusion) bool {
		return doublestar.MatchUnvalidated(e.pattern, it.Name) ||
			doublestar.MatchUnvalidated(e.pattern, it.Namespace+"/"+it.Name)
	})
	if isNamed {
		w.excluded.Store(it.Name, true)
	}
	return isNamed || w.excludesPath(it.Place.File)
}

// leftOut returns the paths and the names that the exclusions have met.
func (w *walk) leftOut() (all []string) {
	for name := range w.excluded.Range {
		all = append(all, name.(string))
	}
	slices.Sort(all)
	return all
}
