package argocd

import (
	"github.com/rehook/rehook/internal/engine/argocd"
	"github.com/rehook/rehook/internal/finding"
	"github.com/rehook/rehook/internal/pass"
	"github.com/rehook/rehook/internal/release"
	"github.com/rehook/rehook/rules/common"
)

// deleteNeedsRule gives each delete event objects of its own.
var deleteNeedsRule = &pass.Rule{
	ID:       finding.RuleDeleteNeeds,
	Phase:    pass.Restructure,
	Requires: []string{finding.RuleState},
	Run: func(p *pass.Pass) error {
		hasPreDelete := p.Settings.ArgoCD.Has(argocd.PreDelete)
		for _, o := range p.Editable(func(o *object) bool {
			return o.Events == release.Delete && !common.CanCopy(o, release.Delete)
		}) {
			// It cannot be there twice, so it is created once, as early as possible.
			if o.Events = release.PostDelete; hasPreDelete {
				o.Events = release.PreDelete
			}
		}
		copyForDeletion(p, release.PostDelete, func(o *object) bool { return o.Tracked && o.Keep })
		if hasPreDelete {
			copyForDeletion(p, release.PreDelete, func(o *object) bool {
				return o.Tracked || o.Events.Has(release.Sync) && o.IsLeftInPlace()
			})
		}
		return nil
	},
}

func copyForDeletion(p *pass.Pass, event release.Events, available func(*object) bool) {
	copier := common.EventCopier{
		Pass: p, Event: event, Available: available, Copyable: func(o *object) bool { return common.CanCopy(o, event) },
	}
	copier.Run(p.Select(func(o *object) bool { return o.Events.Has(event) && !o.NeverApplied }))
	copier.ReportCopies()
	for _, o := range p.Editable(func(o *object) bool { return o.Events.Has(event) }) {
		// What is left could not be copied, or renamed, and must keep its other role.
		if o.Tracked || o.Events != event || len(p.Named(o.Key)) > 1 {
			p.RemoveEvents(o, event)
		}
	}
}
