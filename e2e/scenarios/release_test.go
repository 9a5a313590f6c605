package scenarios

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"testing"

	"k8s.io/apimachinery/pkg/types"

	"github.com/rehook/rehook/e2e/argocd"
	"github.com/rehook/rehook/e2e/checkout"
	"github.com/rehook/rehook/e2e/driver"
	"github.com/rehook/rehook/e2e/kubelet"
	"github.com/rehook/rehook/e2e/manifest"
	"github.com/rehook/rehook/e2e/must"
	"github.com/rehook/rehook/e2e/rehook"
	"github.com/rehook/rehook/e2e/suite"
	"github.com/rehook/rehook/e2e/testbed"
)

// loadCase reads testdata/cases/NAME.yaml with its expectations.
func loadCase(t *testing.T, name string) suite.Input {
	t.Helper()
	return load(t, "testdata/cases/"+name+".yaml")[0]
}

// load reads a file or a folder of the checkout, with expectations.
func load(t *testing.T, path string) []suite.Input {
	t.Helper()
	return must.Get(suite.Load(must.Get(checkout.Path(path))(t)))(t)
}

// inline makes an input of manifests that were written for the namespace name.
func inline(t *testing.T, name, manifests string) suite.Input {
	t.Helper()
	return suite.Input{Release: must.Get(manifest.NewRelease(name, manifests))(t)}
}

// allCases returns the cases that hold something the test bed can run.
func allCases(t *testing.T) []suite.Input {
	t.Helper()
	return slices.DeleteFunc(load(t, "testdata/cases"), func(input suite.Input) bool {
		return len(input.Release.Served(input.Release.Objects)) == 0
	})
}

// eachCase runs a scenario for every case on every version.
func eachCase(t *testing.T, scenario func(*testing.T, *testbed.Bed, suite.Input)) {
	t.Helper()
	eachArgoCD(t, func(t *testing.T, bed *testbed.Bed) {
		for _, input := range allCases(t) {
			t.Run(input.Release.Name, func(t *testing.T) {
				t.Parallel()
				scenario(t, bed, input)
			})
		}
	})
}

// release is an input in a namespace of its own, with a repository. Install or Create makes its Application.
type release struct {
	*driver.ArgoCDRelease
	t     *testing.T
	bed   *testbed.Bed
	chart manifest.Release
	// rendered gathers every object that may have to be cleaned up.
	rendered manifest.Stream
}

var (
	releaseCount atomic.Int32
	// sharedNames has a lock for each object of a test bed that lies outside its release's namespace.
	sharedNames once[*sync.Mutex]
)

// newRelease prepares an input on a shared test bed, and removes it when the test ends.
// It waits for other tests that use the same cluster-scoped names.
func newRelease(t *testing.T, bed *testbed.Bed, input suite.Input) *release {
	t.Helper()
	return newReleaseIn(t, bed, input, fmt.Sprintf("%s-%d", input.Release.Name, releaseCount.Add(1)))
}

// newReleaseIn is newRelease in a namespace that no other test uses.
func newReleaseIn(t *testing.T, bed *testbed.Bed, input suite.Input, name string) *release {
	t.Helper()
	r := &release{t: t, bed: bed, chart: must.Get(input.Release.In(name))(t)}
	r.rendered = r.chart.Served(r.chart.Objects)
	for _, id := range r.outsideNamespace() {
		lock := must.Get(sharedNames.get(fmt.Sprint(bed.Dir, id.Namespace, id), func() (*sync.Mutex, error) {
			return new(sync.Mutex), nil
		}))(t)
		lock.Lock()
		t.Cleanup(lock.Unlock)
	}
	must.Succeed(t, driver.Prepare(t.Context(), bed, r.chart, input.Expectations))
	r.ArgoCDRelease = must.Get(driver.OpenArgoCD(t.Context(), bed, name, input.Expectations.SyncOptions...))(t)
	t.Cleanup(r.remove)
	return r
}

