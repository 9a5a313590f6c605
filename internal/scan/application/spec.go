package application

import (
	"encoding/json"
	"errors"
	"fmt"
	"reflect"
	"slices"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/intstr"
	kustomize "sigs.k8s.io/kustomize/api/types"
	"sigs.k8s.io/yaml"
)

// Application is the part of Argo CD's Application that decides what is rendered and how it is synced.
type Application struct {
	Metadata struct {
		Name              string            `json:"name"`
		Namespace         string            `json:"namespace"`
		Annotations       map[string]string `json:"annotations"`
		Finalizers        []string          `json:"finalizers"`
		DeletionTimestamp *metav1.Time      `json:"deletionTimestamp"`
	} `json:"metadata"`
	Spec   Spec   `json:"spec"`
	Status Status `json:"status"`
}

// Spec is an Application's spec.
type Spec struct {
	Project        string   `json:"project"`
	Source         *Source  `json:"source"`
	Sources        []Source `json:"sources"`
	SourceHydrator *struct {
		DrySource *Source `json:"drySource"`
	} `json:"sourceHydrator"`
	Destination struct {
		Name      string `json:"name"`
		Server    string `json:"server"`
		Namespace string `json:"namespace"`
	} `json:"destination"`
	SyncPolicy struct {
		Automated *struct {
			Enabled  *bool `json:"enabled"`
			Prune    bool  `json:"prune"`
			SelfHeal bool  `json:"selfHeal"`
		} `json:"automated"`
		SyncOptions []string `json:"syncOptions"`
	} `json:"syncPolicy"`
	IgnoreDifferences []IgnoreDifferences `json:"ignoreDifferences"`
}

// IgnoreDifferences is one entry of spec.ignoreDifferences.
type IgnoreDifferences struct {
	Group             string   `json:"group,omitempty"`
	Kind              string   `json:"kind"`
	Name              string   `json:"name,omitempty"`
	Namespace         string   `json:"namespace,omitempty"`
	JSONPointers      []string `json:"jsonPointers,omitempty"`
	JQPathExpressions []string `json:"jqPathExpressions,omitempty"`
}

// Source is where an Application's manifests come from.
type Source struct {
	RepoURL        string           `json:"repoURL"`
	TargetRevision string           `json:"targetRevision"`
	Path           string           `json:"path"`
	Chart          string           `json:"chart"`
	Ref            string           `json:"ref"`
	Helm           *helmSource      `json:"helm,omitempty"`
	Kustomize      *kustomizeSource `json:"kustomize,omitempty"`
	Directory      *directorySource `json:"directory,omitempty"`
	Plugin         *struct {
		Name       string          `json:"name"`
		Parameters json.RawMessage `json:"parameters,omitempty"`
	} `json:"plugin,omitempty"`
}

type helmSource struct {
	ValueFiles   []string        `json:"valueFiles"`
	Values       string          `json:"values"`
	ValuesObject json.RawMessage `json:"valuesObject,omitempty"`
	Parameters   []struct {
		Name        string `json:"name"`
		Value       string `json:"value"`
		ForceString bool   `json:"forceString"`
	} `json:"parameters"`
	FileParameters []struct {
		Name string `json:"name"`
		Path string `json:"path"`
	} `json:"fileParameters"`
	ReleaseName             string   `json:"releaseName"`
	Namespace               string   `json:"namespace"`
	KubeVersion             string   `json:"kubeVersion"`
	APIVersions             []string `json:"apiVersions"`
	Version                 string   `json:"version"`
	PassCredentials         bool     `json:"passCredentials"`
	IgnoreMissingValueFiles bool     `json:"ignoreMissingValueFiles"`
	SkipCRDs                bool     `json:"skipCrds"`
	SkipTests               bool     `json:"skipTests"`
	SkipSchemaValidation    bool     `json:"skipSchemaValidation"`
}

type kustomizeSource struct {
	NamePrefix string   `json:"namePrefix"`
	NameSuffix string   `json:"nameSuffix"`
	Namespace  string   `json:"namespace"`
	Images     []string `json:"images"`
	Replicas   []struct {
		Name  string             `json:"name"`
		Count intstr.IntOrString `json:"count"`
	} `json:"replicas"`
	CommonLabels              map[string]string `json:"commonLabels"`
	LabelWithoutSelector      bool              `json:"labelWithoutSelector"`
	LabelIncludeTemplates     bool              `json:"labelIncludeTemplates"`
	CommonAnnotations         map[string]string `json:"commonAnnotations"`
	CommonAnnotationsEnvsubst bool              `json:"commonAnnotationsEnvsubst"`
	Patches                   []kustomize.Patch `json:"patches"`
	Components                []string          `json:"components"`
	IgnoreMissingComponents   bool              `json:"ignoreMissingComponents"`
}

type directorySource struct {
	Recurse bool   `json:"recurse"`
	Include string `json:"include"`
	Exclude string `json:"exclude"`
}

// Status is what Argo CD has recorded of a live Application.
type Status struct {
	Conditions []struct {
		Type    string `json:"type"`
		Message string `json:"message"`
	} `json:"conditions"`
	// History holds the syncs that succeeded.
	History        []struct{} `json:"history"`
	Resources      []Resource `json:"resources"`
	OperationState struct {
		Phase      string      `json:"phase"`
		Message    string      `json:"message"`
		StartedAt  metav1.Time `json:"startedAt"`
		SyncResult struct {
			Resources []Resource `json:"resources"`
		} `json:"syncResult"`
	} `json:"operationState"`
}

// Resource is one object in a status or in the result of a sync.
type Resource struct {
	Group     string `json:"group"`
	Kind      string `json:"kind"`
	Namespace string `json:"namespace"`
	Name      string `json:"name"`
	Status    string `json:"status"`
	Message   string `json:"message"`
	Hook      bool   `json:"hook"`
	HookType  string `json:"hookType"`
	HookPhase string `json:"hookPhase"`
}

// AllSources returns the sources that count. As in Argo CD, sources wins over source.
func (s Spec) AllSources() []Source {
	switch {
	case len(s.Sources) > 0:
		return slices.Clone(s.Sources)
	case s.SourceHydrator != nil && s.SourceHydrator.DrySource != nil:
		return []Source{*s.SourceHydrator.DrySource}
	case s.Source != nil:
		return []Source{*s.Source}
	}
	return nil
}

// IsAutomated says whether Argo CD syncs by itself.
func (s Spec) IsAutomated() bool {
	automated := s.SyncPolicy.Automated
	return automated != nil && (automated.Enabled == nil || *automated.Enabled)
}

// Decode reads YAML or JSON as the API server would: a number is no string. An error names the field, never its value.
func Decode[T any](text []byte) (T, error) {
	var value T
	data, err := yaml.YAMLToJSON(text)
	if err == nil {
		err = json.Unmarshal(data, &value)
	}
	if wrong := new(json.UnmarshalTypeError); errors.As(err, &wrong) {
		forms := map[reflect.Kind]string{reflect.String: "a string, in quotes", reflect.Bool: "true or false", reflect.Slice: "a list", reflect.Struct: "a map", reflect.Map: "a map"}
		if form := forms[wrong.Type.Kind()]; form != "" && wrong.Field != "" {
			err = fmt.Errorf("%s must be %s", wrong.Field, form)
		}
	}
	return value, err
}
