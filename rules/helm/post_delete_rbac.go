package helm

import (
	"math"
	"slices"

	"github.com/rehook/rehook/internal/finding"
	"github.com/rehook/rehook/internal/hints"
	"github.com/rehook/rehook/internal/pass"
	"github.com/rehook/rehook/internal/release"
	"github.com/rehook/rehook/rules/common"
)

// postDeleteRBACRule is DeleteNeeds for output that real Helm may install.
var postDeleteRBACRule = &pass.Rule{
	ID:       finding.RulePostDeleteRBAC,
	Phase:    pass.Restructure,
	Requires: []string{finding.RuleOverride},
	Run: func(p *pass.Pass) error {
		jobs := slices.DeleteFunc(p.RunnablesAt(release.PostDelete), func(job *object) bool {
			key, _ := job.Account()
			account := p.Resolve(key, release.PostDelete)
			if account == nil || account.Events == release.PostDelete || hints.CloudIdentity(account, job) == "" {
				return false
			}
			p.Warn(job, "It gets no copy of its account, which would lose its cloud identity. "+
				"Under Argo CD the account is gone when the Job runs.", account).
				Advise("For Argo CD, use %s.", finding.ArgoCDEngine)
			return true
		})
		copier := common.EventCopier{
			Pass: p, Event: release.PostDelete,
			Available: func(o *object) bool { return !o.IsRBAC() || o.Tracked && o.Keep },
			Copyable:  func(o *object) bool { return (o.IsRBAC() || o.IsRunnable()) && !o.HasFixedName() },
			Renamable: func(o *object) bool { return o.IsRBAC() },
		}
		copier.Run(jobs)
		copier.ReportCopies()
		keepHelmOrder(copier.Own, p.RunnablesAt(release.PostDelete))
		return nil
	},
}

// keepHelmOrder sets weights where new names would change the order, in which names break ties.
func keepHelmOrder(own, jobs []*object) {
	for _, o := range own {
		if len(jobs) > 0 && !o.IsRunnable() && o.Name != o.Origin().Name {
			o.Hook.Weight = min(o.Hook.Weight, max(jobs[0].Hook.Weight, math.MinInt+1)-1)
		}
	}
	for i := 1; i < len(jobs); i++ {
		previous, job := jobs[i-1], jobs[i]
		if job.Hook.Weight < previous.Hook.Weight ||
			job.Hook.Weight == previous.Hook.Weight && job.Name < previous.Name {
			job.Hook.Weight = previous.Hook.Weight + 1
		}
	}
}
