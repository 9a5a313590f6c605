package conformance

import (
	"slices"
	"strings"
	"testing"
)

// knownFailure is a result below the bar that has not been mended. It must show in every run, so none is a race.
type knownFailure struct {
	// column is a part of the column's title, and failure the start of the report's line.
	release, column, failure string
	cause                    string
}

var knownFailures = []knownFailure{{
	release: "backup-restore", column: " no-helpers",
	failure: "[not allowed] [predicted by one-sided] stuck at install",
	cause:   "no annotation keeps a pre-upgrade Job out of the first sync; Argo CD alone hangs too",
}}

const isGone = "the known failure is gone, so take it off the list: "

// beyondKnown returns a cell's failures that are not known, and the known ones that it lacks.
func beyondKnown(t *testing.T, release, column string, failures []string) []string {
	t.Helper()
	news := slices.Clone(failures)
	for _, known := range knownFailures {
		if known.release != release || !strings.Contains(column, known.column) {
			continue
		}
		i := slices.IndexFunc(news, func(failure string) bool { return strings.HasPrefix(failure, known.failure) })
		if i < 0 {
			news = append(news, isGone+known.failure)
			continue
		}
		t.Logf("known failure (%s): %s, %s: %s", known.cause, release, column, news[i])
		news = slices.Delete(news, i, i+1)
	}
	return news
}

func TestAKnownFailureExcusesOnlyItselfAndMustShow(t *testing.T) {
	for _, known := range knownFailures {
		for _, c := range []struct {
			release        string
			failures, want []string
		}{
			{known.release, []string{known.failure}, nil},
			{known.release, nil, []string{isGone + known.failure}},
			{known.release, []string{"lost", known.failure}, []string{"lost"}},
			{"another", []string{known.failure}, []string{known.failure}},
		} {
			if got := beyondKnown(t, c.release, known.column, c.failures); !slices.Equal(got, c.want) {
				t.Errorf("%s with %q gives %q, want %q", c.release, c.failures, got, c.want)
			}
		}
	}
}
