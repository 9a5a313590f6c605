package render

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/rehook/rehook/internal/yaml"
)

// StdinName stands for standard input in errors and findings.
const StdinName = "stdin"

// ReadFiles reads each path: a file, a folder with its subfolders, or "-" for stdin.
// Inside a folder it leaves out the paths of skip, such as the config file and the output.
func ReadFiles(stdin io.Reader, paths []string, skip ...string) ([]yaml.Input, error) {
	var r reader
	for _, path := range skip {
		if info, err := os.Stat(path); err == nil {
			r.skip = append(r.skip, info)
		}
	}
	for _, path := range paths {
		var err error
		if path == "-" {
			err = r.read(StdinName, stdin)
		} else if info, statErr := os.Stat(path); statErr == nil && info.IsDir() {
			if r.skips(info) {
				return nil, fmt.Errorf(
					"%s is both the input and the output folder, so the next run would read the output back", path)
			}
			err = r.folder(path)
		} else {
			err = r.file(path)
		}
		if err != nil {
			return nil, err
		}
	}
	return r.inputs, nil
}

type reader struct {
	inputs []yaml.Input
	size   int
	skip   []fs.FileInfo
}

func (r *reader) folder(root string) error {
	// With the separator, a root that is a symbolic link is followed.
	root = filepath.Clean(root) + string(filepath.Separator)
	return filepath.WalkDir(root, func(path string, entry fs.DirEntry, err error) error {
		if err != nil || path == root {
			return err
		}
		info, err := os.Stat(path)
		if strings.HasPrefix(entry.Name(), ".") || err == nil && r.skips(info) {
			if entry.IsDir() {
				return filepath.SkipDir
			}
			return nil
		}
		switch isManifest := slices.Contains([]string{".yaml", ".yml", ".json"}, strings.ToLower(filepath.Ext(path))); {
		case err == nil && info.IsDir() && !entry.IsDir():
			return fmt.Errorf("%s is a link to a folder; name it as an argument, or remove it", path)
		case entry.IsDir() || !isManifest:
			return nil
		case err != nil:
			return err
		}
		return r.file(path)
	})
}

func (r *reader) skips(info fs.FileInfo) bool {
	return slices.ContainsFunc(r.skip, func(skipped fs.FileInfo) bool { return os.SameFile(info, skipped) })
}

func (r *reader) file(path string) error {
	file, err := os.Open(path)
	if err != nil {
		return err
	}
	return errors.Join(r.read(path, file), file.Close())
}

func (r *reader) read(name string, in io.Reader) error {
	limited := io.LimitReader(in, int64(yaml.MaxInputBytes-r.size+1))
	buffer := bytes.NewBuffer(make([]byte, 0, expectedSize(in)+2*bytes.MinRead))
	if _, err := buffer.ReadFrom(limited); err != nil {
		return fmt.Errorf("reading %s: %w", name, err)
	}
	data := buffer.Bytes()
	if r.size += len(data); r.size > yaml.MaxInputBytes {
		return yaml.InputTooLarge(name)
	}
	r.inputs = append(r.inputs, yaml.Input{Name: name, Data: data})
	return nil
}

// expectedSize lets a file, and nearly any chart in a pipe, be read into one
// allocation. What is not filled takes no memory.
func expectedSize(in io.Reader) int {
	if file, ok := in.(*os.File); ok {
		if info, err := file.Stat(); err == nil && info.Mode().IsRegular() {
			return int(min(info.Size(), yaml.MaxInputBytes))
		}
	}
	return 8 << 20
}
