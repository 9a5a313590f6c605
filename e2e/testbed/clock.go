package testbed

import (
	"context"
	"fmt"
	"os"
	"runtime"
	"strconv"
	"strings"
	"sync"
	"time"
)

// clock counts the time in which the test bed could have got on with its work.
// It slows down while programs queue for a core and while the test bed's own are
// busy, so that a slow step is not taken for a stuck one. Without /proc it is a plain clock.
type clock struct {
	mu      sync.Mutex
	pids    []int
	elapsed time.Duration
}

func (c *clock) follow(pid int) {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.pids = append(c.pids, pid)
}

func (c *clock) now() time.Duration {
	c.mu.Lock()
	defer c.mu.Unlock()
	return c.elapsed
}

func (c *clock) run(ctx context.Context) {
	// Counting ticks, not wall time, also passes over a suspended machine.
	const tick = 250 * time.Millisecond
	ticker := time.NewTicker(tick)
	defer ticker.Stop()
	var used time.Duration
	for {
		select {
		case <-ctx.Done():
			return
		case <-ticker.C:
		}
		c.mu.Lock()
		before := used
		used = cpuTime(c.pids)
		busyCores := max(0, float64(used-before)/float64(tick))
		c.elapsed += time.Duration(float64(tick) * clockRate(runnable(), runtime.NumCPU(), busyCores))
		c.mu.Unlock()
	}
}

func clockRate(runnable, cores int, busyCores float64) float64 {
	share := float64(cores) / float64(max(runnable, cores))
	return share / (1 + 2*busyCores)
}

// runnable returns how many threads on the machine, other than this one, want a core.
func runnable() int {
	data, _ := os.ReadFile("/proc/loadavg")
	var load float64
	var threads int
	if _, err := fmt.Sscanf(string(data), "%f %f %f %d/", &load, &load, &load, &threads); err != nil {
		return 0
	}
	return threads - 1
}

func cpuTime(pids []int) time.Duration {
	const jiffy = 10 * time.Millisecond
	var total time.Duration
	for _, pid := range pids {
		data, _ := os.ReadFile(fmt.Sprintf("/proc/%d/stat", pid))
		// utime and stime are the 12th and 13th fields after the program's name.
		fields := strings.Fields(string(data[strings.LastIndexByte(string(data), ')')+1:]))
		for i := 11; i <= 12 && i < len(fields); i++ {
			jiffies, _ := strconv.Atoi(fields[i])
			total += time.Duration(jiffies) * jiffy
		}
	}
	return total
}
