//go:build unix

package output

import (
	"io/fs"
	"os"
	"syscall"
)

// keepOwner gives a new file the owner and group of an old one, or returns errOwner.
func keepOwner(file *os.File, old fs.FileInfo) error {
	info, err := file.Stat()
	if err != nil {
		return err
	}
	has, wants := info.Sys().(*syscall.Stat_t), old.Sys().(*syscall.Stat_t)
	if (has.Uid != wants.Uid || has.Gid != wants.Gid) && file.Chown(int(wants.Uid), int(wants.Gid)) != nil {
		return errOwner
	}
	return nil
}
