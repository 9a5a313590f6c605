package application

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"

	"github.com/rehook/rehook/internal/render/sdk"
	"github.com/rehook/rehook/internal/volatile"
)

// HelmOptions is what spec.source.helm says, with the release's name filled in.
type HelmOptions struct {
	ValueFiles, APIVersions                   []string
	Values, ValuesObject                      string
	Set, SetString, SetFile                   map[string]string
	ReleaseName, Namespace, KubeVersion       string
	IgnoreMissingValueFiles                   bool
	SkipCRDs, SkipTests, SkipSchemaValidation bool
	Major                                     sdk.Major

	// Argo CD gives a plugin none of these.
	others     func(ref string) (Folder, error)     // the source with that ref
	download   func(address string) ([]byte, error) // a values file
	inline     []string                             // more values as YAML, after the files
	staged     string                               // the chart with its dependencies, checked for links
	rawSet     []string                             // assignments that get no escapes
	plainFiles bool                                 // ValueFiles has no globs, and a file counts each time
	ownFiles   []string                             // locations of values files, which need not be in the repository
	owner      *Renderer                            // if set, its workers render
	postRender func([]byte) ([]byte, error)
}

// Chart renders a chart as Argo CD's own Helm source would.
type Chart struct {
	Folder
	env      Environment
	renderer *sdk.Renderer
	// Request is the render that Argo CD asks for.
	Request   volatile.Request
	options   HelmOptions
	temporary map[string]string // what each temporary file holds
	remote    *remote           // nil where this process renders
}

// Chart prepares the chart in the folder. Close it after the last render.
func (r Folder) Chart(p HelmOptions, env Environment, isUpgrade bool) (*Chart, error) {
	if p.ReleaseName == "" {
		return nil, errors.New("the release has no name: ARGOCD_APP_NAME is not set, nor the parameter releaseName")
	}
	if p.staged == "" {
		if err := r.confineLinks(r.source, map[string]bool{}); err != nil {
			return nil, err
		}
	}
	s := &Chart{Folder: r, env: env, options: p, temporary: map[string]string{}, renderer: sdk.NewRenderer(),
		Request: volatile.Request{
			Name: p.ReleaseName, Chart: cmp.Or(p.staged, r.source), IsUpgrade: isUpgrade,
			Namespace: cmp.Or(p.Namespace, env("ARGOCD_APP_NAMESPACE")),
		}}
	helm := s.renderer
	helm.Helm = p.Major
	helm.IncludeCRDs, helm.SkipTests, helm.SkipSchemaValidation = !p.SkipCRDs, p.SkipTests, p.SkipSchemaValidation
	helm.KubeVersion = cmp.Or(p.KubeVersion, env("KUBE_VERSION"))
	if helm.APIVersions = p.APIVersions; len(p.APIVersions) == 0 {
		helm.APIVersions = strings.FieldsFunc(env("KUBE_API_VERSIONS"), func(c rune) bool { return c == ',' })
	}
	helm.Vet = s.vet
	if p.owner != nil && p.owner.WorkCommand != "" {
		s.remote = &remote{owner: p.owner}
	}
	helm.Values.Values = append(s.assignments(p.Set), p.rawSet...)
	helm.Values.StringValues = s.assignments(p.SetString)
	if err := s.addFiles(); err != nil {
		s.Close()
		return nil, err
	}
	return s, nil
}

func (s *Chart) addFiles() (err error) {
	p, values := s.options, &s.renderer.Values
	if values.FileValues, err = s.fileAssignments(p.SetFile); err != nil {
		return fmt.Errorf("the parameter fileParameters: %w", err)
	}
	if values.ValueFiles, err = s.valueFiles(p.ValueFiles, p.IgnoreMissingValueFiles); err != nil {
		return fmt.Errorf("the parameter valueFiles: %w", err)
	}
	values.ValueFiles = append(values.ValueFiles, p.ownFiles...)
	for _, inline := range append(slices.Clone(p.inline), cmp.Or(p.ValuesObject, p.Values)) {
		if inline == "" {
			continue
		}
		file, err := s.write("the inline values", []byte(inline))
		if err != nil {
			return err
		}
		values.ValueFiles = append(values.ValueFiles, file)
	}
	return nil
}

// Render implements [volatile.Renderer].
func (s *Chart) Render(ctx context.Context, request volatile.Request) (rendered volatile.Rendered, err error) {
	if s.remote != nil {
		rendered, err = s.remote.render(ctx, s, request)
	} else {
		rendered, err = s.renderer.Render(ctx, request)
	}
	if err == nil && s.options.postRender != nil {
		rendered.Manifests, err = s.options.postRender(rendered.Manifests)
	}
	return rendered, s.inUsersWords(err)
}

// inUsersWords replaces the names of temporary files and folders.
func (s *Chart) inUsersWords(err error) error {
	if staged := s.options.staged; err != nil && staged != "" && strings.Contains(err.Error(), staged) {
		err = errors.New(strings.ReplaceAll(err.Error(), staged, filepath.Base(s.source)))
	}
	for file, content := range s.temporary {
		if err != nil && strings.Contains(err.Error(), file) {
			err = errors.New(strings.ReplaceAll(err.Error(), file, content))
		}
	}
	return err
}

