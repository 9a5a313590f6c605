package fluxdir

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/rehook/rehook/internal/yaml"
)

// FuzzSettings reads a folder that the user has edited. What is accepted from it must be a valid --flux-spec.
func FuzzSettings(f *testing.F) {
	const own = "metadata: {name: shop, labels: {app.kubernetes.io/managed-by: rehook}}\n"
	f.Add(own+"spec: {interval: 1m, postBuild: {substitute: {a: b}}}\n", "patches: [{target: {kind: Job}, patch: x}]\n")
	f.Add(own+"spec: {namePrefix: a}\n", "")
	f.Add(own+"spec: [a]\n", "a: &a [*a]\n")
	f.Fuzz(func(t *testing.T, root, stored string) {
		dir := t.TempDir()
		for name, text := range map[string]string{rootFile: root, settingsFile: stored} {
			file := filepath.Join(dir, name)
			if err := os.MkdirAll(filepath.Dir(file), 0o700); err != nil {
				t.Fatal(err)
			}
			if err := os.WriteFile(file, []byte(text), 0o600); err != nil {
				t.Fatal(err)
			}
		}
		settings, err := Options{}.settings(dir)
		if err != nil {
			return
		}
		if written, _ := readYAML(filepath.Join(dir, rootFile)); isOwn(written) &&
			(!yaml.IsMap(settings) || checkSettings(settings) != nil) {
			t.Errorf("accepted %s", yaml.Canonical(nil, settings))
		}
		if _, err := (kustomization{settings: (&chain{settings: settings}).settingsOf(ofStages)}).node(); err != nil {
			t.Error(err)
		}
	})
}
