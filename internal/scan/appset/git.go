package appset

import (
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"path"
	"slices"
	"strings"

	"sigs.k8s.io/yaml"
)

type gitGenerator struct {
	RepoURL         string            `json:"repoURL"`
	Revision        string            `json:"revision"`
	Directories     []pattern         `json:"directories"`
	Files           []pattern         `json:"files"`
	PathParamPrefix string            `json:"pathParamPrefix"`
	Values          map[string]string `json:"values"`
}

type pattern struct {
	Path    string `json:"path"`
	Exclude bool   `json:"exclude"`
}

func (e *expansion) git(g *gitGenerator) ([]object, error) {
	if len(g.Directories)+len(g.Files) == 0 {
		return nil, errors.New("it needs directories or files")
	}
	repository, err := e.Repository(g.RepoURL, g.Revision)
	if err != nil {
		return nil, err
	}
	key := [2]string{g.RepoURL, g.Revision}
	if e.files[key] == nil {
		if e.files[key], err = listFiles(repository); err != nil {
			return nil, err
		}
	}
	var all []object
	if len(g.Directories) > 0 {
		for _, dir := range matching(directories(e.files[key]), g.Directories, matchesPath) {
			all = append(all, e.withPath(object{}, g.PathParamPrefix, dir, ""))
		}
	} else if all, err = e.gitFiles(g, repository, matching(e.files[key], g.Files, matchesPathspec)); err != nil {
		return nil, err
	}
	return all, e.addValues(all, g.Values)
}

func (e *expansion) gitFiles(g *gitGenerator, repository fs.FS, files []string) ([]object, error) {
	var all []object
	for _, file := range files {
		data, err := fs.ReadFile(repository, file)
		if err != nil {
			return nil, err
		}
		elements := make([]object, 1)
		if yaml.Unmarshal(data, &elements[0]) != nil && yaml.Unmarshal(data, &elements) != nil {
			return nil, fmt.Errorf("%s is neither a map nor a list of maps", file)
		}
		for _, element := range elements {
			all = append(all, e.withPath(e.inLanguage(element), g.PathParamPrefix, path.Dir(file), path.Base(file)))
		}
	}
	return all, nil
}

func (e *expansion) withPath(parameters object, prefix, dir, file string) object {
	parts := object{"basename": path.Base(dir), "basenameNormalized": normalize(path.Base(dir))}
	if file != "" {
		parts["filename"], parts["filenameNormalized"] = file, normalize(file)
	}
	if e.Spec.GoTemplate {
		parts["path"], parts["segments"] = dir, strings.Split(dir, "/")
		if prefix == "" {
			parameters["path"] = parts
		} else {
			parameters[prefix] = object{"path": parts}
		}
		return parameters
	}
	name := strings.TrimPrefix(prefix+".path", ".")
	parameters[name] = dir
	for key, value := range parts {
		parameters[name+"."+key] = value
	}
	for i, segment := range strings.Split(dir, "/") {
		parameters[fmt.Sprintf("%s[%d]", name, i)] = segment
	}
	return parameters
}

func listFiles(repository fs.FS) ([]string, error) {
	var files []string
	err := fs.WalkDir(repository, ".", func(name string, entry fs.DirEntry, err error) error {
		if err == nil && entry.IsDir() && entry.Name() == ".git" {
			return fs.SkipDir
		} else if err == nil && !entry.IsDir() {
			files = append(files, name)
		}
		return err
	})
	slices.Sort(files)
	return files, err
}

// directories goes by the files, since git has no empty folders. The controller passes over hidden ones.
func directories(files []string) []string {
	all := map[string]bool{}
	for _, file := range files {
		for dir := path.Dir(file); dir != "." && !all[dir]; dir = path.Dir(dir) {
			if !strings.Contains("/"+dir, "/.") {
				all[dir] = true
			}
		}
	}
	return slices.Sorted(maps.Keys(all))
}

func matching(names []string, patterns []pattern, matches func(pattern, name string) bool) []string {
	var found []string
	for _, name := range names {
		by := func(exclude bool) bool {
			return slices.ContainsFunc(patterns, func(p pattern) bool {
				return p.Exclude == exclude && matches(p.Path, name)
			})
		}
		if by(false) && !by(true) {
			found = append(found, name)
		}
	}
	return found
}

func matchesPath(pattern, name string) bool {
	matched, _ := path.Match(pattern, name) // the controller passes over a bad pattern too
	return matched
}

// matchesPathspec is git ls-files, which the controller uses by default: * also matches slashes, and a folder matches
// its files.
func matchesPathspec(pattern, name string) bool {
	pattern = path.Clean(pattern)
	flat := strings.NewReplacer("/", "\x00", "[!", "[^")
	return pattern == "." || strings.HasPrefix(name+"/", pattern+"/") ||
		matchesPath(flat.Replace(pattern), flat.Replace(name))
}
