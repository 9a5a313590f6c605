package discover

import (
	"maps"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"sigs.k8s.io/kustomize/api/konfig"

	"github.com/rehook/rehook/internal/engine/argocd"
	"github.com/rehook/rehook/internal/release"
	"github.com/rehook/rehook/internal/scan/application"
	"github.com/rehook/rehook/internal/yaml"
)

// Topic is a part of the platform on which Applications run.
type Topic string

// The topics. The facts on a ConfigMap are its data. Those on StorageClasses are the binding mode
// of each, by name, where the default class also has the empty name.
const (
	ArgoCDVersion  Topic = "the version of Argo CD"
	ArgoCDSettings Topic = "argocd-cm"
	ArgoCDFlags    Topic = "argocd-cmd-params-cm"
	StorageClasses Topic = "StorageClasses"
)

// Fact is one thing that a file says on a topic. One without a value only says that the object is there.
type Fact struct {
	Topic            Topic
	Key, Value, File string
}

// Agreed returns the facts on a topic by key, but for those on which two files differ, as those of two clusters may.
func Agreed(facts []Fact, topic Topic) map[string]string {
	values, isDisputed := map[string]string{}, map[string]bool{}
	for _, fact := range facts {
		if fact.Topic == topic && fact.Value != "" {
			other, isKnown := values[fact.Key]
			values[fact.Key], isDisputed[fact.Key] = fact.Value, isDisputed[fact.Key] || isKnown && other != fact.Value
		}
	}
	maps.DeleteFunc(values, func(key, _ string) bool { return isDisputed[key] })
	return values
}

// Facts returns what the repository's files say of the platform.
func (f *Finder) Facts() (facts []Fact) {
	all := f.list(f.Repository.Root())
	for _, file := range all.files {
		data, _, _ := f.content(file) // a file that cannot be read says nothing
		facts = append(facts, FactsIn(file, data)...)
	}
	for _, dir := range slices.Compact(all.kustomizations) {
		for _, name := range konfig.RecognizedKustomizationFileNames() {
			file := filepath.Join(dir, name)
			data, _, _ := f.content(file)
			if match := remoteArgoCD.FindSubmatch(data); match != nil {
				facts = append(facts, versionFact(file, string(match[1]))...)
			}
		}
	}
	return facts
}

// remoteArgoCD matches a kustomization's entry for the manifests of a release of Argo CD.
var remoteArgoCD = regexp.MustCompile(`(?m)^[^#\n]*argoproj/argo-cd(?:/|/refs/tags/|\S*[?&]ref=)(v\d+\.\d+\.\d+)`)

const controllerSuffix = "application-controller"

// FactsIn returns what manifests say of the platform.
func FactsIn(file string, data []byte) (facts []Fact) {
	words := []string{string(ArgoCDSettings), string(ArgoCDFlags), "storage.k8s.io/", controllerSuffix}
	if !slices.ContainsFunc(words, func(word string) bool { return application.Mentions(data, word) }) {
		return nil
	}
	s, err := yaml.Read(yaml.ParseOnDemand, yaml.Input{Name: file, Data: data})
	if err != nil {
		return nil
	}
	for _, m := range s.Manifests() {
		mode, names := release.BindingOf(m)
		for _, name := range names {
			facts = append(facts, Fact{StorageClasses, name, mode, file})
		}
		metadata := m.Get("metadata")
		switch kind, name := yaml.Text(m.Get("kind")), yaml.Text(metadata, "name"); {
		case kind == "ConfigMap" && slices.Contains([]Topic{ArgoCDSettings, ArgoCDFlags}, Topic(name)):
			facts = append(facts, Fact{Topic: Topic(name), File: file})
			for key, value := range yaml.Fields(m.Get("data")) {
				facts = append(facts, Fact{Topic(name), key, yaml.Text(value), file})
			}
			facts = append(facts, versionFact(file, yaml.Text(metadata, "labels", "app.kubernetes.io/version"))...)
		case (kind == "StatefulSet" || kind == "Deployment") && strings.HasSuffix(name, controllerSuffix):
			for _, container := range yaml.Items(m.Get("spec", "template", "spec", "containers")) {
				image, _, _ := strings.Cut(yaml.Text(container, "image"), "@")
				if _, tag, isArgoCD := strings.Cut(image, "/argocd:"); isArgoCD {
					facts = append(facts, versionFact(file, tag)...)
				}
			}
		}
	}
	return facts
}

// versionFact passes over a tag such as latest, and a release that rehook does not serve.
func versionFact(file, tag string) []Fact {
	if version, err := argocd.ParseVersion(tag); err == nil && version.IsSet() {
		return []Fact{{Topic: ArgoCDVersion, Value: version.String(), File: file}}
	}
	return nil
}
