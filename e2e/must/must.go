// Package must ends a test at an error.
package must

import "testing"

// Succeed ends the test if err is not nil.
func Succeed(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// Get is [Succeed] for a call with a result: must.Get(f())(t).
func Get[T any](value T, err error) func(*testing.T) T {
	return func(t *testing.T) T {
		t.Helper()
		Succeed(t, err)
		return value
	}
}