// outsideNamespace is sorted, so that all tests take their locks in one order.
func (r *release) outsideNamespace() []manifest.ID {
	var ids []manifest.ID
	for _, object := range r.rendered {
		if object.ID.Namespace != r.chart.Name && object.ID.Name != "" && !slices.Contains(ids, object.ID) {
			ids = append(ids, object.ID)
		}
	}
	slices.SortFunc(ids, func(a, b manifest.ID) int {
		return strings.Compare(a.Namespace+a.String(), b.Namespace+b.String())
	})
	return ids
}

func (r *release) remove() {
	err := r.Close(shared.ctx)
	for _, id := range r.outsideNamespace() {
		err = errors.Join(err, r.bed.Remove(shared.ctx, id))
	}
	if err != nil {
		r.t.Errorf("cleaning up: %v", err)
	}
}

// alone returns a revision of the chart as it is.
func (r *release) alone(revision int) manifest.Stream {
	r.t.Helper()
	return r.chart.Served(must.Get(r.chart.Render(revision))(r.t))
}

// rehooked returns a revision as rehook writes it for the test bed's Argo CD, with more flags if given.
func (r *release) rehooked(revision int, flags ...string) rehook.Result {
	r.t.Helper()
	column := suite.WithRehook(driver.ArgoCD{Version: r.bed.Options.ArgoCD})
	result := must.Get(column.Render(r.t.Context(), binary(r.t), r.chart, revision, flags...))(r.t)
	r.rendered = append(r.rendered, result.Manifests...)
	return result
}

// replace changes the chart's text, as a new render with other values would.
func (r *release) replace(old, with string) {
	r.t.Helper()
	text := r.chart.Objects.String()
	if !strings.Contains(text, old) {
		r.t.Fatalf("the chart does not hold %q", old)
	}
	r.chart.Objects = must.Get(manifest.Parse(strings.ReplaceAll(text, old, with), r.chart.Name))(r.t)
}

// configure gives the Application, which is yet to be created, the settings that rehook asks for.
func (r *release) configure(result rehook.Result) {
	for _, finding := range result.Findings {
		r.Spec.IgnoreDifferences = append(r.Spec.IgnoreDifferences, finding.Settings.IgnoreDifferences...)
		r.Spec.SyncPolicy.SyncOptions = append(r.Spec.SyncPolicy.SyncOptions, finding.Settings.SyncOptions...)
	}
}

// id names an object of the core API group in the release's namespace.
func (r *release) id(kind, name string) manifest.ID {
	return manifest.NewID("v1", kind, "", name, r.Name)
}

// uid returns the UID of a live object, or "" if it is gone or being deleted.
func (r *release) uid(id manifest.ID) types.UID {
	r.t.Helper()
	if live := must.Get(r.bed.Lookup(r.t.Context(), id))(r.t); live != nil && live.DeletionTimestamp == nil {
		return live.UID
	}
	return ""
}

// runs returns the pods of the chart's own Jobs so far.
func (r *release) runs() []kubelet.Run {
	return slices.DeleteFunc(r.bed.Kubelet.Runs(r.Name), func(run kubelet.Run) bool { return run.Helper })
}

// succeeded returns the name of each Job whose pod has succeeded, once for each time and in order.
func (r *release) succeeded() []string {
	var jobs []string
	for _, run := range r.runs() {
		if run.Succeeded {
			jobs = append(jobs, run.Workload.Name)
		}
	}
	return jobs
}

// await waits for a condition on the cluster, and fails the test if the namespace stops making progress first.
func (r *release) await(what string, condition func() bool) {
	r.t.Helper()
	must.Succeed(r.t, r.bed.Await(r.t.Context(), r.Name, func(progress *testbed.Progress) (bool, error) {
		progress.Note("waiting until " + what)
		return condition(), nil
	}))
}

// drive is await for a condition that Argo CD has to bring about.
func (r *release) drive(condition func() bool) {
	r.t.Helper()
	must.Get(r.Await(r.t.Context(), func(*argocd.State) bool { return condition() }))(r.t)
}

// isStuck tells a step that hung or failed from one that succeeded, and fails the test on any other error.
func isStuck(t *testing.T, err error) bool {
	t.Helper()
	if stuck := new(testbed.StuckError); errors.As(err, &stuck) {
		return true
	}
	must.Succeed(t, err)
	return false
}
