package yaml

import (
	"errors"
	"fmt"
	"io"
	"strings"

	"go.yaml.in/yaml/v3"
)

// Fragment is a YAML map that a user gives as an option: as text in a flag or a parameter, and either way in a file.
type Fragment string

// UnmarshalYAML takes a map or its text.
func (f *Fragment) UnmarshalYAML(n *Node) error {
	if IsScalar(n) {
		*f = Fragment(n.Value)
		return nil
	}
	text, err := yaml.Marshal(n)
	*f = Fragment(text)
	return err
}

// Parse returns the map, ready to be merged into another document. It is nil if the fragment is empty.
func (f Fragment) Parse() (*Node, error) {
	var document Node
	decoder := yaml.NewDecoder(strings.NewReader(string(f)))
	switch err := decoder.Decode(&document); {
	case errors.Is(err, io.EOF):
		return nil, nil
	case err != nil:
		return nil, errors.New("invalid YAML: " + strings.TrimPrefix(err.Error(), "yaml: "))
	case !IsMap(document.Content[0]) || !errors.Is(decoder.Decode(new(Node)), io.EOF):
		return nil, errors.New("it must be one YAML map, such as {key: value}")
	}
	var err error
	Walk(document.Content[0], func(n *Node) {
		if n.Kind == yaml.AliasNode {
			err = fmt.Errorf("write out what *%s stands for", n.Value)
		}
		n.Style &^= yaml.FlowStyle
		n.Anchor = ""
		seen := map[string]bool{}
		for key := range Fields(n) {
			if seen[key] {
				err = fmt.Errorf("the key %q is given twice", key)
			}
			seen[key] = true
		}
	})
	return Detach(document.Content[0]), err
}

// Merge applies a merge patch (RFC 7386) to mapping m: maps are merged, null removes a key, and all else replaces.
func Merge(m, patch *Node) {
	for key, value := range Fields(patch) {
		switch {
		case IsNull(value):
			Delete(m, key)
		case IsMap(value):
			if !IsMap(Get(m, key)) {
				Set(m, key, Map())
			}
			Merge(Get(m, key), value)
		default:
			Set(m, key, Clone(value))
		}
	}
}
