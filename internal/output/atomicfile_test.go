//go:build unix

package output

import (
	"bytes"
	"os"
	"path/filepath"
	"testing"
)

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func TestReadersNeverSeeAPart(t *testing.T) {
	path := filepath.Join(t.TempDir(), "out.yaml")
	contents := [][]byte{bytes.Repeat([]byte("a"), 1<<20), bytes.Repeat([]byte("b"), 1<<19)}
	must(t, WriteFile(path, contents[0]))
	done := make(chan error, 1)
	go func() {
		var err error
		for i := 0; i < 20 && err == nil; i++ {
			err = WriteFile(path, contents[i%2])
		}
		done <- err
	}()
	for len(done) == 0 {
		if data, err := os.ReadFile(path); err != nil ||
			!bytes.Equal(data, contents[0]) && !bytes.Equal(data, contents[1]) {
			t.Errorf("read %d bytes, error %v", len(data), err)
			break
		}
	}
	must(t, <-done)
}

func TestLinkAndModeAreKept(t *testing.T) {
	dir := t.TempDir()
	target, link := filepath.Join(dir, "target"), filepath.Join(dir, "link")
	must(t, os.WriteFile(target, []byte("old"), 0o600))
	must(t, os.Chmod(target, 0o660))
	must(t, os.Symlink("target", link))
	must(t, WriteFile(link, []byte("new")))

	data, err := os.ReadFile(target)
	must(t, err)
	info, err := os.Stat(target)
	must(t, err)
	files, err := os.ReadDir(dir)
	must(t, err)
	if string(data) != "new" || info.Mode().Perm() != 0o660 || len(files) != 2 {
		t.Errorf("content %q, mode %v, files %v", data, info.Mode(), files)
	}
}
