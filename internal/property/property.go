// Package property runs property tests from a fixed seed, so that they pass or fail for everyone.
// For a wider search, give a package's tests -rapid.seed=0 -rapid.checks=100000.
package property

import (
	"flag"
	"strconv"
	"testing"

	"pgregory.net/rapid"
)

// Check tries the property on that many inputs, unless the command line says otherwise.
// It sets flags, so its tests must not run in parallel.
func Check(t *testing.T, checks int, property func(*rapid.T)) {
	t.Helper()
	given := map[string]bool{}
	flag.Visit(func(f *flag.Flag) { given[f.Name] = true })
	for name, value := range map[string]string{
		"rapid.seed": "1", "rapid.checks": strconv.Itoa(checks), "rapid.nofailfile": "true",
	} {
		if given[name] {
			continue
		}
		// Unlike flag.Set, this does not make the flag count as given.
		if err := flag.Lookup(name).Value.Set(value); err != nil {
			t.Fatal(err)
		}
	}
	rapid.Check(t, property)
}
