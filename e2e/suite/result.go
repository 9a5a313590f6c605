package suite

import (
	"slices"

	"github.com/rehook/rehook/e2e/rehook"
	"github.com/rehook/rehook/e2e/trace"
)

// Results is the outcome of a run.
type Results struct {
	Condition string   `json:"condition,omitempty"`
	Reference string   `json:"reference"`
	Columns   []string `json:"columns"`
	Rows      []Row    `json:"releases"`
}

// Row is one release.
type Row struct {
	Release string `json:"release"`
	// LeftOut counts the objects that did not go to the cluster. If none went, there are no traces.
	LeftOut int    `json:"leftOut,omitempty"`
	Empty   bool   `json:"empty,omitempty"`
	Helm    Cell   `json:"helm"`
	Cells   []Cell `json:"cells"`
}

// Cell is one release in one column.
type Cell struct {
	// Alone is the title of the column that has the same engine without rehook, if this one has rehook.
	Alone string `json:"alone,omitempty"`
	// Error is a failure of rehook or of the test bed, which leaves nothing to compare.
	Error       string           `json:"error,omitempty"`
	Differences []Judged         `json:"differences,omitempty"`
	Accepted    []string         `json:"accepted,omitempty"`
	Findings    []rehook.Finding `json:"findings,omitempty"`
	// Score is set where the findings were held against the trace.
	Score *Score      `json:"score,omitempty"`
	Trace trace.Trace `json:"trace"`
}

// Judged is a difference with the column's verdict on it.
type Judged struct {
	trace.Difference
	// PredictedBy and Severity are the rule and the severity of a finding that announced it.
	PredictedBy string `json:"predictedBy,omitempty"`
	Severity    string `json:"severity,omitempty"`
	Unpredicted bool   `json:"unpredicted,omitempty"`
	Forbidden   bool   `json:"forbidden,omitempty"`
	// Worse marks harm that the engine alone does not do.
	Worse bool `json:"worse,omitempty"`
	// Race names the known race of the engine's that it comes from.
	Race string `json:"race,omitempty"`
}

// Fails reports whether the difference fails the run.
func (j Judged) Fails() bool { return j.Race == "" && (j.Unpredicted || j.Forbidden || j.Worse) }

// Score counts a cell's findings of certain harm by what became of them.
type Score struct {
	Confirmed int `json:"confirmed"`
	// False lists those whose step ended without them.
	False []string `json:"false,omitempty"`
	// Unobserved counts those behind a hang, about an object that was left out, or about another way to sync.
	Unobserved int `json:"unobserved"`
}

// Harmed reports whether the release has a harmful difference.
func (c Cell) Harmed() bool {
	return slices.ContainsFunc(c.Differences, func(j Judged) bool { return j.Kind.Harmful() })
}

// Fails reports whether the cell fails the run.
func (c Cell) Fails() bool {
	return c.Error != "" || c.Score != nil && len(c.Score.False) > 0 || slices.ContainsFunc(c.Differences, Judged.Fails)
}

// Has reports whether the cell has a difference of the kind.
func (c Cell) Has(kind trace.Kind) bool {
	return slices.ContainsFunc(c.Differences, func(j Judged) bool { return j.Kind == kind })
}

// Cell returns the cell of a release in a column, both of which must be there.
func (r Results) Cell(release string, column Column) Cell {
	row := r.Rows[slices.IndexFunc(r.Rows, func(row Row) bool { return row.Release == release })]
	return row.Cells[slices.Index(r.Columns, column.Title)]
}

// Fails reports whether any cell fails the run.
func (r Results) Fails() bool {
	return slices.ContainsFunc(r.Rows, func(row Row) bool {
		return row.Helm.Fails() || slices.ContainsFunc(row.Cells, Cell.Fails)
	})
}
