package suite

import (
	"fmt"
	"slices"
	"strings"

	"github.com/rehook/rehook/e2e/driver"
	"github.com/rehook/rehook/e2e/manifest"
	"github.com/rehook/rehook/e2e/rehook"
	"github.com/rehook/rehook/e2e/trace"
)

// judge holds one cell against Helm's trace, the column's bar, the engine alone and rehook's findings.
type judge struct {
	column       Column
	release      manifest.Release
	expectations driver.Expectations
	helm         trace.Trace
	// alone holds the differences of the engine without rehook.
	alone []Judged
	// scored is false where rehook was not asked.
	scored bool
	// needyPods is true where pods wait for something that no manifest shows.
	needyPods bool
}

func (j judge) fill(cell *Cell) {
	behindRehook := j.column.Rehook != nil
	for _, difference := range trace.Compare(j.helm, cell.Trace) {
		verdict := Judged{Difference: difference, Race: j.knownRace(difference)}
		if finding, found := j.predictor(difference, cell.Findings); found {
			verdict.PredictedBy, verdict.Severity = finding.Rule, finding.Severity
		} else {
			verdict.Unpredicted = j.scored && (behindRehook || difference.Kind.Harmful()) && !j.becameAHook(difference)
		}
		if behindRehook {
			shared := j.aloneHas(difference)
			verdict.Worse = difference.Kind.Harmful() && !shared
			tolerated := j.column.Tolerates(difference) || j.isDeliberate(difference) ||
				j.column.SharesHarm && difference.Kind.Harmful() && shared
			verdict.Forbidden = !tolerated
		}
		cell.Differences = append(cell.Differences, verdict)
	}
	if j.scored {
		cell.Score = j.score(*cell)
	}
}

// predictor returns the gravest finding that announced a difference.
// A note is too little for harm that the manifests show.
func (j judge) predictor(difference trace.Difference, findings []rehook.Finding) (rehook.Finding, bool) {
	severities := []string{"error", "warning"}
	if !difference.Kind.Harmful() || difference.Kind == trace.Stuck && j.isHidden(difference) {
		severities = append(severities, "note")
	}
	for _, severity := range severities {
		for _, finding := range findings {
			if finding.Severity == severity && finding.Predicts(difference, j.release.Name) {
				return finding, true
			}
		}
	}
	return rehook.Finding{}, false
}

// isHidden reports whether a hang depends on what no manifest shows: what pods need, or whether an Ingress gets an
// address.
func (j judge) isHidden(hang trace.Difference) bool {
	return j.needyPods || j.expectations.NoIngressAddress &&
		!slices.ContainsFunc(hang.Objects, func(id manifest.ID) bool { return id.Kind != "Ingress" })
}

// aloneHas reports whether the engine alone does no better. Where it hangs it runs no later hook, but it loses nothing.
func (j judge) aloneHas(d trace.Difference) bool {
	return slices.ContainsFunc(j.alone, func(alone Judged) bool {
		switch {
		case alone.Race != "":
			return false
		case alone.Kind == trace.Stuck:
			return d.Kind != trace.State && slices.Index(trace.Steps, alone.Step) <= slices.Index(trace.Steps, d.Step)
		}
		return alone.Kind == d.Kind && alone.Step == d.Step &&
			!slices.ContainsFunc(d.Objects, func(id manifest.ID) bool { return !slices.Contains(alone.Objects, id) })
	})
}

// isDeliberate reports whether rehook differs from Helm on purpose, and harmlessly:
// it never deletes a CRD, and keeps the phase that a chart's author gave a hook for Argo CD.
func (j judge) isDeliberate(d trace.Difference) bool {
	switch d.Kind {
	case trace.Left:
		return d.Objects[0].Kind == "CustomResourceDefinition" || j.becameAHook(d)
	case trace.Extra, trace.Timing, trace.Order:
		return slices.ContainsFunc(j.release.All(), func(o manifest.Object) bool {
			return slices.Contains(d.Objects, o.InputID()) && o.Annotations["argocd.argoproj.io/hook"] != ""
		})
	}
	return false
}

// becameAHook reports whether an object is left that the earlier version had as an ordinary one.
// Helm's upgrade creates the hook and then deletes it as dropped, which no single render shows.
func (j judge) becameAHook(d trace.Difference) bool {
	has := func(objects manifest.Stream, asHook bool) bool {
		return slices.ContainsFunc(objects, func(o manifest.Object) bool {
			return o.ID == d.Objects[0] && o.IsHelmHook() == asHook
		})
	}
	return d.Kind == trace.Left && has(j.release.Earlier, false) && has(j.release.Objects, true)
}

// isPlayed reports whether the run is the one that a finding speaks of: the engine installs and
// upgrades one version of the chart, with the sync option that the finding depends on.
func (j judge) isPlayed(finding rehook.Finding) bool {
	return j.release.Earlier == nil && !j.expectations.TakenOver && !j.expectations.Adopted &&
		(!strings.Contains(finding.OnlyWith, "=") || slices.Contains(j.expectations.SyncOptions, finding.OnlyWith))
}

// score looks at the findings of certain harm. Errors with no effect are about things that no trace shows.
func (j judge) score(cell Cell) *Score {
	var score Score
	served := j.release.Served(j.release.All())
	for _, finding := range cell.Findings {
		// A trace shows what is left after the deletion, and not what stays between two syncs.
		if !finding.IsCertain() || len(finding.Steps) == 0 && slices.Equal(finding.Effects, []trace.Kind{trace.Left}) {
			continue
		}
		ended := func(step trace.StepName) bool {
			return cell.Trace.Finished(step) && (j.helm.Finished(step) || slices.Contains(finding.Effects, trace.Stuck))
		}
		observed := slices.ContainsFunc(finding.Steps, ended) ||
			!slices.ContainsFunc(trace.Steps, func(s trace.StepName) bool { return !ended(s) })
		switch {
		case slices.ContainsFunc(cell.Differences, func(d Judged) bool {
			return finding.Predicts(d.Difference, j.release.Name)
		}):
			score.Confirmed++
		case observed && j.isPlayed(finding) && slices.ContainsFunc(served, func(o manifest.Object) bool {
			return o.InputID() == finding.Object.ID(j.release.Name)
		}):
			score.False = append(score.False,
				fmt.Sprintf("[%s] %s/%s: %s", finding.Rule, finding.Object.Kind, finding.Object.Name, finding.Message))
		default:
			score.Unobserved++
		}
	}
	return &score
}
