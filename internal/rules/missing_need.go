package rules

import (
	"github.com/rehook/rehook/internal/release"
)

// MissingNeed is the last check on references.
var MissingNeed = &Rule{
	ID:     "missing-need",
	Action: "Warns where an object needs another that was dropped, or that is not there when it runs.",
	Reason: "rehook does not move a hook that its author placed, and cannot copy a volume, a namespace or a Secret that a controller makes.",
	Remedy: "Give the hook an `events` override so that rehook may place it, or create what it needs outside this application.",
	Run: func(p *Pass) error {
		missing := func(user, needed *object, why string) {
			p.report(Finding{Severity: Warning, Object: user, Related: []*object{needed}, Effects: []Effect{Stuck, Rights}, Message: why})
		}
		for _, user := range p.Select(func(o *object) bool { return !o.Inert }) {
			for _, ref := range user.Refs() {
				if gone := p.Gone(ref.Target); gone != nil && ref.Relation == release.Requires && !ref.Target.HasFixedName() {
					missing(user, gone, "It needs an object that is not applied.")
					break
				}
			}
		}
		for _, when := range []release.Events{release.Pre, release.PostDelete} {
			walker := p.Walker(when)
			for _, job := range p.runnablesAt(when) {
				walker.From(job, func(need release.Need) bool {
					switch o := need.Object; {
					case need.Optional || p.plan.immovable[o]:
					case when == release.Pre && job.Pinned && o.Tracked && o.Kind != "Namespace" && !o.IsCRD():
						missing(job, o, "It runs in PreSync, before the tracked objects that it needs. The first sync will hang or lack rights.")
					case when == release.PostDelete && !o.Events.Has(when) && !o.Keep && !o.IsBinding():
						missing(job, o, "What it needs is deleted with the application, before it runs. Deletion will hang.")
					default:
						return o.Events.Has(when) || o.Keep
					}
					return false
				})
			}
		}
		walker := p.Walker(release.Sync)
		for _, job := range p.inSyncOrder(func(o *object) bool { return o.Pinned && o.IsRunnable() }) {
			at := p.plan.places[job].first()
			if at.phase != release.Apply {
				continue
			}
			walker.From(job, func(need release.Need) bool {
				placed := p.plan.places[need.Object]
				late := !need.Optional && need.Object.Tracked && placed != nil && placed.first().compare(at) > 0
				if late {
					missing(job, need.Object, "Its wave comes before that of the tracked objects that it needs. The first sync will hang or lack rights.")
				}
				return !late && !need.Optional
			})
		}
		return nil
	},
}
