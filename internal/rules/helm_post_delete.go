package rules

import (
	"math"
	"slices"

	"github.com/rehook/rehook/internal/release"
)

// HelmPostDelete is DeleteNeeds for output that real Helm may install.
var HelmPostDelete = &Rule{
	ID:     "post-delete-rbac",
	Action: "Gives a post-delete Job its own uniquely named account, bindings and roles, as Helm hooks. An account with a cloud identity is left as it is.",
	Reason: "Under Argo CD the shared ones are gone by then, or block deletion. Under Helm the copies do no harm.",
	Remedy: "Nothing, unless a script asks for one of them by its old name.",
	Run: func(p *Pass) error {
		jobs := slices.DeleteFunc(p.runnablesAt(release.PostDelete), func(job *object) bool {
			key, _ := job.Account()
			account := p.Resolve(key, release.PostDelete)
			if account == nil || account.Events == release.PostDelete || cloudIdentity(account, job) == "" {
				return false
			}
			p.report(Finding{
				Severity: Warning, Object: job, Related: []*object{account}, Effects: []Effect{Stuck},
				Message: "Its account has a cloud identity, which a renamed copy would lose. Under Argo CD the account is gone when the Job runs.",
				Remedy:  "For Argo CD, use `--engine argocd`.",
			})
			return true
		})
		copier := eventCopier{
			Pass: p, event: release.PostDelete,
			available: func(o *object) bool { return !o.IsRBAC() || o.Tracked && o.Keep },
			copyable:  func(o *object) bool { return (o.IsRBAC() || o.IsRunnable()) && !o.HasFixedName() },
			renamable: func(o *object) bool { return o.IsRBAC() },
		}
		copier.run(jobs)
		copier.reportCopies()
		keepHelmOrder(copier.own, p.runnablesAt(release.PostDelete))
		return nil
	},
}

// keepHelmOrder sets weights where new names would change the order, in which names break ties.
func keepHelmOrder(own, jobs []*object) {
	for _, o := range own {
		if len(jobs) > 0 && !o.IsRunnable() && o.Name != o.Origin.Name {
			o.Helm.Weight = min(o.Helm.Weight, max(jobs[0].Helm.Weight, math.MinInt+1)-1)
		}
	}
	for i := 1; i < len(jobs); i++ {
		previous, job := jobs[i-1], jobs[i]
		if job.Helm.Weight < previous.Helm.Weight || job.Helm.Weight == previous.Helm.Weight && job.Name < previous.Name {
			job.Helm.Weight = previous.Helm.Weight + 1
		}
	}
}
