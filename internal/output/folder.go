package output

import (
	"bytes"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/rehook/rehook/internal/release"
)

// Folder is where the files of one release go.
type Folder struct {
	Path string
	// ReleaseName is empty if the user gave none.
	ReleaseName string
}

// Sync makes the folder hold the files of a release, whose paths are relative and have slashes. It removes those of
// an earlier Sync that are not among them, and refuses the folder of another release. If it fails, nothing changes.
func (f Folder) Sync(r *release.Release, files []File) error {
	changes, err := f.plan(r, files)
	if err != nil {
		return writeError(f.Path, err)
	}
	held := HoldInterrupt()
	defer held.Release()
	var spare []string // folders that may be empty in the end
	defer func() {
		for _, folder := range slices.Backward(spare) {
			_ = os.Remove(folder) // only if it is empty
		}
	}()
	for i, change := range changes {
		changes[i].Path = filepath.Join(f.Path, change.Path)
		dir := filepath.Dir(changes[i].Path)
		if change.remove && path.Dir(change.Path) != "." {
			spare = append(spare, dir)
		}
		spare = append(spare, missingFolders(dir)...)
		if err := os.MkdirAll(dir, 0o777); err != nil {
			return writeError(dir, err)
		}
	}
	return (&transaction{interrupted: held.Err}).run(changes)
}

// missingFolders returns those of dir and the folders above it that do not exist, outermost first.
func missingFolders(dir string) []string {
	if _, err := os.Lstat(dir); err == nil || dir == filepath.Dir(dir) {
		return nil
	}
	return append(missingFolders(filepath.Dir(dir)), dir)
}

// plan finds what must change, and all reasons not to, before anything has.
func (f Folder) plan(r *release.Release, files []File) ([]File, error) {
	listed, err := f.list()
	if err != nil {
		return nil, err
	}
	next := list{files: map[string]bool{}}
	if next.owner, err = f.claim(listed, r); err != nil {
		return nil, err
	}
	for _, file := range files {
		next.files[file.Path] = true
	}
	// Stale files go before the list forgets them, and new ones come after it has them.
	var changes []File
	for _, name := range slices.Sorted(maps.Keys(listed.files)) {
		// What the user has put in its place is the user's.
		if exists, err := f.has(name); !next.files[name] && err == nil && exists {
			changes = append(changes, File{Path: name, remove: true})
		}
	}
	for _, file := range append([]File{{Path: listName, Data: next.text()}}, files...) {
		switch old, err := f.read(file.Path); {
		case err != nil:
			return nil, err
		case old != nil && bytes.Equal(old, file.Data):
		case old != nil && !listed.files[file.Path] && file.Path != listName:
			return nil, fmt.Errorf("%s is there already, and rehook did not write it; "+
				"move it away, or choose another folder", file.Path)
		default:
			changes = append(changes, file)
		}
	}
	return changes, nil
}

// read returns nil if there is no such file.
func (f Folder) read(name string) ([]byte, error) {
	if exists, err := f.has(name); !exists {
		return nil, err
	}
	return os.ReadFile(filepath.Join(f.Path, name))
}

// has reports whether the file is there. It is an error if a link or anything else is in its way.
func (f Folder) has(name string) (bool, error) {
	at := ""
	for part := range strings.SplitSeq(name, "/") {
		at = path.Join(at, part)
		switch info, err := os.Lstat(filepath.Join(f.Path, at)); {
		case errors.Is(err, fs.ErrNotExist):
			return false, nil
		case err != nil:
			return false, err
		case info.Mode()&fs.ModeSymlink != 0:
			return false, fmt.Errorf("%s is a link, and rehook writes through none; move it away", at)
		case at == name && !info.Mode().IsRegular(), at != name && !info.IsDir():
			return false, fmt.Errorf("%s is in the way of the file %s; move it away", at, name)
		}
	}
	return true, nil
}
