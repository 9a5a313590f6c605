package common

import (
	"slices"
	"strings"

	"github.com/rehook/rehook/internal/finding"
	"github.com/rehook/rehook/internal/hints"
	"github.com/rehook/rehook/internal/pass"
	"github.com/rehook/rehook/internal/release"
)

// Waits says which pods wait for which Jobs, by a name that follows a rename.
type Waits struct{ Waiters, Awaited map[*object]bool }

// WarnOfLostWaits looks at Jobs that are about to be renamed, and warns of a wait that cannot follow.
func WarnOfLostWaits(p *pass.Pass, jobs []*object, remedy string) Waits {
	waits, byKey := Waits{map[*object]bool{}, map[*object]bool{}}, map[release.Key]*object{}
	for _, job := range jobs {
		byKey[job.Key] = job
	}
	for _, user := range p.Select(func(o *object) bool { return len(jobs) > 0 && (o.IsWorkload() || o.IsRunnable()) }) {
		settled := map[*object]bool{user: true}
		for _, key := range user.MentionedJobs() {
			if job := byKey[key]; job != nil && job != user && p.MayEdit(user) {
				settled[job], waits.Waiters[user], waits.Awaited[job] = true, true, true
			}
		}
		for _, word := range hints.InitWords(user) {
			job := byKey[release.Key{Group: "batch", Kind: "Job", Namespace: user.Namespace, Name: word}]
			// A Job often has the name of a Service, which is everywhere.
			service := release.Key{Kind: "Service", Namespace: user.Namespace, Name: word}
			if job != nil && !settled[job] && strings.Contains(word, "-") && len(p.Named(service)) == 0 {
				settled[job] = true
				p.Report(job, finding.Finding{
					Severity: finding.Warning, Effects: []string{finding.Stuck}, Remedy: remedy,
					Message: "An init container seems to wait for this Job by its old name, which no longer exists.",
				}, user)
			}
		}
	}
	return waits
}

// NoteWaitingJobs names the way out where post-install Jobs wait for the workloads, and nothing shows whether those need them.
func NoteWaitingJobs(p *pass.Pass, hooks []*object) {
	jobs := slices.DeleteFunc(slices.Clone(hooks), func(o *object) bool { return !o.IsRunnable() || !o.Events.Has(release.PostInstall) })
	if len(jobs) > 0 && slices.ContainsFunc(p.Objects(), func(o *object) bool { return o.IsOrdinary() && o.IsWorkload() && o.StartsPods() }) {
		p.Report(jobs[0], finding.Finding{
			Effects: []string{finding.Stuck},
			Message: "It starts once the workloads are healthy, which Helm does not wait for. The manifests do not show whether they need it first.",
			Remedy:  "If the install hangs with pods that are not ready, set `--wait=false`.",
		}, jobs[1:]...)
	}
}

// Present returns a list of the object, or none.
func Present(o *object) []*object {
	if o == nil {
		return nil
	}
	return []*object{o}
}
