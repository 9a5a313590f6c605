package main

import (
	"fmt"
	"os"
	"path/filepath"

	"github.com/rehook/rehook/e2e/checkout"
	"github.com/rehook/rehook/e2e/driver"
	"github.com/rehook/rehook/e2e/manifest"
	"github.com/rehook/rehook/e2e/suite"
)

// fromShell resolves a path against the folder that the command was typed in.
// "go -C e2e" changes the working directory, but leaves PWD as the shell set it.
func fromShell(path string) string {
	if filepath.IsAbs(path) {
		return path
	}
	return filepath.Join(os.Getenv("PWD"), path)
}

func (f flags) inputs() ([]suite.Input, error) {
	builtIn, err := checkout.Path("e2e", "expectations")
	if err != nil {
		return nil, err
	}
	dirs := []string{builtIn}
	for _, dir := range f.expectations {
		if _, err := os.ReadDir(fromShell(dir)); err != nil {
			return nil, err
		}
		dirs = append(dirs, fromShell(dir))
	}
	var inputs []suite.Input
	for _, path := range f.paths {
		files, err := releaseFiles(fromShell(path))
		if err != nil {
			return nil, err
		}
		for _, file := range files {
			var input suite.Input
			if input.Release, err = manifest.Load(file); err != nil {
				return nil, err
			}
			input.Release.AllCRDs = f.allCRDs
			if input.Expectations, err = driver.LoadExpectations(input.Release.Name, dirs...); err != nil {
				return nil, err
			}
			inputs = append(inputs, input)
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
