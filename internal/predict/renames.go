package predict

import (
	"strings"

	"github.com/rehook/rehook/internal/engine/argocd"
	"github.com/rehook/rehook/internal/finding"
	"github.com/rehook/rehook/internal/hints"
	"github.com/rehook/rehook/internal/release"
)

var (
	untrustedAccount = &cause{
		Rule: finding.RuleCloudIdentity, Grade: finding.Risk, Effects: fewerRights,
		Message: "The hook runs as %s, which its identity (%s) does not trust yet.",
	}
	lostWait = &cause{
		Grade: finding.Risk, Effects: stuck,
		Message: "An init container seems to wait for this Job by its old name, which no longer exists.",
		Remedy:  say("Have it wait by label, or give the Job the `leave-alone` override."),
	}
)

// checkRenames finds what does not follow an object that the output has under another name.
func (c *cluster) checkRenames() {
	c.checkIdentities()
	renamed := map[release.Key]*object{}
	for _, o := range c.applied.Select((*object).IsJob) {
		old := c.original(o).Key
		// A Job often has the name of a Service, which is everywhere.
		isService := len(c.applied.Named(release.Key{Kind: "Service", Namespace: old.Namespace, Name: old.Name})) > 0
		if o.HasAnnotation(release.AnnotationDigest) && len(c.applied.Named(old)) == 0 &&
			strings.Contains(old.Name, "-") && !isService {
			renamed[old] = o
		}
	}
	for _, user := range c.applied.Select(func(o *object) bool {
		return len(renamed) > 0 && (o.IsWorkload() || o.IsRunnable())
	}) {
		for _, word := range hints.InitWords(user) {
			job := renamed[release.Key{Group: "batch", Kind: "Job", Namespace: user.Namespace, Name: word}]
			if job == nil || job == user {
				continue
			}
			rule := finding.RulePlainJobs
			if c.original(job).Overrides.OnChange {
				rule = finding.RuleOnChange
			}
			c.reportAt(finding.Syncs, job, lostWait.Of().Under(rule).GuessedIf(true), user)
		}
	}
}

// checkIdentities finds the accounts whose rights outside the cluster hold only for their old name.
func (c *cluster) checkIdentities() {
	for _, account := range c.applied.Select(func(o *object) bool {
		return o.IsAccount() && o.Name != c.original(o).Name
	}) {
		for _, user := range c.applied.Users(account.Key) {
			if identity := hints.CloudIdentity(account, user); identity != "" && user.PodSpec() != nil {
				steps := finding.Syncs
				if (user.Hook.Events | argocd.HookOf(user).Phases).Only(release.Delete) {
					steps = finding.Delete
				}
				c.reportAt(steps, account, untrustedAccount.Of(account.Name, identity).GuessedIf(true), user)
				break
			}
		}
	}
}
