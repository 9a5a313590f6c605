package application

import (
	"bytes"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/gobwas/glob"

	"github.com/rehook/rehook/internal/yaml"
)

// File is manifests and the name under which messages speak of them.
type File struct {
	Name string
	Data []byte
}

// Directory reads the files that Argo CD's own directory source would.
// It passes over rehook's config file.
func (r Folder) Directory(recurse bool, config string) ([]File, error) {
	return r.directory(directorySource{Recurse: recurse}, config)
}

func (r Folder) directory(options directorySource, config string) ([]File, error) {
	configFile, _ := r.resolve(config)
	var inputs []File
	err := filepath.WalkDir(r.source, func(location string, entry fs.DirEntry, err error) error {
		extension := filepath.Ext(location)
		switch {
		case err != nil || location == r.source:
			return err
		case entry.IsDir() && (!options.Recurse || entry.Name() == ".git"):
			return filepath.SkipDir
		case entry.IsDir() || !options.takes(filepath.ToSlash(location[len(r.source)+1:])):
			return nil
		case extension == ".jsonnet":
			return fmt.Errorf("%s: rehook does not evaluate Jsonnet", r.name(location))
		case !options.DisableExtensionFilter && !slices.Contains([]string{".yaml", ".yml", ".json"}, extension),
			strings.HasPrefix(entry.Name(), ".argocd-source"):
			return nil
		}
		resolved, err := r.confine(location)
		if errors.Is(err, fs.ErrNotExist) {
			return nil // Argo CD passes over a dangling link
		} else if err != nil {
			return fmt.Errorf("%s: %w", r.name(location), err)
		}
		if info, err := os.Stat(resolved); err != nil || !info.Mode().IsRegular() {
			return err
		}
		data, err := r.read(resolved)
		if err == nil && resolved != configFile && !bytes.Contains(data, []byte("+argocd:skip-file-rendering")) &&
			(extension == ".json" || !isOtherYAML(data)) {
			inputs = append(inputs, File{Name: r.name(location), Data: data})
		}
		return err
	})
	return inputs, err
}

// takes matches as Argo CD does: * also matches slashes, and a bad pattern matches nothing.
func (d directorySource) takes(name string) bool {
	matches := func(pattern string) bool {
		compiled, err := glob.Compile(pattern)
		return err == nil && compiled.Match(name)
	}
	return (d.Include == "" || matches(d.Include)) && (d.Exclude == "" || !matches(d.Exclude))
}

// isOtherYAML is Argo CD's test for a file to pass over: it is no manifest, and does not look like a broken one.
func isOtherYAML(data []byte) bool {
	if Mentions(data, "apiVersion:") && Mentions(data, "kind:") && Mentions(data, "metadata:") {
		return false
	}
	_, err := yaml.Read(yaml.ParseOnDemand, yaml.Input{Data: data})
	return err != nil
}

// Mentions says whether a file holds an ASCII word, also in UTF-16.
func Mentions(data []byte, word string) bool {
	return bytes.Contains(data, []byte(word)) ||
		bytes.Contains(data, []byte(strings.Join(strings.Split(word, ""), "\x00")))
}
