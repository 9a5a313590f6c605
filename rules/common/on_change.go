package common

import (
	"github.com/rehook/rehook/internal/engine"
	"github.com/rehook/rehook/internal/finding"
	"github.com/rehook/rehook/internal/pass"
	"github.com/rehook/rehook/internal/release"
)

// onChangeRule runs a Job only when it has changed.
var onChangeRule = &pass.Rule{
	ID:       finding.RuleOnChange,
	Phase:    pass.Restructure,
	Requires: []string{finding.RuleState},
	After:    []string{finding.RuleSidecars, finding.RuleWorkflowSidecars},
	Required: true,
	Run: func(p *pass.Pass) error {
		walker := p.Walker(release.Sync)
		jobs := p.Editable(func(o *object) bool {
			return o.Overrides.OnChange && (o.Tracked || o.RunsAt(release.Sync))
		})
		for _, job := range jobs {
			if job.IsHook() {
				Promote(job)
			}
			// A self-heal sync creates the Job but runs no hooks.
			walker.From(job, func(need release.Need) bool {
				if o := need.Object; o.RunsAt(release.Sync) && !o.KeepsPhase && p.MayEdit(o) {
					Promote(o)
				}
				return true
			})
			job.RemoveTTL()
			p.Note(job, "Runs only when it, or a Secret or ConfigMap that it uses, has changed. "+
				"Its name ends in their digest.").
				Advise("Turn on pruning, which removes the Job of the version before.")
		}
		ReportUnfollowed(p, jobs, p.Warn)
		RemoveNoise(p, jobs)
		nameByDigest(p, jobs)
		return nil
	},
}

// nameByDigest renames Jobs after their content. A Job that waits for another goes after it, since its content has that
// name.
func nameByDigest(p *pass.Pass, jobs []*object) {
	pending := map[release.Key]*object{}
	for _, job := range jobs {
		pending[job.Key] = job
	}
	digestOf := p.JobDigests()
	var rename func(job *object)
	rename = func(job *object) {
		delete(pending, job.Key)
		for _, key := range job.MentionedJobs() {
			if awaited := pending[key]; awaited != nil {
				rename(awaited)
			}
		}
		digest := digestOf(job)
		if p.Settings.Engine == engine.Plain {
			digest = WithNoise(job, digest)
		}
		p.RenameEach([]*object{job}, func(*object) string {
			if key := job.Key; key.Name == "" {
				key.Name = job.Origin().GenerateName + "job"
				return p.FreeName(key, "-"+digest)
			}
			return p.SuffixedName(job, "-"+digest)
		})
		job.SetAnnotation(release.AnnotationDigest, digest)
	}
	for _, job := range jobs {
		if job.Name == "" || pending[job.Key] == job {
			rename(job)
		}
	}
}
