package output

import (
	"cmp"
	"fmt"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"

	"github.com/rehook/rehook/internal/release"
)

// WriteObjects gives each object a file. If the engine applies files by their names, ordered keeps the objects' order.
func (f Folder) WriteObjects(r *release.Release, ordered bool) error {
	objects, names := r.Objects(), FileNames{}
	files := make([]File, len(objects))
	prefixes := make([]string, len(objects))
	if ordered {
		prefixes = orderPrefixes(objects)
	}
	for i, o := range objects {
		text, err := o.Text()
		if err != nil {
			return err
		}
		files[i] = File{Path: prefixes[i] + names.Next(r, o), Data: text, Secret: release.HoldsSecretValue(o.Manifest)}
	}
	return f.Sync(r, files)
}

// orderPrefixes numbers the stages, and the kinds within each as Helm orders them, so that a new object renames no
// other file.
// Where a stage goes back to an earlier kind, a new number starts.
func orderPrefixes(objects []*release.Object) []string {
	steps, step := make([]int, len(objects)), 0
	for i, o := range objects {
		if i == 0 || o.Annotation(release.AnnotationStage) != objects[i-1].Annotation(release.AnnotationStage) ||
			release.KindRank(o.Kind) < release.KindRank(objects[i-1].Kind) {
			step++
		}
		steps[i] = step
	}
	prefixes := make([]string, len(objects))
	for i, o := range objects {
		prefixes[i] = fmt.Sprintf("%0*d-%02d-", max(len(strconv.Itoa(step)), 2), steps[i], release.KindRank(o.Kind))
	}
	return prefixes
}

// FileNames gives out the names of files in one folder.
type FileNames map[string]int

var notInFileNames = regexp.MustCompile(`[^a-z0-9.]+`)

// Next returns a new name that is valid on every file system.
func (n FileNames) Next(r *release.Release, o *release.Object) string {
	stem := o.Kind + "-" + cmp.Or(o.Name, o.ChartName())
	if o.Namespace != "" && o.Namespace != r.Namespace {
		stem += "." + o.Namespace
	}
	stem = release.Shorten(notInFileNames.ReplaceAllString(strings.ToLower(stem), "-"), "", 120)
	if n[stem]++; n[stem] > 1 {
		stem += "_" + strconv.Itoa(n[stem])
	}
	return stem + ".yaml"
}

// KindInName returns the kind, in lower case, of the object that a file with a name from [FileNames] was written for.
func KindInName(file string) string {
	kind, _, isObject := strings.Cut(strings.TrimLeft(filepath.Base(file), "0123456789-"), "-")
	if !isObject {
		return ""
	}
	return kind
}
