package output

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
)

// File is the new content of a file.
type File struct {
	Path string
	Data []byte
	// Secret is set if Data holds a Secret's values. If the file is new, only its owner can read it.
	Secret bool
	remove bool
}

// WriteFile is [File.Write] for content that is not secret.
func WriteFile(path string, data []byte) error { return File{Path: path, Data: data}.Write() }

// Write is [WriteFiles] for one file, which may also be a device, a pipe or an open descriptor.
func (f File) Write() error {
	existing, err := os.Stat(f.Path)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return writeError(f.Path, err)
	}
	switch target := followLinks(f.Path); {
	case target == "/dev/stdout" || target == "/dev/fd/1":
		// It may be a socket, which cannot be opened again.
		_, err = os.Stdout.Write(f.Data)
	case IsDescriptor(target) || existing != nil && !existing.Mode().IsRegular():
		err = writeInto(f.Path, os.O_APPEND, f.Data)
	default:
		return WriteFiles(f)
	}
	return writeError(f.Path, err)
}

func writeInto(path string, flag int, data []byte) error {
	file, err := os.OpenFile(path, os.O_WRONLY|flag, 0)
	if err != nil {
		return err
	}
	_, err = file.Write(data)
	return errors.Join(err, file.Close())
}

// writeError names the file that the user knows, where err may name a temporary one.
func writeError(path string, err error) error {
	if err == nil {
		return nil
	}
	if cause, ok := errors.AsType[*fs.PathError](err); ok {
		err = cause.Err
	} else if cause, ok := errors.AsType[*os.LinkError](err); ok {
		err = cause.Err
	}
	return fmt.Errorf("writing %s: %w", path, err)
}

// IsDescriptor reports whether the path names an open file descriptor.
func IsDescriptor(path string) bool {
	return path == "/dev/stdout" || path == "/dev/stderr" ||
		strings.HasPrefix(path, "/dev/fd/") || strings.HasPrefix(path, "/proc/self/fd/")
}

// followLinks differs from [filepath.EvalSymlinks] in that the target need not exist yet.
// The caller has ruled out a loop of links.
func followLinks(path string) string {
	for !IsDescriptor(path) {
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
