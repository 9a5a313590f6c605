package host

import (
	"bytes"
	"os"
	"strings"

	goyaml "go.yaml.in/yaml/v3"

	"github.com/rehook/rehook/internal/engine/argocd"
	"github.com/rehook/rehook/internal/yaml"
)

// optsIn reports whether a values file turns rehook on. Helm reports one that cannot be read.
func optsIn(file string) bool {
	// A pipe can be read only once, and that is for Helm.
	if info, err := os.Stat(file); err != nil || !info.Mode().IsRegular() {
		return false
	}
	program, key, _ := strings.Cut(argocd.EnabledParameter, ".")
	text, _ := os.ReadFile(file)
	if !bytes.Contains(text, []byte(program)) {
		return false
	}
	for decoder := goyaml.NewDecoder(bytes.NewReader(text)); ; {
		var document goyaml.Node
		if decoder.Decode(&document) != nil {
			return false
		}
		values := document.Content[0]
		if yaml.True(values, program, key) || yaml.True(values, argocd.EnabledParameter) {
			return true
		}
	}
}
