package suite

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/rehook/rehook/e2e/checkout"
	"github.com/rehook/rehook/e2e/driver"
	"github.com/rehook/rehook/e2e/manifest"
)

// Input is a release with what is known about it.
type Input struct {
	Release      manifest.Release
	Expectations driver.Expectations
	// Earlier is an earlier version of the chart, for the condition that upgrades from it.
	Earlier manifest.Stream
	// Condition is the one that has been applied to it, if any.
	Condition Condition
}

// Load reads a file, or each in a folder, as the release for the namespace of its own name. The file of the
// same name in the folder earlier beside it is its earlier version. expectations adds folders to the built-in one.
func Load(path string, expectations ...string) ([]Input, error) {
	builtIn, err := checkout.Path("e2e", "expectations")
	if err != nil {
		return nil, err
	}
	files, err := releaseFiles(path)
	if err != nil {
		return nil, err
	}
	inputs := make([]Input, len(files))
	for i, file := range files {
		input := &inputs[i]
		if input.Release, err = manifest.Load(file); err != nil {
			return nil, err
		}
		earlier, err := manifest.Load(filepath.Join(filepath.Dir(file), "earlier", filepath.Base(file)))
		if err != nil && !errors.Is(err, fs.ErrNotExist) {
			return nil, err
		}
		input.Earlier = earlier.Objects
		if input.Expectations, err = driver.LoadExpectations(input.Release.Name,
			append([]string{builtIn}, expectations...)...); err != nil {
			return nil, err
		}
	}
	return inputs, nil
}

func releaseFiles(path string) ([]string, error) {
	if info, err := os.Stat(path); err != nil || !info.IsDir() {
		return []string{path}, err
	}
	entries, err := os.ReadDir(path)
	var files []string
	for _, entry := range entries {
		if extension := filepath.Ext(entry.Name()); extension == ".yaml" || extension == ".yml" {
			files = append(files, filepath.Join(path, entry.Name()))
		}
	}
	if err == nil && len(files) == 0 {
		err = fmt.Errorf("%s holds no .yaml file", path)
	}
	return files, err
}
