// Package checkout finds the source tree that the suite runs from.
package checkout

import (
	"errors"
	"os"
	"path/filepath"
)

// Path joins elem to the root of the rehook checkout that holds the working directory.
func Path(elem ...string) (string, error) {
	dir, err := os.Getwd()
	if err != nil {
		return "", err
	}
	for {
		if _, err := os.Stat(filepath.Join(dir, "e2e", "go.mod")); err == nil {
			return filepath.Join(append([]string{dir}, elem...)...), nil
		}
		parent := filepath.Dir(dir)
		if parent == dir {
			return "", errors.New("the suite must run from inside a checkout of rehook")
		}
		dir = parent
	}
}
