package release

import (
	"encoding/base64"
	"iter"

	"github.com/rehook/rehook/internal/yaml"
)

// Values iterates over the keys and values of a ConfigMap or Secret, as a pod reads them. They are for no message.
func (o *Object) Values() iter.Seq2[string, string] {
	return func(yield func(string, string) bool) {
		for _, field := range []string{"data", "stringData"} {
			for key, node := range yaml.Fields(o.Get(field)) {
				value := yaml.Text(node)
				if decoded, err := base64.StdEncoding.DecodeString(value); o.IsSecret() && field == "data" && err == nil {
					value = string(decoded)
				}
				if !yield(key, value) {
					return
				}
			}
		}
	}
}
