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
)

const (
	listName   = ".rehook-files"
	listHeader = "# The files that rehook wrote here. It changes and removes no others.\n"
)

// SyncFolder makes dir hold the files, given by slash-separated paths, and removes
// those of an earlier Sync that are not among them. If it fails, dir is as it was.
func SyncFolder(dir string, files map[string][]byte) (err error) {
	held := HoldInterrupt()
	defer held.Release()
	var spare []string // folders to remove at the end, if they are empty
	defer func() {
		for _, folder := range slices.Backward(spare) {
			_ = os.Remove(folder)
		}
	}()
	if err := makeFolder(dir, &spare); err != nil {
		return writeError(dir, err)
	}
	root, err := os.OpenRoot(dir)
	if err != nil {
		return writeError(dir, err)
	}
	defer func() { err = errors.Join(err, root.Close()) }()
	changes, err := plan(root, files)
	if err != nil || len(changes) == 0 {
		return writeError(dir, err)
	}
	var writes []File
	for _, c := range changes {
		f := File{Path: filepath.Join(dir, c.name), Data: c.data, remove: c.remove}
		if path.Dir(c.name) != "." {
			if c.remove {
				spare = append(spare, filepath.Dir(f.Path))
			} else if err := makeFolder(filepath.Dir(f.Path), &spare); err != nil {
				return err
			}
		}
		writes = append(writes, f)
	}
	return (&transaction{interrupted: held.Err}).run(writes)
}

// makeFolder makes a folder and those above it, and notes each that is new.
func makeFolder(dir string, made *[]string) error {
	var missing []string
	for at := filepath.Clean(dir); at != filepath.Dir(at); at = filepath.Dir(at) {
		if _, err := os.Lstat(at); err == nil {
			break
		}
		missing = append(missing, at)
	}
	slices.Reverse(missing)
	*made = append(*made, missing...)
	return os.MkdirAll(dir, 0o777)
}

// Written returns the paths of the files that an earlier Sync left in dir.
// It returns none for a list that Sync would refuse.
func Written(dir string) []string {
	root, err := os.OpenRoot(dir)
	if err != nil {
		return nil
	}
	defer func() { _ = root.Close() }()
	owned, _ := readList(root)
	var paths []string
	for name := range owned {
		paths = append(paths, filepath.Join(dir, name))
	}
	return paths
}

// change writes a file, or removes it.
type change struct {
	name   string
	data   []byte
	remove bool
	old    fs.FileInfo // nil if there is no such file yet
}

// plan finds what must change, and all reasons not to, before anything has.
func plan(root *os.Root, files map[string][]byte) ([]change, error) {
	owned, err := readList(root)
	if err != nil {
		return nil, err
	}
	names := slices.Sorted(maps.Keys(files))
	files = maps.Clone(files)
	files[listName] = []byte(listHeader + strings.Join(names, "\n") + "\n")
	owned[listName] = true

	var changes []change
	for _, name := range slices.Sorted(maps.Keys(owned)) {
		if _, stays := files[name]; !stays {
			// What the user has put in its place is the user's.
			if old, err := plainFile(root, name); err == nil && old != nil {
				changes = append(changes, change{name: name, remove: true, old: old})
			}
		}
	}
	// Stale files go before the list forgets them, and new ones come after it has them.
	for _, name := range append([]string{listName}, names...) {
		old, err := plainFile(root, name)
		if err != nil {
			return nil, err
		}
		if old != nil {
			data, err := root.ReadFile(name)
			switch {
			case err != nil:
				return nil, err
			case bytes.Equal(data, files[name]):
				continue
			case !owned[name]:
				return nil, fmt.Errorf("%s is there already, and rehook did not write it; move it away, or choose another folder", name)
			}
		}
		changes = append(changes, change{name: name, data: files[name], old: old})
	}
	return changes, nil
}

func readList(root *os.Root) (map[string]bool, error) {
	owned := map[string]bool{}
	if info, err := plainFile(root, listName); err != nil || info == nil {
		return owned, err
	}
	text, err := root.ReadFile(listName)
	if err != nil {
		return nil, err
	}
	for i, line := range strings.Split(strings.TrimPrefix(string(text), "\ufeff"), "\n") {
		switch name := strings.TrimSpace(line); {
		case name == "" || strings.HasPrefix(name, "#"):
		case !filepath.IsLocal(name) || path.Clean(name) != name || path.Ext(name) != ".yaml":
			return nil, fmt.Errorf("%s:%d: %q is no file that rehook would write; remove that line", listName, i+1, name)
		default:
			owned[name] = true
		}
	}
	return owned, nil
}

// plainFile returns nil if there is no such file, and an error if a link or anything else is in its way.
func plainFile(root *os.Root, name string) (fs.FileInfo, error) {
	var info fs.FileInfo
	at := ""
	for part := range strings.SplitSeq(name, "/") {
		at = path.Join(at, part)
		var err error
		switch info, err = root.Lstat(at); {
		case errors.Is(err, fs.ErrNotExist):
			return nil, nil
		case err != nil:
			return nil, err
		case info.Mode()&fs.ModeSymlink != 0:
			return nil, fmt.Errorf("%s is a link, and rehook writes through none; move it away", at)
		case at == name && !info.Mode().IsRegular(), at != name && !info.IsDir():
			return nil, fmt.Errorf("%s is in the way of the file %s; move it away", at, name)
		}
	}
	return info, nil
}
