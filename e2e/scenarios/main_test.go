package scenarios

import (
	"context"
	"flag"
	"fmt"
	"os"
	"path/filepath"
	"sync"
	"testing"

	"k8s.io/apimachinery/pkg/runtime/schema"

	"github.com/rehook/rehook/e2e/child"
	"github.com/rehook/rehook/e2e/manifest"
	"github.com/rehook/rehook/e2e/must"
	"github.com/rehook/rehook/e2e/programs"
	"github.com/rehook/rehook/e2e/rehook"
	"github.com/rehook/rehook/e2e/testbed"
)

// shared holds what is made once for all tests.
var shared struct {
	ctx      context.Context
	dir      string
	beds     once[*testbed.Bed]
	programs once[rehook.Binary]
}

func TestMain(m *testing.M) {
	// Scenarios mostly wait, so more of them than there are cores run at once. -parallel overrides it.
	err := flag.Set("test.parallel", "8")
	if err == nil {
		shared.dir, err = os.MkdirTemp("", "rehook-scenarios-")
	}
	if err != nil {
		fmt.Fprintln(os.Stderr, err)
		os.Exit(2)
	}
	var stop context.CancelFunc
	shared.ctx, stop = child.Interruptible()
	defer func() {
		for _, bed := range shared.beds.made() {
			bed.Stop()
		}
		stop()
		_ = os.RemoveAll(shared.dir)
	}()
	m.Run()
}

// versions returns the Argo CD versions under test.
func versions(t *testing.T) []programs.ArgoCDVersion {
	t.Helper()
	if testing.Short() {
		t.Skip("needs a test bed")
	}
	return must.Get(programs.ParseArgoCDVersions(os.Getenv("REHOOK_E2E_ARGOCD")))(t)
}

// plainBed serves the custom kinds from the start, since a new kind empties Argo CD's cache under the other tests.
var plainBed = testbed.Options{
	Kinds: []manifest.CustomKind{customKind("Database"), customKind("Provider"), customKind("Snapshot")},
}

func customKind(kind string) manifest.CustomKind {
	return manifest.CustomKind{
		GroupVersionKind: schema.GroupVersionKind{Group: "example.org", Version: "v1", Kind: kind},
	}
}

// eachArgoCD runs a scenario on the shared test bed of each version, in parallel with every other.
func eachArgoCD(t *testing.T, scenario func(*testing.T, *testbed.Bed)) {
	t.Helper()
	eachArgoCDWith(t, "plain", plainBed, scenario)
}

// eachArgoCDWith is eachArgoCD on test beds with options. Scenarios that give the same key share them.
func eachArgoCDWith(t *testing.T, key string, options testbed.Options, scenario func(*testing.T, *testbed.Bed)) {
	t.Helper()
	t.Parallel()
	for _, version := range versions(t) {
		t.Run(string(version), func(t *testing.T) {
			t.Parallel()
			options := options
			options.ArgoCD = version
			scenario(t, sharedBed(t, key, options))
		})
	}
}

// sharedBed starts a test bed at its first use, and keeps it until the tests end.
func sharedBed(t *testing.T, key string, options testbed.Options) *testbed.Bed {
	t.Helper()
	if testing.Short() {
		t.Skip("needs a test bed")
	}
	key += string(options.ArgoCD)
	// It passes every call on to Helm, unless the Application opts in.
	options.RepoServer.Path = []string{must.Get(binary(t).StandIn(shared.dir))(t)}
	if logs := os.Getenv("REHOOK_E2E_LOGS"); logs != "" {
		options.LogDir = filepath.Join(logs, key)
	}
	return must.Get(shared.beds.get(key, func() (*testbed.Bed, error) { return testbed.Start(shared.ctx, options) }))(t)
}

// binary returns rehook, built at its first use.
func binary(t *testing.T) rehook.Binary {
	t.Helper()
	return program(t, "rehook")
}

func program(t *testing.T, name string) rehook.Binary {
	t.Helper()
	if dir := os.Getenv("REHOOK_E2E_BIN"); dir != "" {
		return rehook.Binary(filepath.Join(dir, name))
	}
	build := func() (rehook.Binary, error) { return rehook.Build(shared.ctx, name, shared.dir) }
	return must.Get(shared.programs.get(name, build))(t)
}

// once makes one value for each key.
type once[T any] struct {
	mu     sync.Mutex
	makers map[string]func() (T, error)
}

func (o *once[T]) get(key string, build func() (T, error)) (T, error) {
	o.mu.Lock()
	if o.makers == nil {
		o.makers = map[string]func() (T, error){}
	}
	if o.makers[key] == nil {
		o.makers[key] = sync.OnceValues(build)
	}
	maker := o.makers[key]
	o.mu.Unlock()
	return maker()
}

func (o *once[T]) made() []T {
	var values []T
	for _, maker := range o.makers {
		if value, err := maker(); err == nil {
			values = append(values, value)
		}
	}
	return values
}
