package suite

import (
	"crypto/rand"
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"sync"

	"github.com/rehook/rehook/e2e/driver"
	"github.com/rehook/rehook/e2e/programs"
	"github.com/rehook/rehook/e2e/trace"
)

// traceFormat must go up with every change to the harness that could change a trace.
const traceFormat = 3

// stored is the file in the cache folder for the trace of one plan under one engine.
type stored string

func storedTrace(engine driver.Engine, plan driver.Plan) (stored, error) {
	cache, err := programs.CacheDir()
	if err != nil {
		return "", err
	}
	expectations, err := json.Marshal(plan.Expectations)
	if err != nil {
		return "", err
	}
	// Another build may lay the same manifests out in another way.
	if plan.Rehook != "" {
		program, err := os.ReadFile(string(plan.Rehook))
		if err != nil {
			return "", err
		}
		expectations = fmt.Appendf(expectations, " %x", sha256.Sum256(program))
	}
	key := sha256.Sum256(fmt.Appendf(nil, "%d %q %q %q %s %q %q %q", traceFormat, programs.Kubernetes.Name,
		engine.Name(),
		plan.Release.Name, expectations, plan.Release.All(), plan.Install, plan.Upgrade))
	return stored(filepath.Join(cache, "traces", fmt.Sprintf("%s-%.12x.json", plan.Release.Name, key))), nil
}

// fresh holds the traces that this process has made, which are always reused.
var fresh sync.Map

func (s stored) load(reuse bool) (t trace.Trace, found bool) {
	if _, isFresh := fresh.Load(s); !isFresh && !reuse {
		return t, false
	}
	data, err := os.ReadFile(string(s))
	found = err == nil && json.Unmarshal(data, &t) == nil
	return t, found
}

func (s stored) save(t trace.Trace) error {
	data, err := json.Marshal(t)
	if err != nil {
		return err
	}
	if err := os.MkdirAll(filepath.Dir(string(s)), 0o755); err != nil {
		return err
	}
	// Another run may be reading it.
	partial := string(s) + "." + rand.Text()
	if err := os.WriteFile(partial, data, 0o644); err != nil {
		return err
	}
	defer fresh.Store(s, true)
	return os.Rename(partial, string(s))
}
