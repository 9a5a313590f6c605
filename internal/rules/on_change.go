package rules

import "github.com/rehook/rehook/internal/release"

// OnChange runs a Job only when it has changed.
var OnChange = &Rule{
	ID: "on-change",
	Action: "Makes a Job with the override `run: on-change` a tracked object whose name ends in a digest of itself and of the Secrets and ConfigMaps that it uses. " +
		"It keeps its place among the hooks, and the hooks that it needs become tracked too.",
	Reason:   "A new name is a new Job, which runs once. A Job that keeps its name either runs at every sync or fails as immutable.",
	Remedy:   "Turn on pruning, which removes the Job of the version before.",
	Required: true,
	Run: func(p *Pass) error {
		walker := p.Walker(release.Sync)
		for _, job := range p.editable(func(o *object) bool { return o.Steering.OnChange && (o.Tracked || o.RunsAt(release.Sync)) }) {
			if job.IsHook() {
				p.promote(job)
			}
			// A self-heal sync creates the Job but runs no hooks.
			walker.From(job, func(need release.Need) bool {
				if o := need.Object; o.RunsAt(release.Sync) && !o.Pinned && p.mayEdit(o) {
					p.promote(o)
				}
				return true
			})
			removeTTL(job)
			p.nameByDigest(job)
			p.note(job, "Runs only when it, or a Secret or ConfigMap that it uses, has changed. Its name ends in their digest.", Skipped)
		}
		return nil
	},
}

// nameByDigest renames a Job after its content. Roles that name it follow.
func (p *Pass) nameByDigest(job *object) {
	old, digest := job.Key, p.JobDigest(job)
	base := old
	if base.Name == "" {
		base.Name = job.Origin.GenerateName + "job"
	}
	p.renameWithUsers(job, p.FreeName(base, "-"+digest))
	job.SetAnnotation(release.AnnotationDigest, digest)
	for _, workload := range p.Select(func(o *object) bool { return o.Tracked && o.IsWorkload() }) {
		if namesJob(workload, old.Name) {
			p.report(Finding{
				Severity: Warning, Object: job, Related: []*object{workload}, Effects: []Effect{Stuck},
				Message: "A workload waits for this Job by its old name, which no longer exists.",
				Remedy:  "Have the workload wait by label, or remove the `run` override.",
			})
		}
	}
}
