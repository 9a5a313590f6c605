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
	"github.com/rehook/rehook/e2e/trace"
)

// everyRelease is the file that applies to all releases. No namespace can have its name.
const everyRelease = "_all"

// Expectations are the facts about a release that its manifests do not hold.
type Expectations struct {
	kubelet.Behaviour `json:",inline"`
	// SyncOptions are those of the release's Application.
	SyncOptions []string `json:"syncOptions,omitempty"`
	// EarlierNeedsNoHooks says that Helm can install the earlier version only with --no-hooks.
	EarlierNeedsNoHooks bool `json:"earlierNeedsNoHooks,omitempty"`
	// NeedsHelm4 makes Helm 4 the oracle, for a release that Helm 3 cannot upgrade.
	NeedsHelm4 bool `json:"needsHelm4,omitempty"`
	// TakenOver has Helm install the release, and Argo CD upgrade it.
	TakenOver bool `json:"takenOver,omitempty"`
	// Adopted has Argo CD alone install the release, and one commit opt in to the stand-in before the upgrade.
	Adopted bool `json:"adopted,omitempty"`
	// Until is the last step to run, if that is not the deletion.
	Until trace.StepName `json:"until,omitempty"`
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
			waits, external, options := all.Waits, all.External, all.SyncOptions
			all.Waits, all.External, all.SyncOptions = nil, nil, nil
			if err := yaml.UnmarshalStrict(data, &all); err != nil {
				return all, fmt.Errorf("%s: %w", path, err)
			}
			all.Waits, all.External, all.SyncOptions = append(waits, all.Waits...), append(external, all.External...),
				append(options, all.SyncOptions...)
		}
	}
	return all, nil
}

// behaviour returns what the containers of a revision do.
func (e Expectations) behaviour(release manifest.Release, revision int) (kubelet.Behaviour, error) {
	chart := release.Version(revision)
	behaviour := e.Behaviour
	behaviour.Waits = e.waits(chart)
	external, err := chart.External()
	if err != nil {
		return behaviour, err
	}
	behaviour.External = slices.Concat(e.External, external)
	behaviour.Calls, err = e.Calls(chart)
	// A pre-upgrade Job cannot reach a Service that the upgrade brings, under Helm either.
	behaviour.Calls = slices.DeleteFunc(behaviour.Calls, func(call manifest.Call) bool {
		return !release.Version(1).Has(call.Service) && hasHook(chart, call.Job, "pre-upgrade")
	})
	return behaviour, err
}

// waits returns the waits for Jobs that the chart has, each with its Job's name in place of the pattern.
func (e Expectations) waits(chart manifest.Stream) []kubelet.Wait {
	var waits []kubelet.Wait
	for _, wait := range e.Waits {
		if i := slices.IndexFunc(chart, func(o manifest.Object) bool {
			return o.ID.Kind == "Job" && wait.WaitsFor(o.ID.Name)
		}); i >= 0 {
			wait.Job = chart[i].ID.Name
			waits = append(waits, wait)
		}
	}
	return waits
}

// Calls returns those of the chart's calls that are answered under Helm. A Job cannot depend on the others:
// it runs while the release's objects are not there, or the workload waits for a Job itself.
func (e Expectations) Calls(chart manifest.Stream) ([]manifest.Call, error) {
	var waiting []manifest.ID
	waits := e.waits(chart)
	for _, workload := range chart.Without(func(o manifest.Object) bool { return !o.IsWorkload() }) {
		spec, err := workload.PodSpec()
		if err != nil {
			return nil, err
		}
		if slices.ContainsFunc(waits, func(w kubelet.Wait) bool { return w.Holds(workload.ID.Name, spec) }) {
			waiting = append(waiting, workload.ID)
		}
	}
	calls, err := chart.Calls()
	return slices.DeleteFunc(calls, func(call manifest.Call) bool {
		return hasHook(chart, call.Job, "pre-install") || hasHook(chart, call.Job, "post-delete") ||
			!slices.ContainsFunc(call.Workloads, func(id manifest.ID) bool { return !slices.Contains(waiting, id) })
	}), err
}

func hasHook(chart manifest.Stream, id manifest.ID, event string) bool {
	return slices.ContainsFunc(chart, func(o manifest.Object) bool { return o.InputID() == id && o.HasEvent(event) })
}
