package release

import (
	"strconv"
	"strings"

	"github.com/rehook/rehook/internal/yaml"
)

// BindsForPod is the mode of a StorageClass that binds a claim only once a pod uses it.
const BindsForPod = "WaitForFirstConsumer"

// BindingOf returns a StorageClass's binding mode, and the names by which claims get it: the default
// class also has the empty one. Any other object has none, and neither has a patch that leaves the mode open.
func BindingOf(m *yaml.Manifest) (mode string, names []string) {
	if yaml.Text(m.Get("kind")) != "StorageClass" || !strings.HasPrefix(yaml.Text(m.Get("apiVersion")), groupStorage) {
		return "", nil
	}
	if mode = yaml.Text(m.Get("volumeBindingMode")); mode == "" {
		if mode = "Immediate"; m.Get("provisioner") == nil {
			return "", nil
		}
	}
	metadata := m.Get("metadata")
	names = []string{yaml.Text(metadata, "name")}
	annotation := yaml.Text(metadata, "annotations", "storageclass.kubernetes.io/is-default-class")
	if isDefault, _ := strconv.ParseBool(annotation); isDefault {
		names = append(names, "")
	}
	return mode, names
}
