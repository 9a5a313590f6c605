package testbed

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"syscall"
)

const scratchPattern = "rehook-e2e-%d-"

// scratchDir makes a folder in parent, and removes those that a killed suite left there.
func scratchDir(parent string) (string, error) {
	entries, err := os.ReadDir(parent)
	if err != nil {
		return "", err
	}
	for _, entry := range entries {
		var pid int
		if _, err := fmt.Sscanf(entry.Name(), scratchPattern, &pid); err == nil && pid > 0 &&
			errors.Is(syscall.Kill(pid, 0), syscall.ESRCH) {
			_ = os.RemoveAll(filepath.Join(parent, entry.Name()))
		}
	}
	return os.MkdirTemp(parent, fmt.Sprintf(scratchPattern, os.Getpid()))
}

// fastDisk returns a folder in memory if one has room for etcd.
func fastDisk() string {
	const shared, room = "/dev/shm", 2 << 30
	var stat syscall.Statfs_t
	if syscall.Statfs(shared, &stat) == nil && stat.Bavail*uint64(stat.Bsize) > room {
		return shared
	}
	return os.TempDir()
}
