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
	// Check holds the flags with which rehook check is asked about an engine alone.
	Check []string
	// Alone is the same engine without rehook, than which this column must be no worse.
	Alone *Column
	// Tolerates says which differences may remain behind rehook, provided that a finding predicted them.
	Tolerates func(trace.Difference) bool
	// SharesHarm also tolerates the harm that the engine does alone.
	SharesHarm bool
}

// Choices are the user's settings that columns are made from.
type Choices struct {
	ArgoCD      []programs.ArgoCDVersion
	SyncOptions []string
}

var columnSets = map[string]func(Choices) []Column{
	"alone":           eachArgoCD(Alone),
	"rehook":          eachArgoCD(WithRehook),
	"no-helpers":      eachArgoCD(WithoutHelpers),
	"flux-alone":      just(*Flux.Alone),
	"flux":            just(Flux),
	"kubectl-alone":   just(*Kubectl.Alone),
	"kubectl":         just(Kubectl),
	"cli-utils-alone": just(*CLIUtils.Alone),
	"cli-utils":       just(CLIUtils),
	"helm4":           just(helmColumn(driver.Helm{V4: true})),
}

func just(column Column) func(Choices) []Column {
	return func(Choices) []Column { return []Column{column} }
}

func helmColumn(helm driver.Helm) Column { return Column{Title: helm.Name(), Engine: helm} }

// ColumnNames returns the names for --columns.
func ColumnNames() []string { return slices.Sorted(maps.Keys(columnSets)) }

// Columns returns the columns of the names.
func Columns(names []string, choices Choices) ([]Column, error) {
	var columns []Column
	for _, name := range names {
		set, ok := columnSets[name]
		if !ok {
			return nil, fmt.Errorf("no column %q: choose from %v", name, ColumnNames())
		}
		columns = append(columns, set(choices)...)
	}
	return columns, nil
}

// withBaselines puts the columns of each engine side by side, after that of the engine alone.
func withBaselines(columns []Column) []Column {
	var all []Column
	add := func(column Column) {
		if !slices.ContainsFunc(all, func(c Column) bool { return c.Title == column.Title }) {
			all = append(all, column)
		}
	}
	for _, column := range columns {
		if column.Alone != nil {
			column = *column.Alone
		}
		add(column)
		for _, other := range columns {
			if other.Alone != nil && other.Alone.Title == column.Title {
				add(other)
			}
		}
	}
	return all
}
