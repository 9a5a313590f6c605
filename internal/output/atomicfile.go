package output

import (
	"bufio"
	"cmp"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"math/rand/v2"
	"os"
	"path/filepath"
	"strings"
)

// WriteFile replaces the file at path, or the one that it links to, with the pieces,
// and keeps its mode. A device, a pipe or an open descriptor is written to instead.
func WriteFile(path string, pieces ...[]byte) error {
	err := write(path, func(file io.Writer) error { return JoinPath(file, pieces) })
	if err == nil {
		return nil
	}
	if cause := (*fs.PathError)(nil); errors.As(err, &cause) {
		err = cause.Err // its path may be the temporary file's
	}
	return fmt.Errorf("writing %s: %w", path, err)
}

// JoinPath writes many small pieces in few calls.
func JoinPath(w io.Writer, pieces [][]byte) error {
	out := bufio.NewWriterSize(w, 64<<10)
	for _, piece := range pieces {
		_, _ = out.Write(piece) // Flush returns the first error
	}
	return out.Flush()
}

func write(path string, fill func(io.Writer) error) error {
	existing, err := os.Stat(path)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	target := followLinks(path)
	switch {
	case target == "/dev/stdout" || target == "/dev/fd/1":
		// It may be a socket, which cannot be opened again.
		return fill(os.Stdout)
	case isDescriptor(target) || existing != nil && !existing.Mode().IsRegular():
		file, err := os.OpenFile(path, os.O_WRONLY|os.O_APPEND, 0)
		if err != nil {
			return err
		}
		return errors.Join(fill(file), file.Close())
	}
	return replace(target, fill, existing)
}

func isDescriptor(path string) bool {
	return path == "/dev/stdout" || path == "/dev/stderr" || strings.HasPrefix(path, "/dev/fd/") || strings.HasPrefix(path, "/proc/self/fd/")
}

// followLinks differs from [filepath.EvalSymlinks] in that the target need not exist yet.
func followLinks(path string) string {
	for !isDescriptor(path) {
		target, err := os.Readlink(path)
		if err != nil {
			break
		}
		if dir, _ := filepath.Split(path); !filepath.IsAbs(target) {
			target = dir + target // not cleaned, since dir may be a link too
		}
		path = target
	}
	return path
}

func replace(path string, fill func(io.Writer) error, existing fs.FileInfo) error {
	held := HoldInterrupt()
	defer held.Release()

	dir, _ := filepath.Split(path)
	temporary := fmt.Sprintf("%s.rehook-%x.tmp", dir, rand.Uint64())
	mode := fs.FileMode(0o666)
	if existing != nil {
		mode = existing.Mode().Perm() // from the start, since the content may be secret
	}
	file, err := os.OpenFile(temporary, os.O_WRONLY|os.O_CREATE|os.O_EXCL, mode)
	if err != nil {
		return err
	}
	if existing != nil {
		err = file.Chmod(mode) // despite the umask
	}
	if err == nil {
		err = fill(file)
	}
	if err = cmp.Or(err, file.Sync(), file.Close(), held.Err()); err == nil {
		err = os.Rename(temporary, path)
	}
	if err != nil {
		return errors.Join(err, os.Remove(temporary))
	}
	return nil
}
