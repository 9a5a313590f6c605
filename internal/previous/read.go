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
	"strings"

	"github.com/rehook/rehook/internal/output"
	"github.com/rehook/rehook/internal/release"
	"github.com/rehook/rehook/internal/render"
	"github.com/rehook/rehook/internal/yaml"
)

type object = release.Object

// Output is what rehook wrote the last time, as it is now.
type Output struct {
	// Release holds the objects that can be read.
	*release.Release
	// sealed holds, by the Secret that each stands for, the objects that hide a Secret's values.
	sealed map[release.Key]*object
	// opaque is an object of which even the kind and the name are encrypted.
	opaque *object
	// listed holds the files that rehook wrote in a folder, and missing, by kind, one that no longer has its object.
	listed  map[string]bool
	missing map[string]string
}

// Read reads a file or a folder. It returns nil if there is no such file, or no trace of an output in the folder.
func Read(path, namespace string) (*Output, error) {
	info, err := os.Stat(path)
	if _, linkErr := os.Lstat(path); errors.Is(linkErr, fs.ErrNotExist) && path != "-" {
		return nil, nil
	}
	var listed []string
	if err == nil && info.IsDir() {
		if listed, err = output.Written(path); err != nil {
			return nil, err
		}
	}
	inputs, err := render.ReadFiles(os.Stdin, []string{path})
	inputs = slices.DeleteFunc(inputs, func(in yaml.Input) bool {
		if _, isListed := slices.BinarySearch(listed, in.Name); len(listed) > 0 && !isListed {
			// The user's own files may be values or notes.
			if _, _, err := load(namespace, in); err != nil {
				return true
			}
		}
		return in.Name != path && filepath.Base(in.Name) == "kustomization.yaml"
	})
	if err != nil || len(inputs)+len(listed) == 0 {
		return nil, err
	}
	return parse(namespace, listed, inputs...)
}

func parse(namespace string, listed []string, inputs ...yaml.Input) (*Output, error) {
	_, r, err := load(namespace, inputs...)
	if err != nil {
		return nil, err
	}
	if len(r.Objects())+len(listed) == 0 {
		return nil, fmt.Errorf("%s holds no objects. A shell's > empties a file before rehook can read it: "+
			"restore it, and use --output. For a first render, delete it", inputs[0].Name)
	}
	out := &Output{
		Release: r, sealed: map[release.Key]*object{}, listed: map[string]bool{}, missing: map[string]string{},
	}
	holds := map[[2]string]bool{}
	for _, o := range r.Objects() {
		holds[[2]string{o.Place.File, strings.ToLower(o.Kind)}] = true
		out.noteSealed(o)
	}
	for _, file := range listed {
		out.listed[file] = true
		if kind := output.KindInName(file); kind != "" && !holds[[2]string{file, kind}] && out.missing[kind] == "" {
			out.missing[kind] = file
		}
	}
	return out, nil
}

// sopsValue starts each value that SOPS has encrypted.
const sopsValue = "ENC["

func isEncrypted(o *object) bool {
	if o.IsSecret() {
		for _, value := range o.Values() {
			if strings.HasPrefix(value, sopsValue+"AES") {
				return true
			}
		}
	}
	return o.Get("sops") != nil
}

// noteSealed also takes an encrypted object out, so that its cipher text is never taken for a value.
func (out *Output) noteSealed(o *object) {
	for _, ref := range o.Refs() {
		if ref.Relation == release.Makes && o.Kind != "Certificate" {
			out.sealed[ref.Target] = o
		}
	}
	if !isEncrypted(o) {
		return
	}
	out.Remove(o)
	key := o.Key
	key.Name = chartName(o)
	if out.sealed[key] = o; strings.Contains(o.Kind+o.Name+o.Namespace, sopsValue) || o.IsCustom() {
		out.opaque = o
	}
}

// wrote is false for an object in a file that the user has put into rehook's folder.
func (out *Output) wrote(o *object) bool { return len(out.listed) == 0 || out.listed[o.Place.File] }

func load(namespace string, inputs ...yaml.Input) (*yaml.Stream, *release.Release, error) {
	s, err := yaml.Read(yaml.ParseAll, inputs...)
	if err != nil {
		return nil, nil, err
	}
	r, err := release.Load(s, namespace)
	return s, r, err
}
