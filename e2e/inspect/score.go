// Package inspect holds what rehook says of a release against what real programs do with it:
// check's predictions, and the rules on ApplicationSets and Workflows.
package inspect

import (
	"fmt"
	"slices"

	"github.com/rehook/rehook/e2e/rehook"
	"github.com/rehook/rehook/e2e/trace"
)

// Score sums up check's predictions over releases.
type Score struct {
	// Harmful and Harmless count real differences. Foreseen counts the harmless ones that any finding named.
	Harmful, Harmless, Foreseen int
	// Missed lists the harmful differences that no error named.
	Missed []string
	// Confirmed counts the errors that came true, and False lists those that did not.
	Confirmed int
	False     []string
	// Unobserved counts the errors that lie behind a hang, where the run ended.
	Unobserved int
}

// Add scores the predictions for one release, whose namespace has its name.
func (s *Score) Add(release string, helm, engine trace.Trace, predictions []rehook.Prediction) {
	differences := trace.Compare(helm, engine)
	names := func(p rehook.Prediction, d trace.Difference) bool {
		return slices.Contains(p.Steps, d.Step) && p.Predicts(d, release)
	}
	errors := slices.DeleteFunc(slices.Clone(predictions), func(p rehook.Prediction) bool { return p.Severity != "error" })
	for _, d := range differences {
		isNamed := func(p rehook.Prediction) bool { return names(p, d) }
		if !d.Kind.Harmful() {
			if s.Harmless++; slices.ContainsFunc(predictions, isNamed) {
				s.Foreseen++
			}
		} else if s.Harmful++; !slices.ContainsFunc(errors, isNamed) {
			s.Missed = append(s.Missed, fmt.Sprintf("%s: %s", release, d))
		}
	}
	// One hang bears out one error.
	hangExplained := false
	for _, p := range errors {
		i := slices.IndexFunc(differences, func(d trace.Difference) bool { return names(p, d) })
		switch isHang := i >= 0 && differences[i].Kind == trace.Stuck; {
		case i >= 0 && (!isHang || !hangExplained):
			s.Confirmed++
			hangExplained = hangExplained || isHang
		case i < 0 && slices.ContainsFunc(p.Steps, func(step trace.StepName) bool {
			return finished(engine, step) && (finished(helm, step) || slices.Contains(p.Effects, trace.Stuck))
		}):
			s.False = append(s.False, fmt.Sprintf("%s: [%s] %s/%s: %s", release, p.Rule, p.Object.Kind, p.Object.Name, p.Message))
		default:
			s.Unobserved++
		}
	}
}

func finished(t trace.Trace, name trace.StepName) bool {
	return slices.ContainsFunc(t.Steps, func(step trace.Step) bool { return step.Name == name && step.Stuck == "" })
}

// MeetsBar reports whether no harmful difference was missed, and at most one in ten observed errors was false.
func (s Score) MeetsBar() bool {
	return len(s.Missed) == 0 && 10*len(s.False) <= s.Confirmed+len(s.False)
}

func (s Score) String() string {
	return fmt.Sprintf("harmful differences %d, missed %d; errors confirmed %d, false %d, behind a hang %d; harmless differences %d, foreseen %d",
		s.Harmful, len(s.Missed), s.Confirmed, len(s.False), s.Unobserved, s.Harmless, s.Foreseen)
}
