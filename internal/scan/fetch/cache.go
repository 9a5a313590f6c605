package fetch

import (
	"bytes"
	"crypto/sha256"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
)

// An entry of the cache is a folder with these two.
const (
	entryFiles  = "files"
	entryDigest = "digest"
)

// place returns the cache's entry for a key. Its name is a digest, since an address may hold a password.
func (f *Fetcher) place(kind string, key ...string) string {
	digest := sha256.Sum256([]byte(strings.Join(key, "\x00")))
	return filepath.Join(f.options.Cache, kind, fmt.Sprintf("%x", digest[:16]))
}

// store returns the folder of an entry's files. It fills an entry that is missing or no longer as it was written.
func (f *Fetcher) store(entry string, fill func(dir string) error) (string, error) {
	return f.stored.Do(entry, func() (files string, err error) {
		if !isWhole(entry) {
			err = replace(entry, fill)
		}
		return filepath.Join(entry, entryFiles), err
	})
}

func isWhole(entry string) bool {
	recorded, err := os.ReadFile(filepath.Join(entry, entryDigest))
	if err != nil {
		return false
	}
	digest, err := digestOf(filepath.Join(entry, entryFiles))
	return err == nil && bytes.Equal(digest, recorded)
}

// replace makes an entry appear whole or not at all.
func replace(entry string, fill func(dir string) error) error {
	if err := os.MkdirAll(filepath.Dir(entry), 0o700); err != nil {
		return err
	}
	scratch, err := os.MkdirTemp(filepath.Dir(entry), "partial-")
	if err != nil {
		return err
	}
	defer func() { _ = os.RemoveAll(scratch) }()
	fresh := filepath.Join(scratch, "fresh")
	files := filepath.Join(fresh, entryFiles)
	if err := os.MkdirAll(files, 0o700); err != nil {
		return err
	}
	if err := fill(files); err != nil {
		return err
	}
	digest, err := digestOf(files)
	if err == nil {
		err = os.WriteFile(filepath.Join(fresh, entryDigest), digest, 0o600)
	}
	// Another run may have been faster, and may be reading its entry.
	if err != nil || isWhole(entry) {
		return err
	}
	_ = os.Rename(entry, filepath.Join(scratch, "damaged")) // there may be none
	if err := os.Rename(fresh, entry); err != nil && !isWhole(entry) {
		return err
	}
	return nil
}

// digestOf covers the names and contents of a folder's files, and the targets of its links.
func digestOf(dir string) ([]byte, error) {
	sum := sha256.New()
	err := filepath.WalkDir(dir, func(location string, entry fs.DirEntry, err error) error {
		if err != nil {
			return err
		}
		var content []byte
		if entry.Type().IsRegular() {
			content, err = os.ReadFile(location)
		} else if !entry.IsDir() {
			var target string
			target, err = os.Readlink(location)
			content = []byte(target)
		}
		_, _ = fmt.Fprintf(sum, "%q %s %x\n", location[len(dir):], entry.Type(), sha256.Sum256(content))
		return err
	})
	return fmt.Appendf(nil, "%x\n", sum.Sum(nil)), err
}
