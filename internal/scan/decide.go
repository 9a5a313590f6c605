package scan

import (
	"slices"

	"github.com/rehook/rehook/internal/check"
	"github.com/rehook/rehook/internal/finding"
	"github.com/rehook/rehook/internal/release"
	"github.com/rehook/rehook/internal/scan/discover"
)

// decide adds to the verdict on the manifests what only the Application's own text shows.
func (w *walk) decide(row *Row, j judgedSource, source check.Source) (judgedSource, error) {
	subject, err := check.Open(source, j.options)
	if err != nil {
		return j, err
	}
	if j.Release, err = subject.Judge(); err != nil || row.Kind != discover.Application {
		return j, err
	}
	if w.keepsSubjects {
		j.subject = subject
	}
	var differences []finding.Difference
	spec := row.app.Spec
	if mayHide := source.Chart != nil && len(spec.IgnoreDifferences) > 0; mayHide || len(spec.Sources) > 1 {
		output, err := subject.Behind.Output(j.options.Namespace)
		if err != nil {
			return j, err
		}
		if j.hasHelpers = slices.ContainsFunc(output.Objects(), (*release.Object).IsHelper); mayHide {
			given := func() []string { return j.source.GivenValues(j.source.Root() == w.root) }
			chart := subject.Alone.Chart.Release
			differences = hiddenValues(spec.IgnoreDifferences, chart, output, source.Chart.Templates, given)
		}
	}
	j.Add(subject.Behind.Finish(append(differences, j.optInDifferences(row)...)...)...)
	return j, nil
}
