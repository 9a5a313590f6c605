package fluxdir

import (
	"bytes"
	"fmt"
	"path"
	"slices"

	"github.com/rehook/rehook/internal/engine/flux"
	"github.com/rehook/rehook/internal/output"
	"github.com/rehook/rehook/internal/release"
	"github.com/rehook/rehook/internal/yaml"
)

const (
	rootFile      = "flux.yaml"
	kustomizeName = "kustomization.yaml"
	header        = "# Written by rehook, which replaces this file.\n"
)

// The plain namespace field of kustomize, like Flux's targetNamespace, would also move what names another namespace.
const namespaceTransformer = `apiVersion: builtin
kind: NamespaceTransformer
metadata:
  name: default-namespace
  namespace: %q
unsetOnly: true
setRoleBindingSubjects: none
`

// The inventory must not write: it may still be at the revision before.
var neverUpdate = patch{
	Target: patchTarget{AnnotationSelector: flux.ApplyAnnotation + " notin (Ignore,ignore)"},
	Patch: "kind: Any\nmetadata:\n  name: any\n  annotations:\n    " + flux.ApplyAnnotation + ": " +
		flux.IfNotPresent + "\n",
}

// fileSet is files, with an error in making them.
type fileSet struct {
	files []output.File
	err   error
}

func addYAML[T *yaml.Node | kustomizeFile](set *fileSet, name string, documents ...T) {
	var texts [][]byte
	for _, document := range documents {
		text, err := yaml.Marshal(document)
		if err != nil {
			set.err = err
		}
		texts = append(texts, text)
	}
	data := append([]byte(header), bytes.Join(texts, []byte("---\n"))...)
	set.files = append(set.files, output.File{Path: name, Data: data})
}

func addKustomizations(set *fileSet, name string, kustomizations ...kustomization) {
	var documents []*yaml.Node
	for _, k := range kustomizations {
		document, err := k.node()
		if err != nil {
			set.err = err
			return
		}
		documents = append(documents, document)
	}
	addYAML(set, name, documents...)
}

func listing(resources ...string) kustomizeFile {
	return kustomizeFile{APIVersion: "kustomize.config.k8s.io/v1beta1", Kind: "Kustomization", Resources: resources}
}

func (c *chain) files() ([]output.File, error) {
	set := &fileSet{}
	addYAML(set, kustomizeName, listing(rootFile))
	addKustomizations(set, rootFile, c.root())
	if unshown := c.unshownSettings(); len(unshown.Content) > 0 {
		addYAML(set, settingsFile, unshown)
	}
	addYAML(set, path.Join(stagesFolder, kustomizeName), listing(rootFile))
	addKustomizations(set, path.Join(stagesFolder, rootFile), c.links()...)
	inventory := listing()
	inventory.Patches = []patch{neverUpdate}
	for _, s := range c.stages {
		if err := c.addStage(set, s); err != nil {
			return nil, err
		}
		inventory.Resources = append(inventory.Resources, "../"+s.Name)
	}
	addYAML(set, path.Join(inventoryFolder, kustomizeName), inventory)
	return set.files, set.err
}

func (c *chain) addStage(set *fileSet, s *stage) error {
	list, names := listing(), output.FileNames{}
	for _, o := range s.objects {
		if o.Name == "" {
			return fmt.Errorf("%s has only generateName, which kustomize refuses; give it a name", o)
		}
		text, err := o.Text()
		if err != nil {
			return err
		}
		name := names.Next(c.release, o)
		file := output.File{Path: path.Join(s.Name, name), Data: text, Secret: release.HoldsSecretValue(o.Manifest)}
		set.files = append(set.files, file)
		list.Resources = append(list.Resources, name)
	}
	// Flux orders a stage itself, and sorted lines change least.
	slices.Sort(list.Resources)
	if slices.ContainsFunc(s.objects, c.release.LacksNamespace) {
		list.Transformers = []string{fmt.Sprintf(namespaceTransformer, c.target)}
	}
	addYAML(set, path.Join(s.Name, kustomizeName), list)
	return nil
}
