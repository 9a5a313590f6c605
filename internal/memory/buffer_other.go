//go:build !linux

package memory

// Buffer returns an empty slice of that capacity.
func Buffer(capacity int) []byte { return make([]byte, 0, capacity) }
