package staged

import (
	"slices"

	"github.com/rehook/rehook/internal/engine/flux"
	"github.com/rehook/rehook/internal/finding"
	"github.com/rehook/rehook/internal/pass"
	"github.com/rehook/rehook/internal/release"
	"github.com/rehook/rehook/internal/yaml"
	"github.com/rehook/rehook/rules/common"
)

// withRelease is a pre hook that is to be applied with the ordinary objects, or nil.
var withRelease = pass.Result[*object]{Of: finding.RuleFluxJobs}

// fluxJobsRule makes Flux run a Job when Helm would.
var fluxJobsRule = &pass.Rule{
	ID:       finding.RuleFluxJobs,
	Phase:    pass.Restructure,
	Requires: []string{finding.RuleTwoPhases},
	After:    []string{finding.RuleSidecars, finding.RuleWorkflowSidecars},
	Required: true,
	Run: func(p *pass.Pass) error {
		withRelease.Set(p, findBlockingJob(p))
		jobs, digestOf := p.Editable(common.IsUnversioned), common.ReleaseDigests(p)
		digests := map[*object]string{}
		repeated := slices.DeleteFunc(slices.Clone(jobs), func(o *object) bool { return !common.RunsAtEachUpgrade(o) })
		for _, job := range repeated {
			digests[job] = digestOf(job)
		}
		common.ReportUnfollowed(p, repeated, p.Note)
		var renamed []*object
		for _, job := range jobs {
			common.DropTTL(p, job)
			switch digest := digests[job]; {
			case common.OnlyAt(job, release.Install):
				flux.CreateOnce(job)
				p.Note(job, "Runs once, when its name first appears. A later change to it is not applied, even if it "+
					"has failed.").
					Advise("To run it again, delete it.")
			case !job.IsJob():
				// No change to a Pod is certain to be refused, so force would not replace it.
				renamed = append(renamed, job)
				p.Note(job, "Its name ends in a digest of the release, so it runs again when that changes.")
			case digest != "" && yaml.IsMap(job.PodTemplate()):
				job.SetAnnotation(release.AnnotationDigest, digest)
				job.Edit()
				yaml.Set(yaml.Ensure(job.PodTemplate(), "metadata", "annotations"), release.AnnotationDigest,
					yaml.String(digest))
				fallthrough
			default:
				flux.Force(job)
			}
		}
		common.RenameByDigest(p, renamed, digests)
		for _, job := range p.Editable(func(o *object) bool { return o.Overrides.OnChange }) {
			// Its digest leaves out the chart's version, a change that Flux could not apply.
			flux.CreateOnce(job)
		}
		return nil
	},
}
