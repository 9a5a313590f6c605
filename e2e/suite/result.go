package suite

import (
	"slices"

	"github.com/rehook/rehook/e2e/rehook"
	"github.com/rehook/rehook/e2e/trace"
)

// Results is the outcome of a run.
type Results struct {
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
	// Error is a failure of rehook or of the test bed, which leaves nothing to compare.
	Error       string           `json:"error,omitempty"`
	Differences []Judged         `json:"differences,omitempty"`
	Accepted    []string         `json:"accepted,omitempty"`
	Findings    []rehook.Finding `json:"findings,omitempty"`
	Trace       trace.Trace      `json:"trace"`
}

// Judged is a difference with the column's verdict on it. A baseline column gives none.
type Judged struct {
	trace.Difference
	// PredictedBy is the rule of a finding that announced it.
	PredictedBy string `json:"predictedBy,omitempty"`
	Unpredicted bool   `json:"unpredicted,omitempty"`
	Forbidden   bool   `json:"forbidden,omitempty"`
}

// Fails reports whether the difference fails the run.
func (j Judged) Fails() bool { return j.Unpredicted || j.Forbidden }

// isDeliberate reports whether rehook differs from Helm on purpose, and harmlessly:
// it keeps the phase that a chart's author chose, and never deletes a CRD.
func (j Judged) isDeliberate() bool {
	return !j.Kind.Harmful() && (j.PredictedBy == "author-phase" || j.PredictedBy == "keep-data")
}

// Judge compares a trace with Helm's, and holds each difference against the column's bar and rehook's findings.
func (c Column) Judge(namespace string, helm, engine trace.Trace, findings []rehook.Finding) []Judged {
	var judged []Judged
	for _, difference := range trace.Compare(helm, engine) {
		verdict := Judged{Difference: difference}
		if c.Tolerates != nil {
			if i := slices.IndexFunc(findings, func(f rehook.Finding) bool { return f.Predicts(difference, namespace) }); i >= 0 {
				verdict.PredictedBy = findings[i].Rule
			}
			verdict.Unpredicted, verdict.Forbidden = verdict.PredictedBy == "", !c.Tolerates(difference) && !verdict.isDeliberate()
		}
		judged = append(judged, verdict)
	}
	return judged
}

// Harmed reports whether the release has a harmful difference.
func (c Cell) Harmed() bool {
	return slices.ContainsFunc(c.Differences, func(j Judged) bool { return j.Kind.Harmful() })
}

// Fails reports whether the cell fails the run.
func (c Cell) Fails() bool { return c.Error != "" || slices.ContainsFunc(c.Differences, Judged.Fails) }

// Fails reports whether any cell fails the run.
func (r Results) Fails() bool {
	return slices.ContainsFunc(r.Rows, func(row Row) bool { return row.Helm.Fails() || slices.ContainsFunc(row.Cells, Cell.Fails) })
}
