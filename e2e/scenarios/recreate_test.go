package scenarios

import (
	"fmt"
	"slices"
	"testing"

	"github.com/rehook/rehook/e2e/manifest"
	"github.com/rehook/rehook/e2e/must"
	"github.com/rehook/rehook/e2e/suite"
	"github.com/rehook/rehook/e2e/testbed"
)

func TestDeleteAndCreateAgain(t *testing.T) {
	eachCase(t, func(t *testing.T, bed *testbed.Bed, input suite.Input) {
		r := newRelease(t, bed, input)
		manifests := r.rehooked(1).Manifests
		must.Succeed(t, r.Install(t.Context(), manifests))
		must.Succeed(t, r.AwaitHealthy(t.Context()))
		data := heldData(r)
		must.Succeed(t, r.Delete(t.Context()))
		first := len(r.runs())

		must.Succeed(t, r.Install(t.Context(), manifests))
		must.Succeed(t, r.AwaitHealthy(t.Context()))
		must.Succeed(t, r.Delete(t.Context()))

		var lives [2][]string
		for i, run := range r.runs() {
			life := &lives[0]
			if i >= first {
				life = &lives[1]
			}
			*life = append(*life, fmt.Sprint(run.Workload, run.Succeeded, run.Rights))
			slices.Sort(*life)
		}
		if !slices.Equal(lives[0], lives[1]) {
			t.Errorf("the first life ran %v, the second %v", lives[0], lives[1])
		}
		// Helm keeps a hook's Secret or claim after uninstall, and deletes an ordinary one.
		for _, id := range lostData(r, data) {
			if slices.ContainsFunc(r.chart.Objects, func(o manifest.Object) bool {
				return o.ID == id && o.IsHelmHook()
			}) {
				t.Errorf("lost %s", id)
			}
		}
	})
}
