package scan

import (
	"fmt"
	"os"
	"path/filepath"
	"strconv"
	"strings"

	goyaml "go.yaml.in/yaml/v3"

	"github.com/rehook/rehook/internal/yaml"
)

// origin says where to edit an application that no file spells out.
func (s *Scanner) origin(row *Row) string {
	place := row.item.Place
	if place.Template == "" {
		return row.Via + " makes it"
	}
	text := fmt.Sprintf("%s makes it, so edit the template %s", row.Via, place.Template)
	// The file is a values file, or a parent Application with its values inline.
	for _, file := range append([]string{place.File}, filepath.SplitList(place.Values)...) {
		data, _ := os.ReadFile(file) // a chart needs no values.yaml
		var document yaml.Node
		if goyaml.Unmarshal(data, &document) != nil || len(document.Content) == 0 {
			continue
		}
		if path, line := valueOf(document.Content[0], row.Name); line > 0 {
			path = strings.TrimPrefix(path, ".")
			return fmt.Sprintf("%s, or the value %s at %s:%d", text, path, s.display(file), line)
		}
	}
	return text
}

// valueOf finds the outermost value that has the application's name as its key, its name or itself.
func valueOf(root *yaml.Node, name string) (path string, line int) {
	type value struct {
		path string
		node *yaml.Node
	}
	for waiting := []value{{"", root}}; len(waiting) > 0; waiting = waiting[1:] {
		v := waiting[0]
		for i, item := range yaml.Items(v.node) {
			inner := v.path + "[" + strconv.Itoa(i) + "]"
			if yaml.Text(item) == name || yaml.Text(item, "name") == name {
				return inner, item.Line
			}
			waiting = append(waiting, value{inner, item})
		}
		for i := 0; yaml.IsMap(v.node) && i < len(v.node.Content); i += 2 {
			key := v.node.Content[i]
			if key.Value == name {
				return v.path + "." + name, key.Line
			}
			waiting = append(waiting, value{v.path + "." + key.Value, v.node.Content[i+1]})
		}
	}
	return "", 0
}
