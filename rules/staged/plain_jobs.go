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
	Action: "Ends a hook Job's name in a digest of the release, so that it runs again when the release changes. " +
		"An install-only Job, an ordinary one, and one that a pod waits for get a digest of their own spec. Roles and waiting containers follow the name. TTLs are removed.",
	Reason:   "A Job cannot be changed, and a plain apply cannot replace one. A new name is a new Job.",
	Remedy:   "Prune or delete earlier versions. One that stays does not run again when a change is reverted.",
	Required: true,
	Run: func(p *pass.Pass) error {
		jobs, digestOf := p.Editable(common.IsUnversioned), common.ReleaseDigests(p)
		waits := common.WarnOfLostWaits(p, jobs, "Have it wait by label. Or give the Job the `leave-alone` override, and delete it before each apply.")
		digests := map[*object]string{}
		for _, job := range jobs {
			switch {
			// The spec of a Job that waits changes with the other's name.
			case waits.Waiters[job], common.RunsAtEachUpgrade(job) && !waits.Awaited[job]:
				digests[job] = digestOf(job)
				p.Note(job, "Its name ends in a digest of the release, so it runs again when that changes.", finding.Left)
			case common.RunsAtEachUpgrade(job):
				digests[job] = common.SpecDigest(job)
				p.Note(job, "A pod waits for it, and follows its new name. To spare that pod restarts, it runs again only when its own spec changes.", finding.Skipped, finding.Left)
			default:
				digests[job] = common.SpecDigest(job)
				p.Note(job, "Its name ends in a digest of its spec, so it runs again when that changes.", finding.Left)
			}
		}
		for _, job := range jobs {
			common.DropTTL(p, job)
			if common.OnlyAt(job, release.Install) && p.Settings.Lifecycle == release.BothSides {
				p.Report(job, finding.Finding{
					Severity: finding.Warning, Effects: []string{finding.Extra},
					Message: "Helm runs it only at install. Here it runs again whenever its name changes.",
					Remedy:  "Check that it is safe to repeat, or use `--lifecycle upgrade` after the first apply.",
				})
			}
		}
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
