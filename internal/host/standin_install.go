package host

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"

	"github.com/rehook/rehook/internal/output"
)

// InstallStandIn copies the running program into dir as helm, and returns that path.
// It replaces only an earlier stand-in.
func InstallStandIn(dir string) (string, error) {
	target := filepath.Join(dir, "helm")
	if existing, err := os.Lstat(target); err == nil && (!existing.Mode().IsRegular() || !isRehook(target)) {
		return "", fmt.Errorf("%s is there already, and is no copy of rehook; choose an empty folder that comes "+
			"before the real Helm's on PATH", target)
	}
	self, err := os.Executable()
	program, readErr := os.ReadFile(self)
	if err := errors.Join(err, readErr); err != nil {
		return "", fmt.Errorf("reading rehook's own executable: %w", err)
	}
	if err := output.WriteFile(target, program); err != nil {
		return "", err
	}
	// The repo server may run as another user.
	return target, os.Chmod(target, 0o755)
}
