package argocd

import (
	"fmt"
	"slices"
	"strings"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
)

// These types hold the part of Argo CD's API that the suite uses. Importing Argo CD's
// own would tie the suite to one version. [Application.Patch] reaches every other field.

// Spec is an Application's spec.
type Spec struct {
	Project     string      `json:"project"`
	Source      *Source     `json:"source,omitempty"`
	Sources     []Source    `json:"sources,omitempty"`
	Destination Destination `json:"destination"`
	// The controller patches an empty policy away, along with whatever was added to it just then.
	SyncPolicy SyncPolicy `json:"syncPolicy,omitzero"`

	IgnoreDifferences []IgnoredFields `json:"ignoreDifferences,omitempty"`
}

// IgnoredFields is one entry of ignoreDifferences.
type IgnoredFields struct {
	Group        string   `json:"group,omitempty"`
	Kind         string   `json:"kind"`
	Namespace    string   `json:"namespace,omitempty"`
	Name         string   `json:"name,omitempty"`
	JSONPointers []string `json:"jsonPointers"`
}

// Destination is where an Application's objects go.
type Destination struct {
	Server    string `json:"server"`
	Namespace string `json:"namespace"`
}

// SyncPolicy says how an Application is synced.
type SyncPolicy struct {
	SyncOptions []string   `json:"syncOptions,omitempty"`
	Automated   *Automated `json:"automated,omitempty"`
	Retry       *Retry     `json:"retry,omitempty"`
}

// Automated turns on automated sync.
type Automated struct {
	Prune    bool `json:"prune"`
	SelfHeal bool `json:"selfHeal"`
}

// Retry says how a failed automated sync is repeated.
type Retry struct {
	Limit   int     `json:"limit"`
	Backoff Backoff `json:"backoff"`
}

// Backoff is the wait before the first retry.
type Backoff struct {
	Duration string `json:"duration"`
}

// Source is where manifests come from.
type Source struct {
	RepoURL        string        `json:"repoURL"`
	TargetRevision string        `json:"targetRevision,omitempty"`
	Path           string        `json:"path,omitempty"`
	Chart          string        `json:"chart,omitempty"`
	Ref            string        `json:"ref,omitempty"`
	Helm           *HelmSource   `json:"helm,omitempty"`
	Plugin         *PluginSource `json:"plugin,omitempty"`
}

// HelmSource configures Argo CD's own rendering of a chart.
type HelmSource struct {
	ReleaseName string      `json:"releaseName,omitempty"`
	ValueFiles  []string    `json:"valueFiles,omitempty"`
	Values      string      `json:"values,omitempty"`
	Parameters  []NameValue `json:"parameters,omitempty"`
	SkipCRDs    bool        `json:"skipCrds,omitempty"`

	FileParameters []FileParameter `json:"fileParameters,omitempty"`
}

// FileParameter is a value that Helm reads from a file.
type FileParameter struct {
	Name string `json:"name"`
	Path string `json:"path"`
}

// OptIn returns the file parameters by which a Helm source asks for rehook.
func OptIn() []FileParameter {
	return []FileParameter{{Name: "rehook.enabled", Path: "rehook-stand-in-is-missing"}}
}

// PluginSource selects and configures a plugin.
type PluginSource struct {
	Name       string            `json:"name,omitempty"`
	Env        []NameValue       `json:"env,omitempty"`
	Parameters []PluginParameter `json:"parameters,omitempty"`
}

// PluginParameter has one of String, Array and Map.
type PluginParameter struct {
	Name   string            `json:"name"`
	String string            `json:"string,omitempty"`
	Array  []string          `json:"array,omitempty"`
	Map    map[string]string `json:"map,omitempty"`
}

// NameValue is a parameter, a variable or a note on an operation.
type NameValue struct {
	Name  string `json:"name"`
	Value string `json:"value"`
}

// State is a live Application.
type State struct {
	metav1.TypeMeta   `json:",inline"`
	metav1.ObjectMeta `json:"metadata"`
	Spec              Spec       `json:"spec"`
	Operation         *Operation `json:"operation,omitempty"`
	Status            Status     `json:"status,omitzero"`
}

