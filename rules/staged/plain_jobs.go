package staged

import (
	"github.com/rehook/rehook/internal/finding"
	"github.com/rehook/rehook/internal/pass"
	"github.com/rehook/rehook/internal/release"
	"github.com/rehook/rehook/internal/yaml"
	"github.com/rehook/rehook/rules/common"
)

// plainJobsRule lets a changed Job be applied.
var plainJobsRule = &pass.Rule{
	ID:       finding.RulePlainJobs,
	Phase:    pass.Restructure,
	Requires: []string{finding.RuleTwoPhases},
	After:    []string{finding.RuleSidecars, finding.RuleWorkflowSidecars},
	Required: true,
	Run: func(p *pass.Pass) error {
		jobs, digestOf := p.Editable(common.IsUnversioned), common.ReleaseDigests(p)
		waiters, awaited := waitsByName(p, jobs)
		digests := map[*object]string{}
		var repeated []*object
		for _, job := range jobs {
			switch {
			// The spec of a Job that waits changes with the other's name.
			case waiters[job], common.RunsAtEachUpgrade(job) && !awaited[job]:
				digests[job], repeated = digestOf(job), append(repeated, job)
				p.Note(job, "Its name ends in a digest of the release, so it runs again when that changes.")
			case common.RunsAtEachUpgrade(job):
				digests[job] = common.SpecDigest(job)
				p.Note(job, "A pod waits for it, and follows its new name. To spare that pod restarts, it runs again "+
					"only when its own spec changes.")
			default:
				digests[job] = common.SpecDigest(job)
				p.Note(job, "Its name ends in a digest of its spec, so it runs again when that changes.")
			}
		}
		for _, job := range jobs {
			common.DropTTL(p, job)
		}
		common.ReportUnfollowed(p, repeated, p.Note)
		common.RenameByDigest(p, jobs, digests)
		for _, job := range p.Editable(func(o *object) bool { return o.Overrides.OnChange }) {
			// Its digest leaves these out, so a new chart version would be refused as a change to the Job.
			job.Edit()
			for _, label := range []string{"helm.sh/chart", "chart"} {
				yaml.Delete(yaml.Get(job.PodTemplate(), "metadata", "labels"), label)
			}
		}
		return nil
	},
}

// waitsByName finds the pods that wait for one of the Jobs by a name that follows a rename, and those Jobs.
func waitsByName(p *pass.Pass, jobs []*object) (waiters, awaited map[*object]bool) {
	waiters, awaited = map[*object]bool{}, map[*object]bool{}
	byKey := map[release.Key]*object{}
	for _, job := range jobs {
		byKey[job.Key] = job
	}
	for _, user := range p.Editable(func(o *object) bool {
		return len(jobs) > 0 && (o.IsWorkload() || o.IsRunnable())
	}) {
		for _, key := range user.MentionedJobs() {
			if job := byKey[key]; job != nil && job != user {
				waiters[user], awaited[job] = true, true
			}
		}
	}
	return waiters, awaited
}
