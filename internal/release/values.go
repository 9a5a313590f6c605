package release

import (
	"encoding/base64"
	"iter"

	"github.com/rehook/rehook/internal/yaml"
)

// Values iterates over the keys and values of a ConfigMap or Secret, as a pod reads them. They are for no message.
func (o *Object) Values() iter.Seq2[string, string] { return valuesIn(o.Get, o.IsSecret()) }

// ValuesIn is [Object.Values] for a tree.
func ValuesIn(root *yaml.Node) iter.Seq2[string, string] {
	get := func(path ...string) *yaml.Node { return yaml.Get(root, path...) }
	return valuesIn(get, yaml.Text(root, "kind") == "Secret")
}

func valuesIn(get func(path ...string) *yaml.Node, isSecret bool) iter.Seq2[string, string] {
	return func(yield func(string, string) bool) {
		for _, field := range []string{"data", "stringData"} {
			for key, node := range yaml.Fields(get(field)) {
				value := yaml.Text(node)
				if decoded, err := base64.StdEncoding.DecodeString(value); isSecret && field == "data" && err == nil {
					value = string(decoded)
				}
				if !yield(key, value) {
					return
				}
			}
		}
	}
}

// HoldsSecretValue reports whether the manifest is a Secret with a value that is not encrypted.
func HoldsSecretValue(m *yaml.Manifest) bool {
	if yaml.Text(m.Get("apiVersion")) != "v1" || yaml.Text(m.Get("kind")) != "Secret" || m.Get("sops") != nil {
		return false
	}
	for _, field := range []string{"data", "stringData"} {
		for _, value := range yaml.Fields(m.Get(field)) {
			if yaml.Text(value) != "" {
				return true
			}
		}
	}
	return false
}
