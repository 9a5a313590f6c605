package scan

import (
	"context"
	"path/filepath"
	"slices"

	"github.com/rehook/rehook/internal/scan/application"
	"github.com/rehook/rehook/internal/scan/discover"
)

// kustomizations follows Flux's Kustomizations from the outermost in, and returns the objects that none of them
// builds. What one builds reaches the cluster with its patches and variables, and not as its file has it.
func (w *walk) kustomizations(ctx context.Context, objects []discover.Object) ([]*Row, []discover.Object) {
	var rows []*Row
	for ctx.Err() == nil {
		objects = slices.DeleteFunc(objects, func(o discover.Object) bool {
			_, isBuilt := w.built.Load(o.From)
			return isBuilt
		})
		var pending, rest []discover.Object
		for _, o := range objects {
			if o.Kind == discover.Kustomization && o.Err == nil {
				pending = append(pending, o)
			} else {
				rest = append(rest, o)
			}
		}
		if len(pending) == 0 {
			break
		}
		outer, inner := w.splitOutermost(pending)
		rows, objects = append(rows, w.follow(ctx, items(outer))...), slices.Concat(rest, inner)
	}
	return rows, objects
}

// splitOutermost tells the Kustomizations that lie in the path of another from those that do not.
func (w *walk) splitOutermost(all []discover.Object) (outer, inner []discover.Object) {
	builders := map[string][]string{} // by path, the files that they come from
	for _, o := range all {
		k, _ := application.Decode[application.Kustomization](o.Text) // its row reports it
		// The root is most often that of another repository.
		dir := filepath.Join(w.root, k.Spec.Path)
		if dir != w.root || k.Spec.SourceRef.Name == application.BootstrapSource {
			builders[dir] = append(builders[dir], o.From)
		}
	}
	for _, o := range all {
		isInner := false
		for dir := o.From; !isInner && dir != filepath.Dir(dir); dir = filepath.Dir(dir) {
			isInner = slices.ContainsFunc(builders[dir], func(from string) bool { return from != o.From })
		}
		if isInner {
			inner = append(inner, o)
		} else {
			outer = append(outer, o)
		}
	}
	if len(outer) == 0 {
		return inner[:1], inner[1:]
	}
	return outer, inner
}
