package conformance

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
