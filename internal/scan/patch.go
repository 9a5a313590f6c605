package scan

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/rogpeppe/go-internal/diff"

	"github.com/rehook/rehook/internal/output"
	"github.com/rehook/rehook/internal/scan/application"
)

// Patch is the new content of some of the repository's files.
type Patch struct {
	scanner *Scanner
	// original has nothing for a new file.
	original map[string][]byte
	edits    application.Edits
}

// Diff prints the patch as git diff would.
func (p Patch) Diff(w io.Writer) error {
	var out bytes.Buffer
	for _, file := range slices.Sorted(maps.Keys(p.edits)) {
		name := p.scanner.inPatch(file)
		old, now := gitName("a/"+name), gitName("b/"+name)
		fmt.Fprintf(&out, "diff --git %s %s\n", old, now)
		if p.original[file] == nil {
			out.WriteString("new file mode 100644\n")
			old = "/dev/null"
		}
		_, hunks, _ := bytes.Cut(diff.Diff(old, p.original[file], now, p.edits[file]), []byte("\n"))
		out.Write(hunks)
	}
	_, err := out.WriteTo(w)
	return err
}

// inPatch names a file from the top of its git repository, or else from the working directory.
func (s *Scanner) inPatch(file string) string {
	top := s.root
	if contains(s.here, file) {
		top = s.here
	}
	for dir := filepath.Dir(file); dir != filepath.Dir(dir); dir = filepath.Dir(dir) {
		if _, err := os.Lstat(filepath.Join(dir, ".git")); err == nil {
			top = dir
			break
		}
	}
	name, _ := filepath.Rel(top, file) // both are absolute
	return filepath.ToSlash(name)
}

// gitName quotes a name with unusual characters as git does.
func gitName(name string) string {
	var escaped strings.Builder
	for _, c := range []byte(name) {
		if c < ' ' || c > '~' || c == '"' || c == '\\' {
			fmt.Fprintf(&escaped, `\%03o`, c)
		} else {
			escaped.WriteByte(c)
		}
	}
	if escaped.Len() > len(name) || strings.Contains(name, " ") {
		return `"` + escaped.String() + `"`
	}
	return name
}

// Write replaces all of the files, and then calls report. If either fails, or a file has changed since it was
// read, all stay as they were.
func (p Patch) Write(report func() error) error {
	var edited, original []output.File
	for _, file := range slices.Sorted(maps.Keys(p.edits)) {
		if now, err := os.ReadFile(file); err != nil || !bytes.Equal(now, p.original[file]) {
			return fmt.Errorf("%s has changed during the scan, so nothing was written", p.scanner.display(file))
		}
		edited = append(edited, output.File{Path: file, Data: p.edits[file]})
		original = append(original, output.File{Path: file, Data: p.original[file]})
	}
	if err := output.WriteFiles(edited...); err != nil {
		return err
	}
	if err := report(); err != nil {
		return errors.Join(err, output.WriteFiles(original...))
	}
	return nil
}
