package argocd

import (
	"slices"

	"github.com/rehook/rehook/internal/engine/argocd"
	"github.com/rehook/rehook/internal/finding"
	"github.com/rehook/rehook/internal/hints"
	"github.com/rehook/rehook/internal/pass"
	"github.com/rehook/rehook/internal/release"
	"github.com/rehook/rehook/internal/yaml"
	"github.com/rehook/rehook/rules/common"
)

// ordinaryJobTTLRule stops a Job that is no hook from running for ever. As a hook it would start no automated sync,
// and could make the sync wait for every object's health.
var ordinaryJobTTLRule = &pass.Rule{
	ID:       finding.RuleOrdinaryJobTTL,
	Phase:    pass.Restructure,
	Requires: []string{finding.RuleState},
	After:    []string{finding.RuleSidecars, finding.RuleOnChange},
	Run: func(p *pass.Pass) error {
		jobs := p.Editable(func(o *object) bool {
			return o.Tracked && o.HasTTL() && !yaml.True(o.Get("spec", "suspend"))
		})
		if len(jobs) == 0 {
			return nil
		}
		whole, digestOf, isNamed := release.Digest(p.Objects()), p.JobDigests(), namedByOthers(p)
		var renamed []*object
		digests := map[*object]string{}
		for _, o := range jobs {
			if o.RemoveTTL(); o.HasAnnotation(release.AnnotationOverridden) {
				continue
			}
			if o.Name == "" || o.ChangesInChart() || isNamed(o) {
				// A server-side diff refuses a changed Job even so, which the judge reports.
				common.RemoveServerFields(o)
				argocd.AddSyncOption(o, argocd.Replace)
				argocd.AddSyncOption(o, argocd.Force)
				p.Note(o, "Its TTL is removed, or Argo CD would create it again without end. "+
					"It now runs when it changes, and at each full sync.")
				continue
			}
			renamed, digests[o] = append(renamed, o), release.Hash([]byte(whole+digestOf(o)))
			// Without pruning, the Job of the version before stays.
			argocd.IgnoreExtraneous(o)
			p.Note(o, "Its TTL is removed, or Argo CD would create it again without end. "+
				"Its name ends in a digest of the release, so it runs again when that changes.")
		}
		common.RenameByDigest(p, renamed, digests)
		return nil
	},
}

// namedByOthers returns a function that reports whether something may look for a Job by its name.
func namedByOthers(p *pass.Pass) func(job *object) bool {
	users := map[string][]*object{}
	for _, o := range p.Select(func(o *object) bool { return o.PodSpec() != nil }) {
		for _, word := range hints.Words(o) {
			users[word] = append(users[word], o)
		}
	}
	return func(job *object) bool {
		// A Job often has the name of a Service, which is everywhere.
		isService := len(p.Named(release.Key{Kind: "Service", Namespace: job.Namespace, Name: job.Name})) > 0
		isOther := func(o *object) bool { return o != job }
		return slices.ContainsFunc(p.Referrers(job.Key), isOther) ||
			!isService && slices.ContainsFunc(users[job.Name], isOther)
	}
}
