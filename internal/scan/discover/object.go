// Package discover finds the Applications, ApplicationSets, HelmReleases and Flux Kustomizations of a repository.
package discover

import (
	"cmp"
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
	Kustomization  = "Kustomization"

	releaseKinds = "(?:Application|ApplicationSet|HelmRelease|Kustomization)"
)

// The kinds of an Object that stands for a chart or a file in which something may have been missed.
const (
	KindChart = "Chart"
	KindFile  = "File"
)

const (
	groupArgo          = "argoproj.io"
	groupFluxHelm      = "helm.toolkit.fluxcd.io"
	groupFluxKustomize = "kustomize.toolkit.fluxcd.io"
	groupFluxSource    = "source.toolkit.fluxcd.io"
)

// Object is one of those kinds, or something in which one may have been missed.
type Object struct {
	application.ObjectID
	// Text is its YAML or JSON.
	Text  []byte
	Place Place
	// From is the file that it was read from, or that of the outermost kustomization that built it.
	From string
	// IsLive says that it was read from a cluster.
	IsLive bool
	// IsCluster marks one of Argo CD's cluster Secrets. IsEncrypted says that only the cluster can read its data.
	IsCluster, IsEncrypted bool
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
	// Template is the chart's template that made it, as Helm's "# Source:" comment names it.
	Template string
	// Values lists the values files of that chart, as PATH does. The one that wins is first.
	Values string
}

var releaseKind = regexp.MustCompile(`(?i)^\W*` + releaseKinds + `s?\W*$`)

