package scenarios

import (
	"testing"

	"github.com/rehook/rehook/e2e/driver"
	"github.com/rehook/rehook/e2e/must"
	"github.com/rehook/rehook/e2e/suite"
	"github.com/rehook/rehook/e2e/testbed"
)

// After a revert the Job has its first name again. It runs because the applier pruned the Job of that name.
func TestARevertedJobRunsAgainUnderCLIUtils(t *testing.T) {
	t.Parallel()
	bed := sharedBed(t, "flux", testbed.Options{Flux: true})
	input := inline(t, "reverted", hookJob("migrate", "pre-install,pre-upgrade", ""))
	must.Succeed(t, driver.Prepare(t.Context(), bed, input.Release, input.Expectations))
	applier := must.Get(driver.CLIUtils{}.Open(t.Context(), bed, driver.Plan{Release: input.Release}))(t)
	for i, revision := range []int{1, 2, 1} {
		must.Succeed(t, applier.Upgrade(t.Context(),
			must.Get(suite.CLIUtils.Render(t.Context(), binary(t), input.Release, revision))(t).Manifests))
		// The applier counts a Job as done once it has started.
		must.Succeed(t, bed.Await(t.Context(), input.Release.Name, func(*testbed.Progress) (bool, error) {
			runs := bed.Kubelet.Runs(input.Release.Name)
			return len(runs) > i && !runs[i].End.IsZero(), nil
		}))
		if runs := bed.Kubelet.Runs(input.Release.Name); len(runs) != i+1 || !runs[i].Succeeded {
			t.Fatalf("after apply %d: %+v", i+1, runs)
		}
	}
}
