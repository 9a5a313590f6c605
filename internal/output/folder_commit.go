package output

import (
	"errors"
	"fmt"
	"io/fs"
	"math/rand/v2"
	"os"
	"path"
	"slices"
	"strconv"
)

// commit first writes all new content aside, where a full disk does no harm.
// Then it only renames, and takes the renames back if one fails.
func commit(root *os.Root, changes []change) (err error) {
	held := HoldInterrupt()
	defer held.Release()

	t := &transaction{root: root, scratch: fmt.Sprintf(".rehook-%x.tmp", rand.Uint64())}
	if err := root.Mkdir(t.scratch, 0o700); err != nil {
		return err
	}
	defer func() {
		if err != nil {
			if undoErr := t.rollBack(); undoErr != nil {
				err = fmt.Errorf("%w; the files from before are in %s: %w", err, t.scratch, undoErr)
				return
			}
		}
		err = errors.Join(err, root.RemoveAll(t.scratch))
	}()
	for i, c := range changes {
		if err := t.prepare(t.aside("new", i), c); err != nil {
			return err
		}
	}
	if err := held.Err(); err != nil {
		return err
	}
	for i, c := range changes {
		if err := t.apply(i, c); err != nil {
			return err
		}
	}
	for _, c := range changes {
		if dir := path.Dir(c.name); c.remove && dir != "." {
			_ = root.Remove(dir) // only if it is empty
		}
	}
	return nil
}

type transaction struct {
	root    *os.Root
	scratch string
	undo    []func() error
}

func (t *transaction) aside(kind string, i int) string {
	return path.Join(t.scratch, kind+strconv.Itoa(i))
}

func (t *transaction) prepare(name string, c change) error {
	if c.remove {
		return nil
	}
	if err := t.root.WriteFile(name, c.data, 0o666); err != nil || c.old == nil {
		return err
	}
	return t.root.Chmod(name, c.old.Mode().Perm())
}

func (t *transaction) apply(i int, c change) error {
	if c.old != nil {
		if err := t.rename(c.name, t.aside("old", i)); err != nil || c.remove {
			return err
		}
	}
	dir := path.Dir(c.name)
	if err := t.root.Mkdir(dir, 0o777); err == nil {
		t.undo = append(t.undo, func() error { return t.root.Remove(dir) })
	} else if !errors.Is(err, fs.ErrExist) {
		return err
	}
	return t.rename(t.aside("new", i), c.name)
}

func (t *transaction) rename(from, to string) error {
	err := t.root.Rename(from, to)
	if err == nil {
		t.undo = append(t.undo, func() error { return t.root.Rename(to, from) })
	}
	return err
}

func (t *transaction) rollBack() error {
	var errs []error
	for _, undo := range slices.Backward(t.undo) {
		errs = append(errs, undo())
	}
	return errors.Join(errs...)
}
