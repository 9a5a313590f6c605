package yaml

import (
	"runtime"
	"sync"
	"sync/atomic"
)

// A few workers get most of the gain, and leave the other cores to the host.
const maxWorkers = 4

// inParallel calls work with each number below count.
func inParallel(count int, work func(int)) {
	var next atomic.Int64
	worker := func() {
		for i := int(next.Add(1)) - 1; i < count; i = int(next.Add(1)) - 1 {
			work(i)
		}
	}
	var others sync.WaitGroup
	for range min(runtime.GOMAXPROCS(0), maxWorkers, count) - 1 {
		others.Go(worker)
	}
	worker()
	others.Wait()
}
