package scan

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"
	goyaml "go.yaml.in/yaml/v3"

	"github.com/rehook/rehook/internal/pipeline"
	"github.com/rehook/rehook/internal/scan/application"
	"github.com/rehook/rehook/internal/scan/appset"
	"github.com/rehook/rehook/internal/scan/discover"
	"github.com/rehook/rehook/internal/scan/fetch"
	"github.com/rehook/rehook/internal/yaml"
)

// Settings is what both the flags and the config file's scan section can say, as the user has written it.
type Settings struct {
	Exclude, Values, Cluster []string
	Map, Plugins, Variables  map[string]string
	Generators               []appset.Given

	ArgoCDVersion, ArgoCDNamespace, KubeVersion string
	APIVersions                                 []string

	Accept []string
	FailOn string
	// Since is nil unless it was given. An empty one asks for a full scan.
	Since *string
}

// keys returns the reader of each key of the scan section.
func (s *Settings) keys() map[string]func(*goyaml.Node) error {
	const list, pairs, text = "a list of texts", "a map of texts", "a single value"
	return map[string]func(*goyaml.Node) error{
		"exclude": into(&s.Exclude, list), "values": into(&s.Values, list), "cluster": into(&s.Cluster, list),
		"map": into(&s.Map, pairs), "plugins": into(&s.Plugins, pairs), "variables": into(&s.Variables, pairs),
		"argocdVersion": into(&s.ArgoCDVersion, text), "argocdNamespace": into(&s.ArgoCDNamespace, text),
		"kubeVersion": into(&s.KubeVersion, text), "apiVersions": into(&s.APIVersions, list),
		"generators": s.readGenerators,
		"accept":     into(&s.Accept, list), "failOn": into(&s.FailOn, text), "since": into(&s.Since, text),
	}
}

func into[T any](field *T, form string) func(*goyaml.Node) error {
	return func(node *goyaml.Node) error {
		if node.Decode(field) != nil {
			return errors.New("it must be " + form)
		}
		return nil
	}
}

func (s *Settings) readGenerators(list *goyaml.Node) error {
	var entries []goyaml.Node
	if err := into(&entries, "a list")(list); err != nil {
		return err
	}
	for _, entry := range entries {
		var given appset.Given
		err := readKeys(&entry, map[string]func(*goyaml.Node) error{
			"set": into(&given.Set, "a name or a glob"), "type": into(&given.Type, "a single word"),
			"parameters": into(&given.Parameters, "a list of maps, one for each Application"),
		})
		if err = cmp.Or(err, given.Validate()); err != nil {
			return err
		}
		s.Generators = append(s.Generators, given)
	}
	return nil
}

// lineError is a mistake on a line of the config.
type lineError struct {
	line int
	error
}

func readKeys(section *goyaml.Node, readers map[string]func(*goyaml.Node) error) error {
	var values map[string]goyaml.Node
	if section.Decode(&values) != nil {
		return lineError{section.Line, errors.New("a map is expected here, with each key once")}
	}
	for _, key := range slices.Sorted(maps.Keys(values)) {
		value := values[key]
		if readers[key] == nil {
			known := strings.Join(slices.Sorted(maps.Keys(readers)), ", ")
			return lineError{value.Line, fmt.Errorf("unknown key %q; the keys are %s", key, known)}
		}
		if err := readers[key](&value); errors.As(err, new(lineError)) {
			return err
		} else if err != nil {
			return lineError{value.Line, fmt.Errorf("%s: %w", key, err)}
		}
	}
	return nil
}

// configNames are looked for in the scanned folder, and above it up to the repository's root.
var configNames = []string{"rehook.yaml", "rehook.yml", ".rehook.yaml", ".rehook.yml"}

// isConfig tells a config from a file of that name that holds, say, the Application which installs rehook.
var isConfig = regexp.MustCompile(`(?im)^\W*scan"?:|\bRehookConfig\b|\brehook/v\d`)

// findConfig returns the nearest config with a scan section. One without is that of a release.
func (s *Scanner) findConfig(dir string) (file string, settings *Settings, err error) {
	repository, err := application.OpenFolder(s.root, nil)
	for ; err == nil && contains(s.root, dir); dir = filepath.Dir(dir) {
		for _, name := range configNames {
			file, err := repository.Confine(filepath.Join(dir, name))
			if errors.Is(err, fs.ErrNotExist) {
				continue
			} else if err != nil {
				return "", nil, fmt.Errorf("%s: %w", name, err)
			}
			if settings, err := s.readConfig(file, false); err != nil || settings != nil {
				return file, settings, err
			}
		}
		if dir == s.root {
			break
		}
	}
	return "", nil, err
}

