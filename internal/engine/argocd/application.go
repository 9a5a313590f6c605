package argocd

import (
	"github.com/rehook/rehook/internal/finding"
	"github.com/rehook/rehook/internal/release"
)

// Sync options that only the Application can set.
const (
	RespectIgnoreDifferences = "RespectIgnoreDifferences=true"
	PruneLast                = "PruneLast=true"
)

// IgnoreDifferences is one entry of spec.ignoreDifferences.
type IgnoreDifferences struct {
	Group             string   `json:"group,omitempty"`
	Kind              string   `json:"kind"`
	Name              string   `json:"name,omitempty"`
	Namespace         string   `json:"namespace,omitempty"`
	JSONPointers      []string `json:"jsonPointers,omitempty"`
	JQPathExpressions []string `json:"jqPathExpressions,omitempty"`
}

// IgnoredFieldsOf makes the Application's entry for fields of an object.
func IgnoredFieldsOf(o *release.Object, pointers ...string) finding.IgnoredFields {
	return finding.IgnoredFields{
		Group: o.Group, Kind: o.Kind, Namespace: o.Origin().Namespace, Name: o.Name, JSONPointers: pointers,
	}
}