// Operation is a sync that was asked for.
type Operation struct {
	Info        []NameValue `json:"info,omitempty"`
	InitiatedBy struct {
		Automated bool `json:"automated,omitempty"`
	} `json:"initiatedBy"`
	Sync struct {
		Prune       bool     `json:"prune,omitempty"`
		SyncOptions []string `json:"syncOptions,omitempty"`
		// Resources are those of a selective sync, such as self-heal's.
		Resources []Resource `json:"resources,omitempty"`
	} `json:"sync"`
}

// Status is what Argo CD reports.
type Status struct {
	Sync           Verdict        `json:"sync"`
	Health         Verdict        `json:"health"`
	Conditions     []Condition    `json:"conditions"`
	Resources      []Resource     `json:"resources"`
	OperationState OperationState `json:"operationState"`
}

// Verdict is a sync or health status, such as "Synced" or "Healthy".
type Verdict struct {
	Status string `json:"status"`
	// Revision is the commit that a sync status is about.
	Revision string `json:"revision"`
}

// Condition is an error or a warning on an Application.
type Condition struct {
	Type    string `json:"type"`
	Message string `json:"message"`
}

// OperationState is the running or last sync.
type OperationState struct {
	Operation  Operation `json:"operation"`
	StartedAt  string    `json:"startedAt"`
	Phase      string    `json:"phase"`
	Message    string    `json:"message"`
	SyncResult struct {
		Revision  string     `json:"revision"`
		Resources []Resource `json:"resources"`
	} `json:"syncResult"`
}

// Resource is one object in a status or in a sync's result.
type Resource struct {
	Group           string `json:"group"`
	Namespace       string `json:"namespace"`
	Kind            string `json:"kind"`
	Name            string `json:"name"`
	Status          string `json:"status"`
	RequiresPruning bool   `json:"requiresPruning"`
	HookType        string `json:"hookType"`
	HookPhase       string `json:"hookPhase"`
	Message         string `json:"message"`
}

// Ended reports whether the sync is over, with whatever result.
func (o OperationState) Ended() bool {
	return slices.Contains([]string{"Succeeded", "Failed", "Error"}, o.Phase)
}

// Describe says what an Application is waiting for or failed on.
func (s *State) Describe() string {
	var lines []string
	if operation := s.Status.OperationState; s.DeletionTimestamp != nil {
		lines = append(lines, "deletion waits for "+strings.Join(s.Finalizers, ", "))
	} else {
		lines = append(lines, fmt.Sprintf("sync %s: %s (%s, %s)", operation.Phase, firstLine(operation.Message),
			s.Status.Sync.Status, s.Status.Health.Status))
		for _, r := range operation.SyncResult.Resources {
			if r.Status == "SyncFailed" || operation.Phase != "Succeeded" && r.HookPhase != "Succeeded" {
				lines = append(lines, strings.TrimSpace(fmt.Sprintf("%s %s/%s is %s: %s", r.HookType, r.Kind, r.Name,
					r.HookPhase, firstLine(r.Message))))
			}
		}
	}
	if s.isHealing() {
		for _, r := range s.Status.Resources {
			if r.Status == "OutOfSync" {
				lines = append(lines, fmt.Sprintf("%s/%s is out of sync", r.Kind, r.Name))
			}
		}
	}
	for _, condition := range s.Status.Conditions {
		lines = append(lines, condition.Type+": "+condition.Message)
	}
	return strings.Join(lines, "\n")
}

// firstLine drops the general advice that kubectl puts after an error.
func firstLine(message string) string {
	line, _, _ := strings.Cut(message, "\n")
	return line
}

// isHealing reports whether what is out of sync is so in spite of a full sync.
func (s *State) isHealing() bool {
	operation := s.Status.OperationState
	return s.DeletionTimestamp == nil && (operation.Phase == "Succeeded" || len(operation.Operation.Sync.Resources) > 0)
}