// read returns the objects of a file that make a release, and those that these may refer to.
func read(file string, data []byte) (releases, others []Object, err error) {
	s, err := yaml.Read(yaml.ParseOnDemand, yaml.Input{Name: filepath.Base(file), Data: data})
	if err != nil {
		return nil, nil, err
	}
	for i, m := range s.Manifests() {
		group, _, _ := strings.Cut(yaml.Text(m.Get("apiVersion")), "/")
		kind, metadata := yaml.Text(m.Get("kind")), m.Get("metadata")
		// A misspelt kind is reported, not passed over.
		isRelease := (group == groupArgo || group == groupFluxHelm || group == groupFluxKustomize) &&
			releaseKind.MatchString(kind)
		isSet := kind == "ResourceSet" && m.MayContain("toolkit.fluxcd.io")
		if !isRelease && !isSet && !isReferable(group, kind) {
			continue
		}
		o := Object{
			ObjectID: application.ObjectID{
				Kind: kind, Namespace: yaml.Text(metadata, "namespace"), Name: yaml.Text(metadata, "name"),
			},
			Place: Place{File: file, Line: m.Place.Line, Index: i, Template: m.Place.Template}, From: file,
		}
		if o.Text, err = m.Text(); err != nil {
			return nil, nil, err
		}
		if isSet {
			if o.Err = ErrResourceSet; mentionsRelease(o.Text) {
				releases = append(releases, o)
			}
			continue
		}
		if !isRelease {
			for _, artifact := range yaml.Items(m.Get("spec"), "artifacts") {
				made := o
				made.Kind, made.Name = application.ExternalArtifact, yaml.Text(artifact, "name")
				others = append(others, made)
			}
			o.describe(m)
			others = append(others, o)
			continue
		}
		o.IsLive = yaml.Get(metadata, "uid") != nil || len(yaml.Items(m.Get("status", "conditions"))) > 0 ||
			m.Get("status", "sync") != nil
		for _, owner := range yaml.Items(metadata, "ownerReferences") {
			if yaml.Text(owner, "kind") == ApplicationSet {
				o.Owner = yaml.Text(owner, "name")
			}
		}
		if !slices.Contains([]string{Application, ApplicationSet, HelmRelease, Kustomization}, kind) {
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

// ErrResourceSet is the error for the Flux Operator's kind of template.
var ErrResourceSet = errors.New("a ResourceSet is not expanded; scan what it makes: " +
	"kubectl get helmreleases -A -o yaml | helm rehook scan -")

// secretMakers are the kinds from which a controller makes a Secret.
var secretMakers = []string{"SealedSecret", "ExternalSecret"}

func isReferable(group, kind string) bool {
	return group == groupFluxSource || group == groupArgo && kind == "AppProject" || kind == "ArtifactGenerator" ||
		group == "v1" && (kind == "ConfigMap" || kind == "Secret") || slices.Contains(secretMakers, kind)
}

// describe notes what an object that is referred to holds. One that makes a Secret stands for that Secret.
func (o *Object) describe(m *yaml.Manifest) {
	metadata := m.Get("metadata")
	if o.IsEncrypted = m.Get("sops") != nil; slices.Contains(secretMakers, o.Kind) {
		o.Kind, o.Name, o.IsEncrypted = "Secret", cmp.Or(yaml.Text(m.Get("spec", "target"), "name"), o.Name), true
		template := cmp.Or(m.Get("spec", "target", "template"), m.Get("spec", "template"))
		metadata = cmp.Or(yaml.Get(template, "metadata"), metadata)
	}
	o.IsCluster = o.Kind == "Secret" && yaml.Text(metadata, "labels", secretTypeLabel) == "cluster"
}

func (o Object) readable() ([]byte, error) {
	if o.IsEncrypted {
		return nil, application.ErrEncrypted
	}
	return o.Text, nil
}

// ReadCluster returns the releases in a file of live objects, and the objects that applications may refer to.
func ReadCluster(file string, data []byte) (releases, others []Object, err error) {
	releases, others, err = read(file, data)
	return releases, slices.DeleteFunc(others, func(o Object) bool { return o.IsEncrypted }), err
}

// Read returns the objects of an input that the user has named. One that is not YAML is an error.
func Read(file string, data []byte) ([]Object, error) {
	releases, _, err := read(file, data)
	return releases, err
}

func mentionsRelease(data []byte) bool {
	return application.Mentions(data, groupArgo+"/v1") || application.Mentions(data, groupFluxHelm+"/") ||
		application.Mentions(data, groupFluxKustomize+"/v1")
}

// topLevel matches a file that is meant as such an object, and not as a chart's values that hold one.
var topLevel = regexp.MustCompile(`(?m)^(?:\W?|\s*")kind"?: *["']?(` + releaseKinds + `|\w*List)\b|\A\W*[{\[]\s*["a-z]`)

// templateAction matches a line or a value that starts with an action of a template language.
var templateAction = regexp.MustCompile(`(?m)(?:^|: )[ \t]*\{[{%]`)

// inFile returns the objects of a file that was come across. If that is broken, it returns one that says so.
func inFile(file string, data []byte) []Object {
	if !mentionsRelease(data) {
		return nil
	}
	releases, _, err := read(file, data)
	if err != nil && topLevel.MatchString(strings.ReplaceAll(string(data), "\x00", "")) {
		if templateAction.Match(data) {
			err = application.ErrTemplate
		}
		return []Object{unreadable(KindFile, file, err)}
	}
	return releases
}

func unreadable(kind, location string, err error) Object {
	return Object{
		ObjectID: application.ObjectID{Kind: kind, Name: filepath.Base(location)},
		Place:    Place{File: location, Line: 1, Index: -1}, From: location, Err: err,
	}
}

// UnreadChart stands for the Applications that a chart may make.
func UnreadChart(chart application.Folder, err error) Object {
	o := unreadable(KindChart, filepath.Join(chart.Dir(), "Chart.yaml"), err)
	o.Name = nameOf(chart)
	return o
}

// nameOf returns a folder's path in the repository, or the root's own name.
func nameOf(folder application.Folder) string {
	if folder.Dir() == folder.Root() {
		return filepath.Base(folder.Dir())
	}
	return folder.Name()
}

// InRender returns the objects among a source's manifests, and its cluster Secrets. Those that no file of the
// repository spells out are placed at parent.
func (f *Finder) InRender(release *application.Release, rendered application.Rendered, parent Place) []Object {
	parent.Index = -1
	template := parent.Template
	isOurs := release.Root() == f.Repository.Root()
	var found []Object
	for _, file := range rendered.Files {
		location := filepath.Join(release.Root(), file.Name)
		if application.Mentions(file.Data, secretTypeLabel) {
			_, others, _ := read(location, file.Data) // the judge has read it
			found = append(found, slices.DeleteFunc(others, func(o Object) bool { return !o.IsCluster })...)
		}
		for _, o := range inFile(location, file.Data) {
			switch {
			case isOurs && release.Tool == application.Directory:
			case isOurs && release.Tool == application.Kustomize:
				o.Place = f.declaration(o.ObjectID, rendered.Origins[o.ObjectID], parent)
				o.Place.Via = "the kustomization " + release.Folder.Name()
			default:
				if parent.Template = cmp.Or(o.Place.Template, template); release.Tool == application.Helm {
					files := slices.Concat([]string{filepath.Join(release.Dir(), "values.yaml")}, release.ValueFiles())
					slices.Reverse(files)
					parent.Values = strings.Join(files, string(filepath.ListSeparator))
				}
				o.Place = parent
			}
			found = append(found, o)
		}
	}
	return found
}

// declaration finds a kustomization's object in the file that it came from, where its name may lack a prefix or a
// suffix.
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
