// Package appset expands an ApplicationSet into Applications, as Argo CD's ApplicationSet controller does.
// It knows the generators that need only git and the cluster Secrets: list, git, clusters, matrix and merge.
package appset

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"slices"

	jsonpatch "gopkg.in/evanphx/json-patch.v4"
	"sigs.k8s.io/yaml"
)

// CascadeFinalizer makes the deletion of an Application delete its objects.
const CascadeFinalizer = "resources-finalizer.argocd.argoproj.io"

// most bounds what one generator gives, since matrices multiply.
const most = 20000

// Sources is what generators read.
type Sources struct {
	// Repository opens a git repository at a revision.
	Repository func(address, revision string) (fs.FS, error)
	// Clusters returns those that are known, and an error if there may be others.
	Clusters func() ([]Cluster, error)
	// Given stands in for generators.
	Given []Given
}

// ErrNoCluster is the error for a set that rightly has no Application, as that of an add-on which is turned off.
var ErrNoCluster = errors.New("no cluster matches its selector, so it makes no Application")

type set struct {
	Metadata struct {
		Name      string `json:"name"`
		Namespace string `json:"namespace"`
	} `json:"metadata"`
	Spec struct {
		GoTemplate        bool     `json:"goTemplate"`
		GoTemplateOptions []string `json:"goTemplateOptions"`
		Generators        []object `json:"generators"`
		Template          object   `json:"template"`
		TemplatePatch     string   `json:"templatePatch"`
		SyncPolicy        struct {
			PreserveResourcesOnDeletion bool `json:"preserveResourcesOnDeletion"`
		} `json:"syncPolicy"`
	} `json:"spec"`
}

type expansion struct {
	set
	*language
	Sources
	files map[[2]string][]string // by address and revision

	unknownClusters                 error
	asksForClusters, matchesCluster bool
}

// Expand returns the Applications of an ApplicationSet, all as JSON. If a generator fails,
// it returns the others' Applications together with the error.
func Expand(applicationSet []byte, sources Sources) ([]json.RawMessage, error) {
	e := expansion{Sources: sources, files: map[[2]string][]string{}}
	err := json.Unmarshal(applicationSet, &e.set)
	if err != nil {
		return nil, err
	}
	if len(e.Spec.Generators) == 0 || len(e.Spec.Template) == 0 {
		return nil, errors.New("it needs spec.generators and spec.template")
	}
	if e.language, err = newLanguage(e.Spec.GoTemplate, e.Spec.GoTemplateOptions); err != nil {
		return nil, err
	}
	var applications []json.RawMessage
	var failures []error
	for _, generator := range e.Spec.Generators {
		generated, err := e.applications(generator)
		applications, failures = append(applications, generated...), append(failures, err)
	}
	if err = errors.Join(append(failures, e.unknownClusters)...); err != nil || len(applications) > 0 {
		return applications, err
	}
	if e.asksForClusters && !e.matchesCluster {
		return nil, ErrNoCluster
	}
	return nil, errors.New("its generators give no Application")
}

func (e *expansion) applications(generator object) ([]json.RawMessage, error) {
	all, err := e.generate(generator)
	if err != nil {
		return nil, err
	}
	template := e.Spec.Template
	if own := child(child(generator, kindOf(generator)), "template"); own != nil {
		template = overlay(own, template)
	}
	var applications []json.RawMessage
	var failure error
	for _, parameters := range all {
		application, err := e.application(template, parameters)
		if failure = cmp.Or(failure, err); err == nil {
			applications = append(applications, application)
		}
	}
	return applications, failure
}

func (e *expansion) application(template, parameters object) ([]byte, error) {
	filled, err := e.fill(template, parameters)
	if err != nil {
		return nil, err
	}
	application := filled.(object)
	metadata := object{}
	maps.Copy(metadata, child(application, "metadata"))
	if isEmpty(metadata["finalizers"]) && !e.Spec.SyncPolicy.PreserveResourcesOnDeletion {
		metadata["finalizers"] = []any{CascadeFinalizer}
	}
	metadata["namespace"] = e.Metadata.Namespace
	application["apiVersion"], application["kind"], application["metadata"] = "argoproj.io/v1alpha1",
		"Application", metadata
	text, err := json.Marshal(application)
	if err != nil || e.Spec.TemplatePatch == "" {
		return text, err
	}
	patch, err := e.patch(metadata, parameters)
	if err == nil {
		text, err = jsonpatch.MergePatch(text, patch)
	}
	if err != nil {
		return nil, fmt.Errorf("templatePatch: %w", err)
	}
	return text, nil
}

// patch returns the templatePatch as a merge patch. Of an Application's lists, only the finalizers are merged.
func (e *expansion) patch(metadata, parameters object) ([]byte, error) {
	text, err := e.text(e.Spec.TemplatePatch, parameters)
	if err != nil {
		return nil, err
	}
	var patch object
	if err := yaml.Unmarshal([]byte(text), &patch); err != nil {
		return nil, errors.New("it does not give a YAML map")
	}
	delete(child(patch, "spec"), "project")
	delete(child(patch, "metadata"), "namespace")
	if finalizers, ok := child(patch, "metadata")["finalizers"].([]any); ok {
		listed, _ := metadata["finalizers"].([]any)
		for _, finalizer := range listed {
			if name, ok := finalizer.(string); ok && !slices.Contains(finalizers, any(name)) {
				finalizers = append(finalizers, name)
			}
		}
		child(patch, "metadata")["finalizers"] = finalizers
	}
	if patch == nil {
		patch = object{}
	}
	return json.Marshal(patch)
}

// overlay returns top, with what it leaves empty taken from base.
func overlay(top, base object) object {
	merged := maps.Clone(base)
	if merged == nil {
		merged = object{}
	}
	for key, value := range top {
		// To the controller, valuesObject is one opaque value.
		if inner, ok := value.(object); ok && key != "valuesObject" && child(base, key) != nil {
			merged[key] = overlay(inner, child(base, key))
		} else if _, given := base[key]; !given || !isEmpty(value) {
			merged[key] = value
		}
	}
	return merged
}

func isEmpty(value any) bool {
	list, isList := value.([]any)
	return isList && len(list) == 0 || value == nil || value == "" || value == false
}

func child(parent object, key string) object {
	inner, _ := parent[key].(object)
	return inner
}
