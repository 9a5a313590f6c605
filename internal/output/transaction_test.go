//go:build unix

package output

import (
	"errors"
	"io/fs"
	"os"
	"os/signal"
	"path/filepath"
	"syscall"
	"testing"

	"github.com/google/go-cmp/cmp"
)

// threeChanges edits, adds and removes a file, and then edits one in a folder of its own.
func threeChanges(t *testing.T) (dir string, files []File) {
	t.Helper()
	dir = t.TempDir()
	must(t, os.Mkdir(filepath.Join(dir, "sub"), 0o777))
	for _, name := range []string{"edited", "removed", "sub/last"} {
		must(t, os.WriteFile(filepath.Join(dir, name), []byte("old"), 0o640))
	}
	return dir, []File{
		{Path: filepath.Join(dir, "edited"), Data: []byte("new")},
		{Path: filepath.Join(dir, "added"), Data: []byte("new")},
		{Path: filepath.Join(dir, "removed"), remove: true},
		{Path: filepath.Join(dir, "sub", "last"), Data: []byte("new")},
	}
}

func wantNoChange(t *testing.T, dir string, write func() error) {
	t.Helper()
	before := snapshot(t, dir)
	if err := write(); err == nil {
		t.Error("got no error")
	}
	if diff := cmp.Diff(before, snapshot(t, dir)); diff != "" {
		t.Error(diff)
	}
}

func TestAFullDiskChangesNoFile(t *testing.T) {
	dir, files := threeChanges(t)
	// The limit holds for the whole process, so it must leave room for the log that go test keeps.
	const room = 16 << 20
	files[len(files)-1].Data = make([]byte, room+1)
	var limit syscall.Rlimit
	must(t, syscall.Getrlimit(syscall.RLIMIT_FSIZE, &limit))
	wantNoChange(t, dir, func() error {
		must(t, syscall.Setrlimit(syscall.RLIMIT_FSIZE, &syscall.Rlimit{Cur: room, Max: limit.Max}))
		defer func() { must(t, syscall.Setrlimit(syscall.RLIMIT_FSIZE, &limit)) }()
		return WriteFiles(files...)
	})
}

func TestAFolderThatTakesNoFileChangesNoFile(t *testing.T) {
	dir, files := threeChanges(t)
	files = append(files, File{Path: filepath.Join(dir, "missing", "file")})
	wantNoChange(t, dir, func() error { return WriteFiles(files...) })
}

func TestASignalChangesNoFile(t *testing.T) {
	for _, s := range []syscall.Signal{syscall.SIGINT, syscall.SIGTERM, syscall.SIGHUP} {
		if signal.Ignored(s) {
			continue
		}
		dir, files := threeChanges(t)
		for after := range files {
			held, prepared := HoldInterrupt(), 0
			interrupted := func() error {
				if prepared++; prepared > after {
					must(t, syscall.Kill(os.Getpid(), s))
					held <- <-held
				}
				return held.Err()
			}
			wantNoChange(t, dir, func() error { return (&transaction{interrupted: interrupted}).run(files) })
			held.Release()
		}
	}
}

func TestAFailedRenameTakesBackTheOthers(t *testing.T) {
	dir, files := threeChanges(t)
	sub, away, prepared := filepath.Join(dir, "sub"), filepath.Join(t.TempDir(), "away"), 0
	moveAway := func() error {
		if prepared++; prepared == len(files) {
			return os.Rename(sub, away)
		}
		return nil
	}
	wantNoChange(t, dir, func() error {
		err := (&transaction{interrupted: moveAway}).run(files)
		must(t, os.Mkdir(sub, 0o777))
		must(t, os.Rename(filepath.Join(away, "last"), filepath.Join(sub, "last")))
		return err
	})
}

func TestOwnersAndModes(t *testing.T) {
	defer syscall.Umask(syscall.Umask(0o022))
	dir, files := threeChanges(t)
	files[0].Secret = true
	files = append(files, File{Path: filepath.Join(dir, "secret"), Secret: true})
	owner := os.Getuid()
	if owner == 0 {
		owner = 1234
		must(t, os.Chown(files[0].Path, owner, owner))
	}
	must(t, WriteFiles(files...))
	for name, want := range map[string]fs.FileMode{"edited": 0o640, "added": 0o644, "secret": 0o600} {
		info, err := os.Stat(filepath.Join(dir, name))
		must(t, err)
		if info.Mode() != want {
			t.Errorf("%s has the mode %v, want %v", name, info.Mode(), want)
		}
		if got := int(info.Sys().(*syscall.Stat_t).Uid); name == "edited" && got != owner {
			t.Errorf("%s belongs to %d, want %d", name, got, owner)
		}
	}
	if _, err := os.Stat(files[2].Path); !errors.Is(err, fs.ErrNotExist) || len(snapshot(t, dir)) != 6 {
		t.Errorf("got the files %v", snapshot(t, dir))
	}
}

func TestAFileOfAnotherUserIsOverwrittenAndCanBePutBack(t *testing.T) {
	dir, files := threeChanges(t)
	overwrite, err := overwriter(files[0].Path, []byte("longer than before"))
	must(t, err)
	for _, turn := range []struct {
		act  func() error
		want string
	}{{overwrite.do, "longer than before"}, {overwrite.undo, "old"}} {
		must(t, turn.act())
		if got := snapshot(t, dir)[files[0].Path]; got != turn.want {
			t.Errorf("got %q, want %q", got, turn.want)
		}
	}
}
