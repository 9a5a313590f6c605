// Package memory fits the Go runtime to a short run over a few large buffers.
// On a large chart, page faults and collections cost more than the work itself.
package memory

import (
	"os"
	"runtime"
	"runtime/debug"
)

const softLimitBytes = 768 << 20

// TuneCollector puts off the first collection, which most runs then never
// reach, and keeps the heap from doubling on input near the limits. It leaves
// alone what the user has set. Only a program may call it, not a library.
func TuneCollector() {
	if os.Getenv("GOMEMLIMIT") == "" {
		debug.SetMemoryLimit(softLimitBytes)
	}
	if os.Getenv("GOGC") == "" {
		debug.SetGCPercent(800) // the first collection comes at 32 MB, not at 4
		runtime.AddCleanup(new([32]byte), func(percent int) { debug.SetGCPercent(percent) }, 100)
	}
}

// Join is [bytes.Join] into a [Buffer].
func Join(pieces [][]byte) []byte {
	size := 0
	for _, piece := range pieces {
		size += len(piece)
	}
	joined := Buffer(size)
	for _, piece := range pieces {
		joined = append(joined, piece...)
	}
	return joined
}
