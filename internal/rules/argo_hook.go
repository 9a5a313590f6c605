package rules

import "github.com/rehook/rehook/internal/release"

// ArgoHook reads the hooks that authors wrote for Argo CD.
var ArgoHook = &Rule{
	ID:       "argo-hook",
	Action:   "An object with `argocd.argoproj.io/hook` keeps its author's phase and wave, and still gets the safety rules.",
	Reason:   "The author has already chosen. Argo CD still honours Helm's delete events beside that choice, and unites both delete policies.",
	Remedy:   "To let rehook place the object, give it an `events` override.",
	Required: true,
	Run: func(p *Pass) error {
		for _, o := range p.Objects() {
			argo := o.Argo()
			switch {
			case argo.Skip:
				o.Tracked, o.Inert, o.Events = false, true, 0
				if o.Helm.Events.Has(release.Sync | release.Delete) {
					p.note(o, "Its author marked it Skip, so Argo CD never runs it.", Skipped)
				}
			case argo.Phases != 0:
				pin(o, argo)
				p.plan.authorsOwn[o] = !o.Helm.Declared && !o.IsHelper()
			case argo.Declared && !o.Helm.Declared:
				o.Tracked, o.Inert = false, true
				p.report(Finding{
					Severity: Warning, Object: o, Effects: []Effect{Skipped},
					Message: "Its argocd.argoproj.io/hook names no phase, so Argo CD never applies it.",
					Remedy:  "Spell the phase as Argo CD does, for example PreSync.",
				})
			case o.Steering.LeaveAlone && o.Helm.Declared:
				o.Pinned, o.Events = true, o.Events&(release.Sync|release.Delete)
				o.Inert = o.Events == 0
			case o.Helm.Declared:
				o.Policies |= argo.Policies
			}
		}
		return nil
	},
}

func pin(o *object, argo release.ArgoHook) {
	o.Tracked, o.Pinned, o.Events = false, true, argo.Phases
	o.Keep = o.HasSyncOption("Delete=false")
	if !o.Events.Has(release.Delete) {
		o.Events |= o.Helm.Events & release.Delete
	}
	if o.Policies |= argo.Policies; o.Policies == 0 {
		o.Policies = release.BeforeCreation
	}
}
