package discover

import (
	"testing"

	"github.com/rehook/rehook/internal/scan/application"
)

func FuzzInFile(f *testing.F) {
	f.Add([]byte("apiVersion: argoproj.io/v1alpha1\nkind: Application\nmetadata: {name: a}\n" +
		"spec: {source: {helm: {valuesObject: {a: 1}}}}\n"))
	f.Add([]byte(`{"apiVersion": "v1", "kind": "List", "items": [{"apiVersion": "helm.toolkit.fluxcd.io/v2", "kind": ` +
		`"HelmRelease", "metadata": {}}]}`))
	f.Add([]byte("apiVersion: argoproj.io/v1alpha1\nkind: ApplicationSet\nmetadata: {name: ["))
	f.Fuzz(func(t *testing.T, data []byte) {
		for _, o := range inFile("apps.yaml", data) {
			if o.Err != nil {
				continue
			}
			if o.Name == "" || len(o.Text) == 0 || o.Place.Line < 1 {
				t.Fatalf("%+v has no error, and lacks its name, text or line", o)
			}
			// Either may be an error, but no panic.
			_, _ = application.Decode[application.Application](o.Text)
			_, _ = application.Decode[application.HelmRelease](o.Text)
		}
	})
}
