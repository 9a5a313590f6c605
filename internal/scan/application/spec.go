package application

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"reflect"
	"regexp"
	"slices"

	jsonpatch "gopkg.in/evanphx/json-patch.v4"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/intstr"
	k8sjson "k8s.io/apimachinery/pkg/util/json"
	kustomize "sigs.k8s.io/kustomize/api/types"
	"sigs.k8s.io/yaml"

	"github.com/rehook/rehook/internal/engine/argocd"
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
	IgnoreDifferences []argocd.IgnoreDifferences `json:"ignoreDifferences"`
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
		Env        []struct{}      `json:"env"`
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
	Version                   string            `json:"version"`
	KubeVersion               string            `json:"kubeVersion"`
	APIVersions               []string          `json:"apiVersions"`
}

type directorySource struct {
	Recurse                bool   `json:"recurse"`
	Include                string `json:"include"`
	Exclude                string `json:"exclude"`
	DisableExtensionFilter bool   `json:"disableExtensionFilter"`
	Jsonnet                struct {
		ExtVars []struct{} `json:"extVars"`
		TLAs    []struct{} `json:"tlas"`
		Libs    []string   `json:"libs"`
	} `json:"jsonnet"`
}

// normalized drops a block that says nothing, as the controller does. The folder's files then choose the tool.
func (s Source) normalized() Source {
	if s.Helm != nil && string(s.Helm.ValuesObject) == "null" {
		helm := *s.Helm
		helm.ValuesObject, s.Helm = nil, &helm
	}
	if s.Helm != nil && isBlank(reflect.ValueOf(*s.Helm)) {
		s.Helm = nil
	}
	if s.Kustomize != nil {
		k := *s.Kustomize
		k.LabelWithoutSelector, k.LabelIncludeTemplates, k.CommonAnnotationsEnvsubst = false, false, false
		if isBlank(reflect.ValueOf(k)) {
			s.Kustomize = nil
		}
	}
	if s.Directory != nil && isBlank(reflect.ValueOf(*s.Directory)) {
		s.Directory = nil
	}
	return s
}

func (s Source) hasBlankBlock() bool {
	n := s.normalized()
	return (n.Helm == nil) != (s.Helm == nil) || n.Kustomize != s.Kustomize || n.Directory != s.Directory
}

// dropNulls does what the controller does to valuesObject when it drops a blank block from a list
// of sources: it writes the list back as a merge patch, which cannot hold a null.
func dropNulls(sources []Source) {
	for i, source := range sources {
		if source.Helm == nil {
			continue
		}
		helm := *source.Helm
		if values, err := jsonpatch.MergePatch([]byte("{}"), helm.ValuesObject); err == nil {
			helm.ValuesObject, sources[i].Helm = values, &helm
		}
	}
}

// isBlank is IsZero, but an empty list or map counts as none.
func isBlank(v reflect.Value) bool {
	switch v.Kind() {
	case reflect.Slice, reflect.Map:
		return v.Len() == 0
	case reflect.Struct:
		for _, field := range v.Fields() {
			if !isBlank(field) {
				return false
			}
		}
		return true
	}
	return v.IsZero()
}

// Status is what Argo CD has recorded of a live Application.
type Status struct {
	ControllerNamespace string `json:"controllerNamespace"`
	Conditions          []struct {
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
	case s.SourceHydrator != nil && s.SourceHydrator.DrySource != nil:
		return []Source{*s.SourceHydrator.DrySource}
	case len(s.Sources) > 0:
		return slices.Clone(s.Sources)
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

// Decode reads YAML or JSON as the API server would: a number is no string, and the case of a key counts.
// An error names the field, never its value.
func Decode[T any](text []byte) (T, error) {
	var value T
	data, err := ToJSON(text)
	if err == nil {
		err = k8sjson.Unmarshal(data, &value)
	}
	return value, InPlainWords(err)
}

// ErrTemplate is the error for an object that is YAML only once something has filled it in.
var ErrTemplate = errors.New("it is a template, with {{ }} outside quotes")

// ToJSON converts an object's text.
func ToJSON(text []byte) ([]byte, error) {
	data, err := yaml.YAMLToJSON(text)
	switch {
	case err == nil:
		return data, nil
	case Mentions(text, "{{"):
		return nil, ErrTemplate
	}
	// The library's message shows Go's types, and values.
	return nil, errors.New("it is YAML that Kubernetes refuses, as with a key that is no text or a wrong tag")
}

// InPlainWords rewords the JSON decoder's error for a value of the wrong form.
func InPlainWords(err error) error {
	wrong := new(json.UnmarshalTypeError)
	if !errors.As(err, &wrong) {
		return err
	}
	form := cmp.Or(map[reflect.Kind]string{
		reflect.String: "a string, in quotes", reflect.Bool: "true or false", reflect.Slice: "a list",
		reflect.Struct: "a map", reflect.Map: "a map",
	}[wrong.Type.Kind()], "a number")
	return fmt.Errorf("%s must be %s", cmp.Or(embedded.ReplaceAllString(wrong.Field, ""), "it"), form)
}

// embedded matches the Go structs that the decoder names in a field's path.
var embedded = regexp.MustCompile(`flux[A-Z]\w+\.`)
