package host

import (
	"bytes"
	"errors"
	"io"
	"os"
	"testing"

	"github.com/rehook/rehook/internal/pipeline"
	"github.com/rehook/rehook/internal/yaml"
)

// FuzzResourceList checks that the function answers with a ResourceList, and with nothing when it cannot read its
// input.
func FuzzResourceList(f *testing.F) {
	seed, err := os.ReadFile("../../testdata/faults/hosts/krm.yaml")
	if err != nil {
		f.Fatal(err)
	}
	const head = "apiVersion: config.kubernetes.io/v1\nkind: ResourceList\n"
	f.Add(seed)
	f.Add([]byte(head + "functionConfig: {apiVersion: rehook/v1, kind: RehookConfig, allowEmpty: true}\nitems: []"))
	f.Add([]byte(head + "items:\n- {apiVersion: v1, kind: Secret, metadata: &m {name: a}}\n" +
		"- {apiVersion: v1, kind: ConfigMap, metadata: *m}"))
	f.Add([]byte(head + "functionConfig: {kind: ConfigMap, metadata: &m {name: a, annotations: " +
		"{config.kubernetes.io/local-config: 'true'}}}\n" +
		"items:\n- {apiVersion: v1, kind: Secret, metadata: {name: a}}\n" +
		"- {apiVersion: v1, kind: ConfigMap, metadata: *m}"))
	f.Fuzz(func(t *testing.T, data []byte) {
		list, _ := RecogniseResourceList(yaml.Input{Name: "in", Data: data})
		if list == nil {
			return
		}
		if yaml.Get(list.root, "functionConfig", "data", ConfigFileKey) != nil {
			t.Skip("it names a file")
		}
		options, err := list.Options()
		if err != nil {
			return
		}
		var output bytes.Buffer
		if err := list.Run(options, &output, io.Discard); err != nil && !errors.Is(err, pipeline.ErrFindings) {
			if output.Len() > 0 {
				t.Fatalf("output despite %v", err)
			}
			return
		}
		if answer, err := RecogniseResourceList(yaml.Input{Name: "output", Data: output.Bytes()}); answer == nil {
			t.Fatalf("the answer is no ResourceList (%v):\n%s", err, &output)
		}
	})
}
