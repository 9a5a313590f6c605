package output

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
)

// WriteFiles replaces all of the files, or the ones that they link to, or none. Each keeps its owner and mode.
//
// All content is first written beside its file, where a full disk, an unwritable folder or an interrupt does no harm.
// What follows is renames, in the order given, and they are taken back if one fails.
func WriteFiles(files ...File) error {
	held := HoldInterrupt()
	defer held.Release()
	return (&transaction{interrupted: held.Err}).run(files)
}

type transaction struct {
	interrupted func() error
	temporary   []string
}

// step changes one file, and needs no more room on the disk to do so.
type step struct{ do, undo func() error }

func (t *transaction) run(files []File) error {
	defer func() {
		for _, path := range t.temporary {
			_ = os.Remove(path) // most have been renamed
		}
	}()
	steps := make([]step, len(files))
	for i, f := range files {
		var err error
		steps[i], err = t.prepare(f, i == len(files)-1)
		if err := cmp.Or(err, t.interrupted()); err != nil {
			return writeError(f.Path, err)
		}
	}
	for i, s := range steps {
		if err := writeError(files[i].Path, s.do()); err != nil {
			return errors.Join(err, t.undo(steps[:i]))
		}
	}
	return nil
}

func (t *transaction) undo(done []step) error {
	var errs []error
	for _, s := range slices.Backward(done) {
		errs = append(errs, s.undo())
	}
	if err := errors.Join(errs...); err != nil {
		t.temporary = nil // they hold the only copy of what was there
		return fmt.Errorf("putting back the files from before: %w", err)
	}
	return nil
}

// prepare returns the step for a file. The last step is never taken back, so it needs no copy of the old content.
func (t *transaction) prepare(f File, isLast bool) (step, error) {
	old, err := os.Stat(f.Path)
	switch {
	case err != nil && (f.remove || !errors.Is(err, fs.ErrNotExist)):
		return step{}, err
	case old != nil && !old.Mode().IsRegular():
		return step{}, errors.New("it is not a regular file")
	}
	path := followLinks(f.Path)
	if f.remove {
		aside := t.beside(path)
		return step{do: renamer(path, aside), undo: renamer(aside, path)}, nil
	}
	fresh, err := t.writeBeside(path, f, old)
	switch {
	case errors.Is(err, errOwner):
		return overwriter(path, f.Data)
	case err != nil || old == nil || isLast:
		return step{do: renamer(fresh, path), undo: func() error { return os.Remove(path) }}, err
	}
	if f.Data, err = os.ReadFile(path); err != nil {
		return step{}, err
	}
	backup, err := t.writeBeside(path, f, old)
	return step{do: renamer(fresh, path), undo: renamer(backup, path)}, err
}

func renamer(from, to string) func() error { return func() error { return os.Rename(from, to) } }

// overwriter serves for a file that the user may write but does not own, since a new file could not have its owner.
func overwriter(path string, data []byte) (step, error) {
	old, err := os.ReadFile(path)
	undo := func() error { return writeInto(path, os.O_TRUNC, old) }
	do := func() error {
		if err := writeInto(path, os.O_TRUNC, data); err != nil {
			return errors.Join(err, undo())
		}
		return nil
	}
	return step{do, undo}, cmp.Or(err, writeInto(path, 0, nil))
}

var errOwner = errors.New("the file belongs to another user or group")

func (t *transaction) beside(path string) string {
	dir, _ := filepath.Split(path)
	name := fmt.Sprintf("%s.rehook-%x.tmp", dir, rand.Uint64())
	t.temporary = append(t.temporary, name)
	return name
}

// writeBeside writes a temporary file with the owner and mode of old, if there is one.
func (t *transaction) writeBeside(path string, f File, old fs.FileInfo) (string, error) {
	name, mode := t.beside(path), fs.FileMode(0o666)
	if f.Secret || old != nil {
		mode = 0o600
	}
	file, err := os.OpenFile(name, os.O_WRONLY|os.O_CREATE|os.O_EXCL, mode)
	if err != nil {
		return "", err
	}
	if _, err = file.Write(f.Data); err == nil && old != nil {
		// Without Sync, a power cut could leave an empty file in the place of the old one.
		err = cmp.Or(file.Sync(), keepOwner(file, old), file.Chmod(old.Mode()))
	}
	return name, cmp.Or(err, file.Close())
}
