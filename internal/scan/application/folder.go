package application

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"strings"
)

// Folder is an application's folder in a repository. The application may read that repository
// and nothing else: whoever writes it must not get at the files of the machine that renders it.
type Folder struct {
	root   string
	source string // the application's folder
	edits  Edits
}

// Edits is new content for files, by their location. It is read in place of what is on disk.
type Edits map[string][]byte

// OpenFolder returns the root of a repository.
func OpenFolder(root string, edits Edits) (Folder, error) {
	root, err := filepath.Abs(root)
	if err == nil {
		root, err = filepath.EvalSymlinks(root)
	}
	return Folder{root: root, source: root, edits: edits}, err
}

// Root returns the repository's location.
func (r Folder) Root() string { return r.root }

// Dir returns the folder's location.
func (r Folder) Dir() string { return r.source }

// Sub returns another folder of the repository, by a path from this one.
func (r Folder) Sub(name string) (Folder, error) {
	location, err := r.confine(filepath.Join(r.source, name))
	if err != nil {
		return Folder{}, fmt.Errorf("%s: %w", name, err)
	}
	if info, err := os.Stat(location); err != nil || !info.IsDir() {
		return Folder{}, fmt.Errorf("%s is not a folder", name)
	}
	r.source = location
	return r, nil
}

// Open implements [fs.FS] for the whole repository.
func (r Folder) Open(name string) (fs.File, error) {
	location, err := r.resolve("/" + name)
	if err != nil {
		return nil, err
	}
	return os.Open(location)
}

// WorkingFolder finds the root above the working directory. Argo CD may send only a part of
// the repository, so it climbs only as far as the folders bear the names in the source's path.
func WorkingFolder(sourcePath string) (Folder, error) {
	source, err := os.Getwd()
	if err == nil {
		source, err = filepath.EvalSymlinks(source)
	}
	root := source
	for rest := path.Clean("/" + sourcePath); rest != "/" &&
		path.Base(rest) == filepath.Base(root); rest = path.Dir(rest) {
		root = filepath.Dir(root)
	}
	return Folder{root: root, source: source}, err
}

// Has says whether the folder holds a file of that name.
func (r Folder) Has(name string) bool {
	_, err := os.Lstat(filepath.Join(r.source, name))
	return err == nil
}

var errOutside = errors.New("it leads out of the repository")

// locate places a path as Argo CD does: from the source, or if it is absolute from the repository's root.
func (r Folder) locate(name string) (string, error) {
	switch {
	case strings.Contains(name, "://"):
		return "", errors.New("rehook reads only files in the repository, not URLs")
	case path.IsAbs(name):
		return filepath.Join(r.root, name), nil
	}
	return filepath.Join(r.source, name), nil
}

// confine returns a path without its symbolic links, or refuses it. It does not
// tell whether something outside exists.
func (r Folder) confine(location string) (string, error) {
	if !r.contains(location) {
		return "", errOutside
	}
	resolved, err := filepath.EvalSymlinks(location)
	if err == nil && r.contains(resolved) {
		return resolved, nil
	}
	if err == nil {
		return "", errOutside
	}
	if _, err := r.confine(filepath.Dir(location)); err != nil {
		return "", err
	}
	if target, err := os.Readlink(location); err == nil &&
		(filepath.IsAbs(target) || !r.contains(filepath.Join(filepath.Dir(location), target))) {
		return "", errOutside
	}
	return "", fs.ErrNotExist
}

func (r Folder) contains(location string) bool {
	relative, err := filepath.Rel(r.root, location)
	return err == nil && filepath.IsLocal(relative)
}

// resolve turns a parameter's path into a file that may be read.
func (r Folder) resolve(name string) (string, error) {
	location, err := r.locate(name)
	if err == nil {
		location, err = r.confine(location)
	}
	if err != nil {
		return "", fmt.Errorf("%s: %w", name, err)
	}
	return location, nil
}

// ReadFile reads a file that an application names.
func (r Folder) ReadFile(name string) ([]byte, error) {
	location, err := r.resolve(name)
	if err != nil {
		return nil, err
	}
	return r.read(location)
}

// read takes a location that is confined already.
func (r Folder) read(location string) ([]byte, error) {
	if edited, ok := r.edits[location]; ok {
		return edited, nil
	}
	return os.ReadFile(location)
}

// Name returns the folder's path in its repository.
func (r Folder) Name() string {
	if r.source == r.root {
		return "."
	}
	return r.name(r.source)
}

// Confine returns a location without its symbolic links, or an error if that is outside the repository.
func (r Folder) Confine(location string) (string, error) { return r.confine(location) }

// name returns a path as the repository's users know it.
func (r Folder) name(location string) string {
	return filepath.ToSlash(strings.TrimPrefix(location, r.root+string(filepath.Separator)))
}

// confineLinks refuses a folder from which links lead out, since Helm follows them all.
func (r Folder) confineLinks(dir string, seen map[string]bool) error {
	if seen[dir] {
		return nil
	}
	seen[dir] = true
	return filepath.WalkDir(dir, func(location string, entry fs.DirEntry, err error) error {
		if err != nil || entry.Type()&fs.ModeSymlink == 0 {
			return err
		}
		target, err := r.confine(location)
		if errors.Is(err, fs.ErrNotExist) {
			return nil
		} else if err != nil {
			return fmt.Errorf("%s: %w", r.name(location), err)
		}
		return r.confineLinks(target, seen)
	})
}
