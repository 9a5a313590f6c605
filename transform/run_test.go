package transform_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/rehook/rehook/transform"
)

func hookSecret(value string) []byte {
	return fmt.Appendf(nil, "apiVersion: v1\nkind: Secret\nmetadata:\n  name: key\n"+
		"  annotations: {helm.sh/hook: pre-install}\nstringData: {key: %s}\n", value)
}

func TestOnlyAHookThatIsTooLargeIsAppliedServerSide(t *testing.T) {
	for _, test := range []struct {
		value string
		want  bool
	}{
		{strings.Repeat("x", 200<<10), false},
		{strings.Repeat("x", 300<<10), true},
		{strings.Repeat("<", 50<<10), true}, // six bytes each in JSON
	} {
		hook := "apiVersion: v1\nkind: ConfigMap\nmetadata:\n  name: crds\n" +
			"  annotations: {helm.sh/hook: pre-upgrade}\ndata:\n  crds: a" + test.value + "\n"
		result, err := transform.Run(transform.Options{}, transform.Input{Name: "chart", Data: []byte(hook)})
		if got := strings.Contains(string(result.Manifests), "ServerSideApply=true"); err != nil || got != test.want {
			t.Errorf("%d bytes of %c: server-side is %t, want %t (%v)", len(test.value), test.value[0], got,
				test.want, err)
		}
	}
}

func TestWarningsCanBeWrittenOntoTheirObjects(t *testing.T) {
	options := transform.Options{AnnotateWarnings: true}
	result, err := transform.Run(options, transform.Input{Name: "chart", Data: hookSecret("hunter2")})
	if err != nil || !strings.Contains(string(result.Manifests), "rehook/warning.generated-secret") {
		t.Fatalf("%v\n%s", err, result.Manifests)
	}
	again, err := transform.Run(options, transform.Input{Name: "output", Data: result.Manifests})
	if err != nil || string(again.Manifests) != string(result.Manifests) {
		t.Errorf("fed back in, it becomes (%v):\n%s", err, again.Manifests)
	}
}
