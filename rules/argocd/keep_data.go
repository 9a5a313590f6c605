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
	Run: func(p *pass.Pass) error {
		for _, o := range p.Editable(func(o *object) bool { return !o.NeverApplied }) {
			wasHook := o.Hook.Declared || o.Events != 0
			if wasHook && o.Keep {
				argocd.AddSyncOption(o, argocd.NoDelete)
			} else if !wasHook && o.IsKeptByPolicy() && argocd.DeletesWithApplication(o) {
				if argocd.AddSyncOption(o, argocd.NoDelete); !argocd.DeletesWithApplication(o) {
					p.Note(o, "It now stays after deletion. Helm's uninstall leaves an object with any "+
						"`helm.sh/resource-policy`, and Argo CD only one with `keep`.")
				}
			}
			if o.IsPromoted() && o.HoldsData() {
				// On a hook they cost nothing. Here they would empty or delete it at each sync.
				argocd.RemoveSyncOption(o, argocd.Force)
				argocd.RemoveSyncOption(o, argocd.Replace)
			}
			if o.Tracked && (o.IsNeverPruned() ||
				wasHook && o.HoldsData() && o.IsLeftInPlace() && !o.Events.Only(release.Delete)) {
				argocd.NeverPrune(o)
			}
		}
		return nil
	},
}
