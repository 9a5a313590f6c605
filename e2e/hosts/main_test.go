package hosts

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"sync"
	"testing"

	"github.com/rehook/rehook/e2e/child"
	"github.com/rehook/rehook/e2e/must"
	"github.com/rehook/rehook/e2e/rehook"
)

// shared lasts for all tests.
var shared struct {
	ctx context.Context
	dir string
}

func TestMain(m *testing.M) {
	var err error
	if shared.dir, err = os.MkdirTemp("", "rehook-hosts-"); err != nil {
		fmt.Fprintln(os.Stderr, err)
		os.Exit(2)
	}
	defer func() { _ = os.RemoveAll(shared.dir) }()
	var stop context.CancelFunc
	shared.ctx, stop = child.Interruptible()
	defer stop()
	m.Run()
}

// binaries returns the folder of both programs.
var binaries = sync.OnceValues(func() (string, error) {
	if dir := os.Getenv("REHOOK_E2E_BIN"); dir != "" {
		return filepath.Abs(dir)
	}
	for _, name := range []string{"rehook", "helm-rehook"} {
		if _, err := rehook.Build(shared.ctx, name, shared.dir); err != nil {
			return "", err
		}
	}
	return shared.dir, nil
})

// standIn returns a folder in which rehook is called helm.
func standIn(t *testing.T) string {
	t.Helper()
	dir := t.TempDir()
	must.Succeed(t, os.Symlink(filepath.Join(must.Get(binaries())(t), "rehook"), filepath.Join(dir, "helm")))
	return dir
}