func (s *Chart) write(content string, data []byte) (string, error) {
	file, err := os.CreateTemp("", "rehook-values-*.yaml")
	if err != nil {
		return "", err
	}
	s.temporary[file.Name()] = content
	_, err = file.Write(data)
	return file.Name(), errors.Join(err, file.Close())
}

// Close removes the temporary files.
func (s *Chart) Close() {
	if s.remote != nil {
		s.remote.close()
	}
	for file := range s.temporary {
		_ = os.Remove(file)
	}
}

// place returns the folder from which a values file is named, and its name there.
func (s *Chart) place(name string) (Folder, string, error) {
	if !strings.HasPrefix(name, "$") || strings.HasPrefix(strings.TrimLeft(name, "${"), buildVariablePrefix) {
		return s.Folder, s.env.expand(name), nil
	}
	if s.options.others == nil {
		return Folder{}, "", errors.New(
			"a plugin gets no other sources from Argo CD; use rehook's Helm stand-in")
	}
	ref, rest, _ := strings.Cut(name[1:], "/")
	folder, err := s.options.others(ref)
	return folder, "/" + s.env.expand(rest), err
}

// files returns the files that a name, a glob or a URL stands for.
func (s *Chart) files(name string, isGlob bool) ([]string, error) {
	folder, name, err := s.place(name)
	if err != nil {
		return nil, err
	}
	if s.options.download == nil || !strings.Contains(name, "://") {
		return folder.matches(name, isGlob)
	}
	data, err := s.options.download(name)
	if err != nil {
		return nil, err
	}
	file, err := s.write(name, data)
	return []string{file}, err
}

// valueFiles resolves names and globs. A file counts once: where it is first named by itself, or else first matched.
func (s *Chart) valueFiles(names []string, ignoreMissing bool) ([]string, error) {
	var files []string
	isNamed := map[string]bool{}
	for _, name := range names {
		isGlob := !s.options.plainFiles && strings.ContainsAny(name, "*?[")
		matches, err := s.files(name, isGlob)
		if err != nil && (!ignoreMissing || !errors.Is(err, fs.ErrNotExist)) {
			return nil, fmt.Errorf("%s: %w", name, err)
		}
		for _, match := range matches {
			if i := slices.Index(files, match); i < 0 || s.options.plainFiles {
				files = append(files, match)
			} else if !isGlob && !isNamed[match] {
				files = append(slices.Delete(files, i, i+1), match)
			}
			isNamed[match] = isNamed[match] || !isGlob
		}
	}
	return files, nil
}

func (r Folder) matches(name string, isGlob bool) ([]string, error) {
	location, err := r.locate(name)
	if err != nil {
		return nil, err
	}
	matches := []string{location}
	if isGlob && r.contains(location) {
		if matches, err = doublestar.Glob(os.DirFS(r.root), r.name(location), doublestar.WithNoFollow()); err != nil {
			return nil, err
		} else if len(matches) == 0 {
			return nil, fs.ErrNotExist
		}
		for i, match := range matches {
			matches[i] = filepath.Join(r.root, match)
		}
	}
	for i, match := range matches {
		if matches[i], err = r.confine(match); err != nil {
			return nil, err
		}
	}
	return matches, nil
}

func (s *Chart) fileAssignments(files map[string]string) ([]string, error) {
	var all []string
	for _, key := range slices.Sorted(maps.Keys(files)) {
		// Helm would read the rest of such a key as a path.
		if strings.ContainsAny(key, "=,") || strings.HasSuffix(key, `\`) {
			return nil, fmt.Errorf("%q is not the name of a value", key)
		}
		found, err := s.files(files[key], false)
		if err != nil {
			return nil, fmt.Errorf("%s: %w", files[key], err)
		}
		all = append(all, key+"="+strings.NewReplacer(`\`, `\\`, ",", `\,`).Replace(found[0]))
	}
	return all, nil
}

// assignments writes values for --set. As in Argo CD, a comma is text unless the value is a {list}.
func (s *Chart) assignments(values map[string]string) []string {
	var all []string
	for _, key := range slices.Sorted(maps.Keys(values)) {
		value := s.env.expand(values[key])
		if !strings.HasPrefix(value, "{") || !strings.HasSuffix(value, "}") {
			value = strings.NewReplacer(`\,`, `\,`, ",", `\,`).Replace(value)
		}
		all = append(all, key+"="+value)
	}
	return all
}

const buildVariablePrefix = "ARGOCD_APP_"

// Environment gives the variables that Argo CD sets for a build, by name.
type Environment func(name string) string

// expand knows only what Argo CD says of the application, never the rest of the environment.
func (e Environment) expand(text string) string {
	known := []string{
		"NAME", "NAMESPACE", "PROJECT_NAME", "REVISION", "REVISION_SHORT", "REVISION_SHORT_8",
		"SOURCE_PATH", "SOURCE_REPO_URL", "SOURCE_TARGET_REVISION",
	}
	return os.Expand(text, func(name string) string {
		if rest, ok := strings.CutPrefix(name, buildVariablePrefix); ok && slices.Contains(known, rest) {
			return e(name)
		} else if name == "$" {
			return name
		}
		return ""
	})
}
