package host

import (
	"os"
	"path/filepath"
	"syscall"
)

const scratchPattern = "rehook-render-*"

// UseScratch moves the temporary files of this process and its children into one folder, which the returned
// function removes. Argo CD ends a slow render with SIGKILL, so it first removes the folders of killed renders.
// A render holds a lock on its folder for as long as it lives.
func UseScratch() (remove func()) {
	others, _ := filepath.Glob(filepath.Join(os.TempDir(), scratchPattern))
	for _, other := range others {
		// An empty folder may be one that its render has yet to lock.
		if entries, _ := os.ReadDir(other); len(entries) > 0 {
			if lock, err := lockFolder(other); err == nil {
				_ = os.RemoveAll(other)
				_ = lock.Close()
			}
		}
	}
	dir, err := os.MkdirTemp("", scratchPattern)
	if err != nil {
		return func() {} // whatever needs a temporary file reports the cause
	}
	lock, _ := lockFolder(dir) // where locks do not work, no other render gets one either
	inside := filepath.Join(dir, "tmp")
	if os.Mkdir(inside, 0o700) == nil {
		_ = os.Setenv("TMPDIR", inside)
	}
	return func() {
		_ = os.RemoveAll(dir)
		_ = lock.Close()
	}
}

func lockFolder(dir string) (*os.File, error) {
	folder, err := os.Open(dir)
	if err != nil {
		return nil, err
	}
	if err := syscall.Flock(int(folder.Fd()), syscall.LOCK_EX|syscall.LOCK_NB); err != nil {
		_ = folder.Close()
		return nil, err
	}
	return folder, nil
}
