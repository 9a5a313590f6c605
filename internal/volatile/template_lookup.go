package volatile

import (
	"bytes"
	"slices"
)

// Lookup returns, as JSON, what Helm's lookup finds among the objects: one, or a list if there is no name.
func Lookup(cluster []Object, apiVersion, kind, namespace, name string) []byte {
	var items [][]byte
	for _, o := range cluster {
		switch {
		case o.APIVersion != apiVersion || o.Kind != kind:
		case name != "" && o.Name == name && (o.Namespace == namespace || o.Namespace == ""):
			return o.JSON
		case name == "" && (o.Namespace == namespace || o.Namespace == "" || namespace == ""):
			items = append(items, o.JSON)
		}
	}
	if len(items) == 0 {
		return []byte("{}")
	}
	return slices.Concat([]byte(`{"items":[`), bytes.Join(items, []byte(",")), []byte("]}"))
}
