package common

import (
	"slices"
	"sync"

	"github.com/rehook/rehook/internal/finding"
	"github.com/rehook/rehook/internal/pass"
	"github.com/rehook/rehook/internal/release"
	"github.com/rehook/rehook/internal/yaml"
)

// ReleaseDigests rids the Jobs of their noise, and returns a function for the digest that changes
// with the release, or with a Secret that the Job uses. Call it before changing any Job.
func ReleaseDigests(p *pass.Pass) func(job *object) string {
	RemoveNoise(p, p.Editable(IsUnversioned))
	whole := sync.OnceValue(func() string { return release.Digest(p.Objects()) })
	digestOf := p.JobDigests()
	return func(job *object) string { return release.Hash([]byte(whole() + digestOf(job))) }
}

// SpecDigest changes with all that the API server would refuse to change in a Job.
func SpecDigest(job *object) string { return release.Hash(yaml.Canonical(nil, job.Get("spec"))) }

// RunsAtEachUpgrade reports whether Helm creates the Job anew at an upgrade.
// It does so for an ordinary Job that its TTL has removed, or that each render changes.
func RunsAtEachUpgrade(job *object) bool {
	if IsSyncHook(job) {
		return !OnlyAt(job, release.Install)
	}
	return job.HasTTL() || job.ChangesInChart()
}

// RenameByDigest ends each Job's name in its digest.
func RenameByDigest(p *pass.Pass, jobs []*object, digests map[*object]string) {
	p.RenameEach(jobs, func(job *object) string {
		RemoveServerFields(job)
		digests[job] = WithNoise(job, digests[job])
		return p.SuffixedName(job, "-"+digests[job])
	})
	for _, job := range jobs {
		job.SetAnnotation(release.AnnotationDigest, digests[job])
	}
}

// DropTTL keeps a finished Job, which is the only record that it has run.
func DropTTL(p *pass.Pass, job *object) {
	if job.HasTTL() || job.IsWorkflow() && yaml.IsMap(job.Get("spec", "ttlStrategy")) {
		job.RemoveTTL()
		yaml.Delete(yaml.Get(job.Edit(), "spec"), "ttlStrategy")
		p.Note(job, "TTL removed: once the Job has vanished, the next apply would run it again.")
	}
}

// ReportUnfollowed says, of the Jobs that a digest runs again, which Secrets' values that digest does not show.
func ReportUnfollowed(p *pass.Pass, jobs []*object, say func(*object, string, ...*object) *finding.Difference) {
	if p.Carried {
		return
	}
	escapes := release.Memo((*object).EscapesDigests)
	for _, job := range jobs {
		seen := map[*object]bool{}
		secrets := slices.DeleteFunc(p.ConfigsOf(job), func(config *object) bool {
			isRepeat := seen[config]
			seen[config] = true
			return isRepeat || !escapes(config)
		})
		if len(secrets) > 0 {
			say(job, "It does not run again when only the value of a Secret changes, "+
				"since a digest of that value would let anyone confirm a guess.", secrets...).
				Advise("Set " + release.DigestKeyVariable + " to a secret text where rehook runs, " +
					"or have `helm rehook template` write over its last output.")
		}
	}
}
