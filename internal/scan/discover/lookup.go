package discover

import (
	"bytes"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/rehook/rehook/internal/scan/application"
)

// Lookup finds what an object of Flux's refers to: among what was read together with it, or else in the nearest
// file of the repository. The cluster's objects fill in what is missing there, or encrypted.
func (f *Finder) Lookup(release Object) application.Lookup {
	return func(id application.ObjectID) ([]byte, error) {
		candidates := named(release.Beside, id)
		if len(candidates) == 0 {
			all := f.others().byName[application.ObjectID{Kind: id.Kind, Name: id.Name}]
			candidates = nearest(named(all, id), release.Place.File)
		}
		if live := named(f.Cluster, id); len(live) > 0 && (len(candidates) == 0 || candidates[0].IsEncrypted) {
			candidates = live
		}
		if len(candidates) == 0 {
			return nil, application.ErrNotFound
		}
		for _, other := range candidates[1:] {
			if !bytes.Equal(other.Text, candidates[0].Text) && !candidates[0].IsEncrypted {
				name := func(o Object) string {
					return strings.TrimPrefix(o.Place.File, f.Repository.Root()+string(filepath.Separator))
				}
				return nil, fmt.Errorf("both %s and %s hold one", name(candidates[0]), name(other))
			}
		}
		return candidates[0].readable()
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
		within := slices.DeleteFunc(slices.Clone(all), func(o Object) bool {
			return !strings.HasPrefix(o.Place.File, dir+string(filepath.Separator))
		})
		if len(within) > 0 {
			return within
		}
	}
	return all
}

// referables is the repository's objects that applications may refer to.
type referables struct {
	all []Object
	// byName has keys without a namespace.
	byName           map[application.ObjectID][]Object
	argoCDNamespaces map[string]bool
}

func (f *Finder) others() referables {
	r, _ := f.referables.Do(struct{}{}, func() (referables, error) {
		r := referables{byName: map[application.ObjectID][]Object{}, argoCDNamespaces: map[string]bool{}}
		for _, file := range f.list(f.Repository.Root()).files {
			// A file that cannot be read holds nothing to refer to, and the lookup then says so.
			if data, _, _ := f.content(file); application.Mentions(data, "apiVersion") {
				_, others, _ := read(file, data)
				r.all = append(r.all, others...)
			}
		}
		for _, o := range r.all {
			key := application.ObjectID{Kind: o.Kind, Name: o.Name}
			r.byName[key] = append(r.byName[key], o)
		}
		for _, o := range slices.Concat(r.all, f.Cluster) {
			if o.Namespace != "" && (o.Kind == "AppProject" || o.IsCluster || o.Name == "argocd-cm") {
				r.argoCDNamespaces[o.Namespace] = true
			}
		}
		return r, nil
	})
	return r
}
