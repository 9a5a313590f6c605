package discover

import (
	"bytes"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/rehook/rehook/internal/scan/application"
)

// Lookup finds what a HelmRelease refers to: among what was read together with it, or else in the nearest file of the repository.
func (f *Finder) Lookup(release Object) application.Lookup {
	return func(id application.ObjectID) ([]byte, error) {
		candidates := named(release.Beside, id)
		if len(candidates) == 0 {
			candidates = nearest(named(f.referable()[application.ObjectID{Kind: id.Kind, Name: id.Name}], id), release.Place.File)
		}
		if len(candidates) == 0 {
			return nil, application.ErrNotFound
		}
		for _, other := range candidates[1:] {
			if !bytes.Equal(other.Text, candidates[0].Text) {
				name := func(o Object) string {
					return strings.TrimPrefix(o.Place.File, f.Repository.Root()+string(filepath.Separator))
				}
				return nil, fmt.Errorf("both %s and %s hold one", name(candidates[0]), name(other))
			}
		}
		return candidates[0].Text, nil
	}
}

// named prefers the same namespace. A file may leave that to whatever applies it.
func named(all []Object, id application.ObjectID) []Object {
	var same, open []Object
	for _, o := range all {
		if o.ObjectID == id {
			same = append(same, o)
		} else if o.Kind == id.Kind && o.Name == id.Name && (o.Namespace == "" || id.Namespace == "") {
			open = append(open, o)
		}
	}
	if len(same) > 0 {
		return same
	}
	return open
}

// nearest returns the objects that share the innermost folder with a file.
func nearest(all []Object, file string) []Object {
	for dir := filepath.Dir(file); dir != filepath.Dir(dir); dir = filepath.Dir(dir) {
		within := slices.DeleteFunc(slices.Clone(all), func(o Object) bool { return !strings.HasPrefix(o.Place.File, dir+string(filepath.Separator)) })
		if len(within) > 0 {
			return within
		}
	}
	return all
}

// referable returns the repository's Flux sources, ConfigMaps and Secrets, by kind and name.
func (f *Finder) referable() map[application.ObjectID][]Object {
	all, _ := f.referables.Do(struct{}{}, func() (map[application.ObjectID][]Object, error) {
		all := map[application.ObjectID][]Object{}
		for _, file := range f.list(f.Repository.Root()).files {
			// A file that cannot be read holds nothing to refer to, and the lookup then says so.
			data, _, _ := f.content(file)
			_, others, _ := read(file, data)
			for _, o := range others {
				key := application.ObjectID{Kind: o.Kind, Name: o.Name}
				all[key] = append(all[key], o)
			}
		}
		return all, nil
	})
	return all
}
