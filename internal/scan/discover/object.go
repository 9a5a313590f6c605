// Package discover finds the Applications, ApplicationSets and HelmReleases of a repository.
package discover

import (
	"errors"
	"fmt"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/rehook/rehook/internal/scan/application"
	"github.com/rehook/rehook/internal/yaml"
)

// The kinds that make a release.
const (
	Application    = "Application"
	ApplicationSet = "ApplicationSet"
	HelmRelease    = "HelmRelease"
)

const (
	groupArgo       = "argoproj.io"
	groupFluxHelm   = "helm.toolkit.fluxcd.io"
	groupFluxSource = "source.toolkit.fluxcd.io"
)

// Object is one of those kinds, or something in which one may have been missed.
type Object struct {
	application.ObjectID
	// Text is its YAML or JSON.
	Text  []byte
	Place Place
	// IsLive says that it was read from a cluster.
	IsLive bool
	// Owner is the ApplicationSet that a live Application belongs to.
	Owner string
	// Beside holds what was read together with a HelmRelease, and that it may refer to.
	Beside []Object
	// Err is why it cannot be read.
	Err error
}

// Place is where an object is written.
type Place struct {
	// File is a location on disk, or the name of standard input.
	File string
	Line int
	// Index counts the file's objects. It is -1 if the file does not spell the object out, as a template does not.
	Index int
	// Via names what made the object of that file: an ApplicationSet, a chart or a kustomization.
	Via string
}

var releaseKind = regexp.MustCompile(`(?i)^\W*(Application|ApplicationSet|HelmRelease)s?\W*$`)

// read returns the objects of a file that make a release, and those that a HelmRelease may refer to.
func read(file string, data []byte) (releases, others []Object, err error) {
	s, err := yaml.Read(yaml.ParseOnDemand, yaml.Input{Name: filepath.Base(file), Data: data})
	if err != nil {
		return nil, nil, err
	}
	for i, m := range s.Manifests() {
		group, _, _ := strings.Cut(yaml.Text(m.Get("apiVersion")), "/")
		kind, metadata := yaml.Text(m.Get("kind")), m.Get("metadata")
		// A misspelt kind is reported, not passed over.
		isRelease := (group == groupArgo || group == groupFluxHelm) && releaseKind.MatchString(kind)
		if !isRelease && group != groupFluxSource && (group != "v1" || kind != "ConfigMap" && kind != "Secret") {
			continue
		}
		o := Object{
			ObjectID: application.ObjectID{Kind: kind, Namespace: yaml.Text(metadata, "namespace"), Name: yaml.Text(metadata, "name")},
			Place:    Place{File: file, Line: m.Place.Line, Index: i},
		}
		if o.Text, err = m.Text(); err != nil {
			return nil, nil, err
		}
		if !isRelease {
			others = append(others, o)
			continue
		}
		o.IsLive = yaml.Get(metadata, "uid") != nil || len(yaml.Items(m.Get("status", "conditions"))) > 0 || m.Get("status", "sync") != nil
		for _, owner := range yaml.Items(metadata, "ownerReferences") {
			if yaml.Text(owner, "kind") == ApplicationSet {
				o.Owner = yaml.Text(owner, "name")
			}
		}
		if kind != Application && kind != ApplicationSet && kind != HelmRelease {
			o.Err = fmt.Errorf("its kind %q is misspelt", kind)
		} else if o.Name == "" {
			o.Err = errors.New("it has no metadata.name")
		}
		releases = append(releases, o)
	}
	for i := range releases {
		releases[i].Beside = others
	}
	return releases, others, s.Err()
}

// Read returns the objects of an input that the user has named. One that is not YAML is an error.
func Read(file string, data []byte) ([]Object, error) {
	releases, _, err := read(file, data)
	return releases, err
}

func mentionsRelease(data []byte) bool {
	return application.Mentions(data, groupArgo+"/v1") || application.Mentions(data, groupFluxHelm+"/")
}

// topLevel matches a file that is meant as such an object, and not as a chart's values that hold one.
var topLevel = regexp.MustCompile(`(?m)^(?:\W?|\s*")kind"?: *["']?(Application|ApplicationSet|HelmRelease|\w*List)\b|\A\W*[{\[]\s*["a-z]`)

// inFile returns the objects of a file that was come across. If that is broken, it returns one that says so.
func inFile(file string, data []byte) []Object {
	if !mentionsRelease(data) {
		return nil
	}
	releases, _, err := read(file, data)
	if err != nil && topLevel.MatchString(strings.ReplaceAll(string(data), "\x00", "")) {
		return []Object{unreadable("File", file, err)}
	}
	return releases
}

func unreadable(kind, location string, err error) Object {
	return Object{ObjectID: application.ObjectID{Kind: kind, Name: filepath.Base(location)}, Place: Place{File: location, Line: 1, Index: -1}, Err: err}
}

// InRender returns the objects among a source's manifests. Those that no file of the repository
// spells out are placed at parent.
func (f *Finder) InRender(release *application.Release, rendered application.Rendered, parent Place) []Object {
	parent.Index = -1
	isOurs := release.Root() == f.Repository.Root()
	var found []Object
	for _, file := range rendered.Files {
		for _, o := range inFile(filepath.Join(release.Root(), file.Name), file.Data) {
			switch {
			case isOurs && release.Tool == application.Directory:
			case isOurs && release.Tool == application.Kustomize:
				o.Place = f.declaration(o.ObjectID, rendered.Origins[o.ObjectID], parent)
				o.Place.Via = "the kustomization " + release.Folder.Name()
			default:
				o.Place = parent
			}
			found = append(found, o)
		}
	}
	return found
}

// declaration finds a kustomization's object in the file that it came from, where its name may lack a prefix or a suffix.
func (f *Finder) declaration(id application.ObjectID, file string, otherwise Place) Place {
	file, err := f.Repository.Confine(file)
	if err != nil {
		return otherwise
	}
	candidates := slices.DeleteFunc(slices.Clone(f.objectsIn(file)), func(o Object) bool { return o.Kind != id.Kind })
	if len(candidates) > 1 {
		candidates = slices.DeleteFunc(candidates, func(o Object) bool { return !strings.Contains(id.Name, o.Name) })
	}
	if len(candidates) == 0 {
		return otherwise
	}
	return slices.MaxFunc(candidates, func(a, b Object) int { return len(a.Name) - len(b.Name) }).Place
}

// templateOfRelease passes over a template that only has an annotation of Argo CD's, or a CRD.
var templateOfRelease = regexp.MustCompile(`(?m)^kind: *["']?(Application|ApplicationSet|HelmRelease)\b`)
