package output

import (
	"fmt"
	"maps"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/rehook/rehook/internal/yaml"
)

// The owner is written in comments, which every version of rehook reads past.
const (
	listName      = ".rehook-files"
	listHeader    = "# The files that rehook wrote here. It changes and removes no others.\n"
	nameLine      = "# release:"
	namespaceLine = "# namespace:"
)

// list is what a folder says of itself.
type list struct {
	owner owner
	files map[string]bool
}

// Written returns the paths of the files that [Folder.Sync] has listed in dir, whether they are there or not.
func Written(dir string) ([]string, error) {
	listed, err := Folder{Path: dir}.list()
	var paths []string
	for _, name := range slices.Sorted(maps.Keys(listed.files)) {
		paths = append(paths, filepath.Join(dir, name))
	}
	return paths, err
}

func (f Folder) list() (list, error) {
	l := list{files: map[string]bool{}}
	text, err := f.read(listName)
	if err == nil {
		text, err = yaml.Decode(yaml.Input{Name: listName, Data: text})
	}
	if err != nil {
		return l, err
	}
	for i, line := range strings.Split(strings.TrimPrefix(string(text), "\ufeff"), "\n") {
		switch line = strings.TrimSpace(line); {
		case strings.HasPrefix(line, nameLine):
			l.owner.name = strings.TrimSpace(line[len(nameLine):])
		case strings.HasPrefix(line, namespaceLine):
			l.owner.namespace = strings.TrimSpace(line[len(namespaceLine):])
		case line == "" || strings.HasPrefix(line, "#"):
		case !filepath.IsLocal(line) || path.Clean(line) != line || path.Ext(line) != ".yaml":
			return l, fmt.Errorf("%s:%d: %q is no file that rehook would write; remove that line", listName, i+1, line)
		default:
			l.files[line] = true
		}
	}
	return l, nil
}

func (l list) text() []byte {
	text := listHeader
	if l.owner.name != "" {
		text += nameLine + " " + l.owner.name + "\n"
	}
	if l.owner.namespace != "" {
		text += namespaceLine + " " + l.owner.namespace + "\n"
	}
	return []byte(text + strings.Join(slices.Sorted(maps.Keys(l.files)), "\n") + "\n")
}
