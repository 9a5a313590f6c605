// Package previous takes the values that a chart generates from rehook's last output, so that a
// committed render changes only where the chart or its values have.
package previous

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"

	"github.com/rehook/rehook/internal/release"
	"github.com/rehook/rehook/internal/render"
	"github.com/rehook/rehook/internal/yaml"
)

type object = release.Object

// Read reads a file or a folder. It returns nil if there is no such file, or no manifest in the folder.
func Read(path, namespace string) (*release.Release, error) {
	if _, err := os.Lstat(path); errors.Is(err, fs.ErrNotExist) && path != "-" {
		return nil, nil
	}
	inputs, err := render.ReadFiles(os.Stdin, []string{path})
	inputs = slices.DeleteFunc(inputs, func(in yaml.Input) bool { return in.Name != path && filepath.Base(in.Name) == "kustomization.yaml" })
	if err != nil || len(inputs) == 0 {
		return nil, err
	}
	return Parse(namespace, inputs...)
}

// Parse reads output that rehook wrote.
func Parse(namespace string, inputs ...yaml.Input) (*release.Release, error) {
	_, r, err := load(namespace, inputs...)
	if err != nil {
		return nil, err
	}
	if len(r.Objects()) == 0 {
		return nil, fmt.Errorf("%s holds no objects. A shell's > empties a file before rehook can read it: restore it, and use --output. For a first render, delete it", inputs[0].Name)
	}
	for _, o := range r.Objects() {
		if o.Get("sops") != nil {
			return nil, o.Place.Errorf("%s is encrypted; decrypt it first", o)
		}
	}
	return r, nil
}

func load(namespace string, inputs ...yaml.Input) (*yaml.Stream, *release.Release, error) {
	s, err := yaml.Read(yaml.ParseAll, inputs...)
	if err != nil {
		return nil, nil, err
	}
	r, err := release.Load(s, namespace)
	return s, r, err
}
