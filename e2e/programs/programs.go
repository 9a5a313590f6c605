// Package programs installs the real programs that the suite runs into a cache folder.
//
// A program is a value. To add one, declare it in a new file with [Conda] or
// [GoModule], and call its Ensure method where it is needed.
package programs

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"syscall"
	"time"

	"github.com/rehook/rehook/e2e/child"
)

// CacheEnv names the variable that overrides the cache folder.
const CacheEnv = "REHOOK_E2E_CACHE"

// Program is something that is installed once, into a folder of its own.
type Program struct {
	// Name is the folder in the cache. It holds the version, so that a new one is installed afresh.
	Name string
	// Install fills the folder, with the executables in its bin.
	Install func(ctx context.Context, dir string) error
}

// Installed is the folder of an installed program.
type Installed string

// Bin returns the path of an executable, or with no name that of their folder.
func (i Installed) Bin(name ...string) string {
	return filepath.Join(append([]string{string(i), "bin"}, name...)...)
}

// CacheDir returns the cache folder, and creates it.
func CacheDir() (string, error) {
	dir := os.Getenv(CacheEnv)
	if dir == "" {
		base, err := os.UserCacheDir()
		if err != nil {
			return "", fmt.Errorf("no cache folder, set %s: %w", CacheEnv, err)
		}
		dir = filepath.Join(base, "rehook-e2e")
	}
	dir, err := filepath.Abs(dir)
	if err != nil {
		return "", err
	}
	return dir, os.MkdirAll(dir, 0o755)
}

// Ensure installs the program unless it is there. Any number of processes may call it at once.
func (p Program) Ensure(ctx context.Context) (Installed, error) {
	cache, err := CacheDir()
	if err != nil {
		return "", err
	}
	dir := filepath.Join(cache, p.Name)
	unlock, err := lock(ctx, dir+".lock")
	if err != nil {
		return "", err
	}
	defer unlock()

	stamp := filepath.Join(dir, ".installed")
	if _, err := os.Stat(stamp); err == nil {
		return Installed(dir), nil
	}
	fmt.Fprintf(os.Stderr, "installing %s into %s\n", p.Name, dir)
	if err := os.RemoveAll(dir); err != nil {
		return "", err
	}
	if err := p.Install(ctx, dir); err != nil {
		return "", fmt.Errorf("installing %s: %w", p.Name, err)
	}
	return Installed(dir), os.WriteFile(stamp, nil, 0o644)
}

func lock(ctx context.Context, path string) (unlock func(), err error) {
	file, err := os.OpenFile(path, os.O_CREATE|os.O_RDWR, 0o644)
	if err != nil {
		return nil, err
	}
	unlock = func() { _ = file.Close() }
	// A blocking flock could not be interrupted.
	for waited := 0; ; waited++ {
		switch err := syscall.Flock(int(file.Fd()), syscall.LOCK_EX|syscall.LOCK_NB); {
		case err == nil:
			return unlock, nil
		case !errors.Is(err, syscall.EWOULDBLOCK):
			unlock()
			return nil, fmt.Errorf("locking %s: %w", path, err)
		case waited == 25:
			fmt.Fprintf(os.Stderr, "waiting for another install that holds %s\n", path)
		}
		select {
		case <-ctx.Done():
			unlock()
			return nil, ctx.Err()
		case <-time.After(200 * time.Millisecond):
		}
	}
}

// output runs a command in dir with extra environment, and returns its trimmed stdout.
func output(ctx context.Context, dir string, env []string, name string, args ...string) (string, error) {
	cmd := child.Command(ctx, name, args...)
	cmd.Dir = dir
	cmd.Env = append(os.Environ(), env...)
	return child.Output(cmd)
}
