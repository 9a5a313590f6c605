package rules

import "github.com/rehook/rehook/internal/release"

// DeleteNeeds gives each delete event objects of its own.
var DeleteNeeds = &Rule{
	ID: "delete-needs",
	Action: "Splits an object that has a delete event and any other role into copies named `NAME-pre-delete` and `NAME-post-delete`, " +
		"and copies for a post-delete Job all that it needs: account, bindings, roles, Secrets and ConfigMaps. " +
		"A copied binding keeps only the Job's account, and a copied ClusterRole leaves aggregation.",
	Reason: "One object cannot have two lifetimes in Argo CD, and by PostDelete the application's objects are gone, leftover hooks too.",
	Remedy: "Nothing, unless a script asks for one of them by its old name.",
	Run: func(p *Pass) error {
		hasPreDelete := !p.Settings.Version.Before(FirstPreDelete)
		for _, o := range p.editable(func(o *object) bool { return o.Events == release.Delete && !canCopy(o, release.Delete) }) {
			// It cannot be there twice, so it is created once, as early as possible.
			if o.Events = release.PostDelete; hasPreDelete {
				o.Events = release.PreDelete
			}
		}
		p.copyForDeletion(release.PostDelete, func(o *object) bool { return o.Tracked && o.Keep })
		if hasPreDelete {
			p.copyForDeletion(release.PreDelete, func(o *object) bool {
				return o.Tracked || o.Events.Has(release.Sync) && o.IsLeftInPlace()
			})
		}
		return nil
	},
}

func (p *Pass) copyForDeletion(event release.Events, available func(*object) bool) {
	copier := eventCopier{Pass: p, event: event, available: available, copyable: func(o *object) bool { return canCopy(o, event) }}
	copier.run(p.Select(func(o *object) bool { return o.Events.Has(event) && !o.Inert }))
	copier.reportCopies()
	for _, o := range p.editable(func(o *object) bool { return o.Events.Has(event) }) {
		// What is left could not be copied, or renamed, and must keep its other role.
		if o.Tracked || o.Events != event || len(p.Named(o.Key)) > 1 {
			p.removeEvents(o, event)
		}
	}
}
