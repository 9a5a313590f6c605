package driver

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"

	"sigs.k8s.io/yaml"

	"github.com/rehook/rehook/e2e/kubelet"
	"github.com/rehook/rehook/e2e/manifest"
)

// everyRelease is the file that applies to all releases. No namespace can have its name.
const everyRelease = "_all"

// Expectations are the facts about a release that its manifests do not hold.
type Expectations struct {
	kubelet.Behaviour `json:",inline"`
	// SyncOptions are those of the release's Application.
	SyncOptions []string `json:"syncOptions,omitempty"`
}

// LoadExpectations joins _all.yaml and NAME.yaml from each folder, where they exist.
func LoadExpectations(release string, dirs ...string) (Expectations, error) {
	var all Expectations
	for _, dir := range dirs {
		for _, name := range []string{everyRelease, release} {
			path := filepath.Join(dir, name+".yaml")
			data, err := os.ReadFile(path)
			if errors.Is(err, fs.ErrNotExist) {
				continue
			} else if err != nil {
				return all, err
			}
			var one Expectations
			if err := yaml.UnmarshalStrict(data, &one); err != nil {
				return all, fmt.Errorf("%s: %w", path, err)
			}
			all.Waits = append(all.Waits, one.Waits...)
			all.External = append(all.External, one.External...)
			all.SyncOptions = append(all.SyncOptions, one.SyncOptions...)
			all.ImmediateClaims = all.ImmediateClaims || one.ImmediateClaims
		}
	}
	return all, nil
}

// behaviour leaves out the waits for Jobs that the release does not have.
func (e Expectations) behaviour(release manifest.Release) (kubelet.Behaviour, error) {
	behaviour := e.Behaviour
	behaviour.Waits = slices.DeleteFunc(slices.Clone(e.Waits), func(wait kubelet.Wait) bool {
		return !slices.ContainsFunc(release.Objects, func(o manifest.Object) bool { return o.ID.Kind == "Job" && wait.WaitsFor(o.ID.Name) })
	})
	external, err := release.External()
	behaviour.External = slices.Concat(e.External, external)
	return behaviour, err
}
