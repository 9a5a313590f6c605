package output

import (
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
)

// snapshot returns every file's content, every link's target and every folder.
func snapshot(t *testing.T, dir string) map[string]string {
	t.Helper()
	all := map[string]string{}
	check(t, filepath.WalkDir(dir, func(path string, entry fs.DirEntry, err error) error {
		switch {
		case err != nil || entry.IsDir():
			all[path] = "folder"
		case entry.Type().IsRegular():
			var data []byte
			data, err = os.ReadFile(path)
			all[path] = string(data)
		default:
			all[path], err = os.Readlink(path)
		}
		return err
	}))
	return all
}

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func syncFolder(t *testing.T, dir string, contents map[string][]byte) error {
	t.Helper()
	r, err := load("shop")
	check(t, err)
	var files []File
	for _, name := range slices.Sorted(maps.Keys(contents)) {
		files = append(files, File{Path: name, Data: contents[name]})
	}
	return Folder{Path: dir}.Sync(r, files)
}

var first = map[string][]byte{"a/old.yaml": []byte("old"), "b/same.yaml": []byte("same"), "top.yaml": []byte("1")}

func TestRefusalsChangeNothing(t *testing.T) {
	next := map[string][]byte{"c/new.yaml": []byte("new"), "top.yaml": []byte("2")}
	for name, test := range map[string]struct {
		prepare func(dir, outside string) error
		want    string
	}{
		"a link in a folder's place": {
			func(dir, outside string) error { return os.Symlink(outside, filepath.Join(dir, "c")) }, "c is a link",
		},
		"a link in the place of rehook's file": {func(dir, outside string) error {
			check(t, os.Remove(filepath.Join(dir, "top.yaml")))
			return os.Symlink(filepath.Join(outside, "mine.yaml"), filepath.Join(dir, "top.yaml"))
		}, "top.yaml is a link"},
		"a file in a folder's place": {
			func(dir, _ string) error { return os.WriteFile(filepath.Join(dir, "c"), nil, 0o600) }, "c is in the way",
		},
		"a list that leads outside": {func(dir, _ string) error {
			return os.WriteFile(filepath.Join(dir, listName), []byte("../outside/mine.yaml\n"), 0o600)
		}, listName + ":1"},
	} {
		t.Run(name, func(t *testing.T) {
			base := t.TempDir()
			dir, outside := filepath.Join(base, "out"), filepath.Join(base, "outside")
			check(t, syncFolder(t, outside, map[string][]byte{"mine.yaml": []byte("mine")}))
			check(t, syncFolder(t, dir, first))
			check(t, test.prepare(dir, outside))
			before := snapshot(t, base)
			if err := syncFolder(t, dir, next); err == nil || !strings.Contains(err.Error(), test.want) {
				t.Errorf("got %v, want an error with %q", err, test.want)
			}
			if diff := cmp.Diff(before, snapshot(t, base)); diff != "" {
				t.Error(diff)
			}
		})
	}
}

func TestFailureHalfwayIsTakenBack(t *testing.T) {
	dir := t.TempDir()
	check(t, syncFolder(t, dir, first))
	before := snapshot(t, dir)
	// This name sorts last, and is too long.
	long := "z/" + strings.Repeat("z", 300) + ".yaml"
	err := syncFolder(t, dir, map[string][]byte{"c/new.yaml": nil, "top.yaml": []byte("2"), long: nil})
	if err == nil || !strings.Contains(err.Error(), "too long") {
		t.Fatalf("got %v, want a name that is too long", err)
	}
	if diff := cmp.Diff(before, snapshot(t, dir)); diff != "" {
		t.Error(diff)
	}
}

func TestUnchangedFilesAreNotWritten(t *testing.T) {
	dir := t.TempDir()
	check(t, syncFolder(t, dir, first))
	before, err := os.Stat(filepath.Join(dir, "b", "same.yaml"))
	check(t, err)
	check(t, syncFolder(t, dir, map[string][]byte{"b/same.yaml": []byte("same")}))
	after, err := os.Stat(filepath.Join(dir, "b", "same.yaml"))
	check(t, err)
	if !os.SameFile(before, after) {
		t.Error("the file was replaced")
	}
	if files := snapshot(t, dir); len(files) != 4 {
		t.Errorf("want only the folder, b, its file and the list, got %v", files)
	}
}
