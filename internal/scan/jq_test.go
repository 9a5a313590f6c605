package scan

import (
	"strings"
	"testing"
)

var jqPaths = map[string]string{
	".data.password":                       "/data/password",
	` .data["tls.crt"] `:                   "/data/tls.crt",
	`.metadata.annotations."a.io/b"?`:      "/metadata/annotations/a.io~1b",
	".webhooks[0].clientConfig.caBundle":   "/webhooks/0/clientConfig/caBundle",
	".webhooks[]?.clientConfig.caBundle":   "/webhooks/*/clientConfig/caBundle",
	`.spec.env[] | select(.name == "key")`: "",
	".":                                    "",
}

func TestPointerOf(t *testing.T) {
	for jq, want := range jqPaths {
		if got, ok := pointerOf(jq); got != want || ok != (want != "") {
			t.Errorf("%s: got %q, want %q", jq, got, want)
		}
	}
}

func FuzzPointerOf(f *testing.F) {
	for jq := range jqPaths {
		f.Add(jq)
	}
	f.Fuzz(func(t *testing.T, jq string) {
		// The empty pointer would cover the whole object.
		if pointer, ok := pointerOf(jq); ok && (!strings.HasPrefix(pointer, "/") || strings.HasSuffix(pointer, "/")) {
			t.Fatalf("%q gives %q", jq, pointer)
		}
	})
}
