package host

import (
	"bytes"
	"fmt"
	"maps"
	"os"
	"slices"
	"strconv"
	"strings"

	goyaml "go.yaml.in/yaml/v3"

	"github.com/rehook/rehook/internal/yaml"
)

const (
	enabledKey = "enabled"
	optIn      = Prefix + enabledKey
)

// isEnabled fails where an application seems to ask for rehook and does not opt in,
// since its chart would be applied unfiltered with nobody noticing.
func isEnabled(parameters map[string]string, valueFiles []string) (bool, error) {
	if value, given := parameters[enabledKey]; given {
		enabled, err := strconv.ParseBool(value)
		if err != nil {
			return false, fmt.Errorf("the parameter %s must be true or false", optIn)
		}
		return enabled, nil
	}
	if len(parameters) > 0 {
		return false, fmt.Errorf("the parameter %s%s is set, and %s is not; set %[3]s to true to filter the chart, or to false to leave it as it is",
			Prefix, slices.Min(slices.Collect(maps.Keys(parameters))), optIn)
	}
	if slices.ContainsFunc(valueFiles, optsIn) {
		return false, fmt.Errorf("%s is in the chart's values, where rehook does not obey it; give it under the Application's helm.parameters", optIn)
	}
	return false, nil
}

// optsIn reports whether a values file turns rehook on. Helm reports one that cannot be read.
func optsIn(file string) bool {
	// A pipe can be read only once, and that is for Helm.
	if info, err := os.Stat(file); err != nil || !info.Mode().IsRegular() {
		return false
	}
	program := strings.TrimSuffix(Prefix, ".")
	text, _ := os.ReadFile(file)
	if !bytes.Contains(text, []byte(program)) {
		return false
	}
	for decoder := goyaml.NewDecoder(bytes.NewReader(text)); ; {
		var document goyaml.Node
		if decoder.Decode(&document) != nil {
			return false
		}
		if values := document.Content[0]; yaml.True(values, program, enabledKey) || yaml.True(values, optIn) {
			return true
		}
	}
}
