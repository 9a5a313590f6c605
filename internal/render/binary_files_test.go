package render

import (
	"os"
	"slices"
	"testing"
	"testing/fstest"
)

// Helm applies .helmignore to a folder, and not to the package that is made of it.
func TestAFolderIsReadWithoutWhatHelmIgnores(t *testing.T) {
	dir := t.TempDir()
	if err := os.CopyFS(dir, fstest.MapFS{
		".helmignore": {Data: []byte("*.bak\nci/\n")}, "Chart.yaml": {}, "ci/values.yaml": {},
		"templates/a.yaml": {}, "templates/a.bak": {}, "templates/.a.swp": {},
	}); err != nil {
		t.Fatal(err)
	}
	files, err := (&fileReader{left: maxBytes}).readChart(dir)
	var names []string
	for _, f := range files {
		names = append(names, f.name)
	}
	if want := []string{".helmignore", "Chart.yaml", "templates/a.yaml"}; err != nil || !slices.Equal(names, want) {
		t.Errorf("got %q and %v, want %q", names, err, want)
	}
}
