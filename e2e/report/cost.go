package report

import (
	"fmt"
	"math"
	"slices"

	"github.com/rehook/rehook/e2e/suite"
	"github.com/rehook/rehook/e2e/trace"
)

func helperPods(results suite.Results, name trace.StepName) []string {
	return costLine(results, "Helper pods", name, func(step, _ trace.Step) (float64, bool) {
		return float64(step.HelperPods), true
	})
}

// addedSeconds means little unless the releases ran one at a time.
func addedSeconds(results suite.Results, name trace.StepName) []string {
	return costLine(results, "Seconds more than alone", name, func(step, alone trace.Step) (float64, bool) {
		return (step.Took - alone.Took).Seconds(), alone.Took > 0
	})
}

// costLine gives the median and the worst of a measure, over the releases that finished the step behind rehook.
func costLine(
	results suite.Results, title string, name trace.StepName, measure func(step, alone trace.Step) (float64, bool),
) []string {
	finished := func(cell suite.Cell) trace.Step {
		if !cell.Trace.Finished(name) {
			return trace.Step{}
		}
		return cell.Trace.Steps[slices.Index(trace.Steps, name)]
	}
	line := []string{fmt.Sprintf("%s at %s: median (worst)", title, name), ""}
	for c := range results.Columns {
		var values []float64
		for _, row := range results.Rows {
			cell := row.Cells[c]
			if cell.Alone == "" || !cell.Trace.Finished(name) {
				continue
			}
			alone := row.Cells[slices.Index(results.Columns, cell.Alone)]
			if value, counts := measure(finished(cell), finished(alone)); counts {
				values = append(values, value)
			}
		}
		text := "-"
		if slices.Sort(values); len(values) > 0 {
			text = fmt.Sprintf("%d (%d)", int(math.Round(values[len(values)/2])), int(math.Round(values[len(values)-1])))
		}
		line = append(line, text)
	}
	return line
}
