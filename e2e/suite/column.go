// Package suite runs releases through columns of engines, and judges each against Helm.
package suite

import (
	"fmt"
	"maps"
	"slices"

	"github.com/rehook/rehook/e2e/driver"
	"github.com/rehook/rehook/e2e/programs"
	"github.com/rehook/rehook/e2e/trace"
)

// Column is one way to deploy every release.
type Column struct {
	Title  string
	Engine driver.Engine
	// Rehook holds rehook's flags. If it is nil, the engine gets the manifests as they are.
	Rehook []string
	// Tolerates says which differences may remain, provided that a finding predicted them.
	// If it is nil, the column is a baseline and cannot fail.
	Tolerates func(trace.Difference) bool
}

// Choices are the user's settings that columns are made from.
type Choices struct {
	ArgoCD      []programs.ArgoCDVersion
	SyncOptions []string
}

var columnSets = map[string]func(Choices) []Column{}

// Register adds a name for --columns. Call it from the init function of a new file.
func Register(name string, columns func(Choices) []Column) { columnSets[name] = columns }

// ColumnNames returns the names that are registered.
func ColumnNames() []string { return slices.Sorted(maps.Keys(columnSets)) }

// Columns returns the columns of the names, with those of one engine side by side.
func Columns(names []string, choices Choices) ([]Column, error) {
	var columns []Column
	var engines []string
	for _, name := range names {
		set, ok := columnSets[name]
		if !ok {
			return nil, fmt.Errorf("no column %q: choose from %v", name, ColumnNames())
		}
		for _, column := range set(choices) {
			columns, engines = append(columns, column), append(engines, column.Engine.Name())
		}
	}
	slices.SortStableFunc(columns, func(a, b Column) int {
		return slices.Index(engines, a.Engine.Name()) - slices.Index(engines, b.Engine.Name())
	})
	return columns, nil
}
