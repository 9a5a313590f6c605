package yaml

import (
	"bytes"

	"go.yaml.in/yaml/v3"
)

// Marshal writes a node or a struct as kubectl and kustomize lay YAML out.
func Marshal[T any](value T) ([]byte, error) {
	var text bytes.Buffer
	encoder := yaml.NewEncoder(&text)
	encoder.SetIndent(2)
	encoder.CompactSeqIndent()
	err := encoder.Encode(value)
	return text.Bytes(), err
}
