package check

import (
	"bytes"
	"maps"

	"github.com/rehook/rehook/internal/release"
	"github.com/rehook/rehook/internal/yaml"
)

// StorageClasses says of each class among the inputs whether it waits for a pod, unless two differ on that.
func StorageClasses(inputs []yaml.Input) map[string]bool {
	waits, isDisputed := map[string]bool{}, map[string]bool{}
	for _, input := range inputs {
		// The judgement of its release reports an input that cannot be read.
		if text, _ := yaml.Decode(input); !bytes.Contains(text, []byte("StorageClass")) {
			continue
		}
		s, err := yaml.Read(yaml.ParseOnDemand, input)
		if err != nil {
			continue
		}
		for _, m := range s.Manifests() {
			mode, names := release.BindingOf(m)
			for _, name := range names {
				other, isKnown := waits[name]
				waits[name] = mode == release.BindsForPod
				isDisputed[name] = isDisputed[name] || isKnown && other != waits[name]
			}
		}
	}
	maps.DeleteFunc(waits, func(name string, _ bool) bool { return isDisputed[name] })
	return waits
}
