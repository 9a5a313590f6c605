package previous

import (
	"maps"
	"slices"
	"strconv"

	"github.com/rehook/rehook/internal/release"
	"github.com/rehook/rehook/internal/yaml"
)

// follow lets Jobs and pods follow the Secrets that they use, by comparing those with the previous output.
// No digest could do that without confirming a guessed value.
func (w *work) follow() error {
	edits := map[int][]edit{}
	for _, e := range w.edits {
		edits[e.position] = append(edits[e.position], e)
	}
	first, isSame := w.first.Objects(), map[*object]bool{}
	for position, o := range first {
		if !o.IsConfig() {
			continue
		}
		old := w.olds[position]
		isSame[o] = old == nil && !w.printed[position] ||
			old != nil && haveSameValues(w.objects[position], edits[position], old)
		if old == nil || !o.IsSecret() || o.HasAnnotation(release.AnnotationRevision) {
			continue
		}
		revision, _ := strconv.Atoi(old.Annotation(release.AnnotationRevision))
		if !isSame[o] && slices.ContainsFunc(w.first.Users(o.Key), (*object).IsRunnable) {
			revision = max(revision, 1) + 1
		}
		if revision > 1 {
			w.revisions[position] = revision
		}
	}
	staysSame := release.Checksummed(w.first,
		func(config *object) bool { return isSame[config] },
		func(all []bool) bool { return !slices.Contains(all, false) })
	return w.followChecksums(func(f *field) bool { return staysSame(first[f.position]) })
}

// followChecksums decides on each checksum whose inputs are not recorded. It keeps the old one
// where the new one differs by chance alone.
func (w *work) followChecksums(staysSame func(*field) bool) error {
	checksums := slices.DeleteFunc(slices.Clone(w.fields), func(f *field) bool { return !f.isOpenChecksum() || f.kept })
	if len(checksums) == 0 {
		return nil
	}
	if err := w.findNew(); err != nil {
		return err
	}
	for _, f := range checksums {
		if f.hasOld && w.isNew[f] && staysSame(f) {
			f.kept = true
			w.edits = slices.DeleteFunc(w.edits, func(e edit) bool {
				return e.position == f.position && slices.Equal(e.path, f.Path)
			})
			w.edits = append(w.edits, edit{f.position, f.Path, f.oldNode()})
		}
	}
	return nil
}

func haveSameValues(o *object, edits []edit, old *object) bool {
	root := yaml.Clone(o.Get())
	for _, e := range edits {
		e.apply(root)
	}
	return maps.Equal(maps.Collect(release.ValuesIn(root)), maps.Collect(old.Values())) &&
		yaml.Equal(yaml.Get(root, "binaryData"), old.Get("binaryData"))
}
