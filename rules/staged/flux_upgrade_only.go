package staged

import (
	"slices"

	"github.com/rehook/rehook/internal/hints"
	"github.com/rehook/rehook/internal/pass"
	"github.com/rehook/rehook/internal/release"
)

// findBlockingJob returns a pre-upgrade Job that calls the release's workloads, and so would keep the install from
// reaching them.
// It returns none where running beside them could harm data: for a backup, or out of order with another Job.
func findBlockingJob(p *pass.Pass) *object {
	jobs := release.InHelmOrder(p.RunnablesAt(release.Pre))
	isUpgradeOnly := func(o *object) bool { return o.Events&release.Pre == release.PreUpgrade }
	if p.Settings.Lifecycle != release.BothSides || !slices.ContainsFunc(jobs, isUpgradeOnly) {
		return nil
	}
	network, seen := hints.NewNetwork(p.Release), map[*object]bool{}
	i := slices.IndexFunc(jobs, func(o *object) bool {
		return isUpgradeOnly(o) && slices.ContainsFunc(network.Calls(o, seen), func(call hints.Call) bool {
			return call.Workload.IsOrdinary()
		})
	})
	if i != len(jobs)-1 || !jobs[i].IsJob() || !p.MayEdit(jobs[i]) || hints.BacksUp(jobs[i]) {
		return nil
	}
	p.Note(jobs[i], "Flux also runs this pre-upgrade Job at the install, where it would wait for workloads that wait "+
		"for it. So it is applied together with them, at an upgrade too.")
	return jobs[i]
}
