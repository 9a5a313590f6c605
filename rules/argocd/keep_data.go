package argocd

import (
	"github.com/rehook/rehook/internal/engine/argocd"
	"github.com/rehook/rehook/internal/finding"
	"github.com/rehook/rehook/internal/pass"
	"github.com/rehook/rehook/internal/release"
)

// keepDataRule writes down for Argo CD what must not be deleted.
var keepDataRule = &pass.Rule{
	ID:       finding.RuleKeepData,
	Phase:    pass.Write,
	Requires: []string{finding.RuleState},
	Action: "Adds `Delete=false` to data that Helm leaves behind: a hook, or an object with any resource policy. Adds `Prune=false` and `IgnoreExtraneous` to such a hook once it is tracked, " +
		"to CRDs from `crds/`, and to objects with Helm's keep policy. An unknown kind holds data.",
	Reason: "Neither an upgrade nor an uninstall removes these. Argo CD prunes them, and deletes hooks with the application.",
	Remedy: "Delete such objects by hand when you no longer want them.",
	Run: func(p *pass.Pass) error {
		for _, o := range p.Editable(func(o *object) bool { return !o.NeverApplied }) {
			wasHook := o.Hook.Declared || o.Events != 0
			if wasHook && o.Keep {
				argocd.AddSyncOption(o, argocd.NoDelete)
			} else if !wasHook && o.IsKeptByPolicy() && argocd.DeletesWithApplication(o) {
				if argocd.AddSyncOption(o, argocd.NoDelete); !argocd.DeletesWithApplication(o) {
					p.Note(o, "It now stays after deletion. Helm's uninstall leaves an object with any `helm.sh/resource-policy`, and Argo CD only one with `keep`.")
				}
			}
			if o.Tracked && (o.IsNeverPruned() || wasHook && o.HoldsData() && o.IsLeftInPlace() && !o.Events.Only(release.Delete)) {
				argocd.NeverPrune(o)
			}
		}
		if crds := p.Select((*object).IsTemplatedCRD); len(crds) > 0 {
			p.Report(crds[0], finding.Finding{
				Effects: []string{finding.Left},
				Message: "Stays after deletion, with all its custom resources. Helm would delete a CRD from templates/; Argo CD never does.",
			}, crds[1:]...)
		}
		return nil
	},
}