// readConfig returns nil for a file that was come across, and that has no scan section.
func (s *Scanner) readConfig(file string, isNamed bool) (*Settings, error) {
	data, err := os.ReadFile(file)
	if err != nil {
		return nil, err
	}
	name := s.display(file)
	text, err := yaml.Decode(yaml.Input{Name: name, Data: data})
	if err == nil && !isNamed && !isConfig.Match(text) {
		return nil, nil
	}
	config, err := pipeline.ParseConfig(name, data)
	var top struct{ Scan goyaml.Node }
	if err = cmp.Or(err, goyaml.Unmarshal(text, &top)); err != nil || top.Scan.IsZero() && !isNamed {
		return nil, err
	}
	settings := &Settings{ArgoCDVersion: config.ArgoCDVersion}
	if wrong := (lineError{}); !top.Scan.IsZero() && errors.As(readKeys(&top.Scan, settings.keys()), &wrong) {
		return nil, fmt.Errorf("%s:%d: scan: %w", name, wrong.line, wrong.error)
	}
	return settings, nil
}

// configure applies the config file, and the flags over it.
func (s *Scanner) configure(dir string) error {
	file, locateFile := s.options.Config, locate
	var settings *Settings
	var err error
	if file == "" {
		file, settings, err = s.findConfig(dir)
		// Whoever can change the repository must not make scan read outside it.
		locateFile = func(location string) (string, error) {
			repository, err := application.OpenFolder(s.root, nil)
			if err != nil {
				return "", err
			}
			resolved, err := repository.Confine(location)
			if err != nil {
				err = fmt.Errorf("%s: %w", s.display(location), err)
			}
			return resolved, err
		}
	} else if file, err = locate(file); err == nil {
		settings, err = s.readConfig(file, true)
	}
	if err != nil {
		return err
	}
	if settings != nil {
		if err := s.apply(*settings, filepath.Dir(file), locateFile); err != nil {
			return fmt.Errorf("%s: scan: %w", s.display(file), err)
		}
	}
	if err := s.apply(s.options.Flags, s.here, locate); err != nil {
		return fmt.Errorf("--%w", err)
	}
	return nil
}

// apply adds lists to those that are there, and replaces single values. Paths start from base.
// An error starts with the name of the setting.
func (s *Scanner) apply(given Settings, base string, locate func(string) (string, error)) error {
	o := &s.options
	from := func(name string) (string, error) {
		if !filepath.IsAbs(name) {
			name = filepath.Join(base, name)
		}
		return locate(name)
	}
	o.ArgoCDVersion = cmp.Or(given.ArgoCDVersion, o.ArgoCDVersion)
	o.KubeVersion = cmp.Or(given.KubeVersion, o.KubeVersion)
	o.argoCDNamespace = cmp.Or(given.ArgoCDNamespace, o.argoCDNamespace)
	o.APIVersions, o.generators = append(o.APIVersions, given.APIVersions...), append(o.generators, given.Generators...)
	maps.Copy(o.variables, given.Variables)
	for _, pattern := range given.Exclude {
		if pattern == "" || !doublestar.ValidatePattern(filepath.ToSlash(pattern)) {
			return fmt.Errorf("exclude: %q is not a valid glob", pattern)
		}
		o.exclude = append(o.exclude, exclusion{base, pattern})
	}
	if err := o.applyGate(given); err != nil {
		return err
	}
	for name, word := range given.Plugins {
		tool, err := application.ParseTool(word)
		if o.plugins[name] = tool; err != nil {
			return fmt.Errorf("plugins: %w", err)
		}
	}
	for address, name := range given.Map {
		folder, err := from(name)
		if o.Fetch.Folders[fetch.Identity(address)] = folder; err != nil {
			return fmt.Errorf("map: %w", err)
		}
	}
	for _, name := range given.Cluster {
		if err := s.readCluster(from(name)); err != nil {
			return fmt.Errorf("cluster: %w", err)
		}
	}
	for _, text := range given.Values {
		set, err := parseValuesSet(text, from)
		if o.values = append(o.values, set); err != nil {
			return fmt.Errorf("values: %w", err)
		}
	}
	return nil
}

func (s *Scanner) readCluster(file string, err error) error {
	var data []byte
	if err == nil {
		data, err = os.ReadFile(file)
	}
	if err != nil {
		return err
	}
	releases, others, err := discover.ReadCluster(s.display(file), data)
	// An empty file says that there is no cluster Secret. One of other kinds alone does not.
	isEmpty := len(releases)+len(others)+len(discover.FactsIn(file, data)) == 0
	isSecret := func(o discover.Object) bool { return o.Kind == "Secret" }
	s.listsClusters = s.listsClusters || isEmpty || slices.ContainsFunc(others, isSecret)
	s.cluster = append(s.cluster, others...)
	s.live = append(s.live, yaml.Input{Name: file, Data: data})
	for _, live := range releases {
		if live.Kind == discover.Application {
			if s.installed == nil {
				s.installed = map[string]bool{}
			}
			s.installed[live.Name] = s.installed[live.Name] || hasSynced(live)
		}
	}
	return err
}
