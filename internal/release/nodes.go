package release

import (
	"slices"
	"strings"

	"github.com/rehook/rehook/internal/yaml"
)

// OSLabel holds a node's operating system.
const OSLabel = "kubernetes.io/os"

// RunsOnWindows reports whether the object's pods ask for Windows nodes.
func (o *Object) RunsOnWindows() bool {
	asks := func(label string, values ...string) bool {
		return label == "node.kubernetes.io/windows-build" ||
			strings.TrimPrefix(label, "beta.") == OSLabel && slices.Equal(values, []string{"windows"})
	}
	pod := o.PodSpec()
	for label, value := range yaml.Fields(pod, "nodeSelector") {
		if asks(label, yaml.Text(value)) {
			return true
		}
	}
	for _, term := range yaml.Items(pod, "affinity", "nodeAffinity", "requiredDuringSchedulingIgnoredDuringExecution",
		"nodeSelectorTerms") {
		for _, expression := range yaml.Items(term, "matchExpressions") {
			if yaml.Text(expression, "operator") == "In" &&
				asks(yaml.Text(expression, "key"), yaml.Texts(expression, "values")...) {
				return true
			}
		}
	}
	return yaml.Text(pod, "os", "name") == "windows" || yaml.Get(pod, "securityContext", "windowsOptions") != nil
}
