package rules

import (
	"slices"

	"github.com/rehook/rehook/internal/release"
)

// AuthorPhase reports where an author's Argo CD phase is not what Helm does.
var AuthorPhase = &Rule{
	ID:     "author-phase",
	Action: "Reports a Job whose `argocd.argoproj.io/hook` makes it run at other times than under Helm.",
	Reason: "rehook keeps an author's phase, since the author knows the chart. It is still a difference from Helm.",
	Remedy: "For Helm's timing, give it an `events` or `ordinary` override.",
	Run: func(p *Pass) error {
		// Manifests that were written for Argo CD and need nothing have no Helm to differ from.
		fromChart := slices.ContainsFunc(p.Objects(), func(o *object) bool { return o.Helm.Declared })
		lastWave := p.highestOrdinaryWave()
		for _, o := range p.runnablesAt(release.Sync | release.Delete) {
			phases := release.PhaseNames(o.Events)
			switch {
			case p.plan.authorsOwn[o] && (fromChart || o.Changed()):
				p.note(o, "Its author made it a "+phases+" hook for Argo CD. To Helm it is an ordinary object, created once.", Extra, Timing, Skipped)
			case o.Pinned && o.Helm.Declared && isAtOtherTimes(o):
				p.warn(o, "Its author's phase is "+phases+", but Helm runs it at "+o.Helm.Events.String()+".", Extra, Timing, Skipped)
			case o.Pinned && o.Helm.Events.Has(release.Post) && o.Events.Has(release.Apply) && o.Wave() < lastWave:
				p.warn(o, "Its author's wave comes before some ordinary objects, but Helm runs it after all of them.", Timing)
			}
		}
		return nil
	},
}

func isAtOtherTimes(o *object) bool {
	helm := o.Helm.Events
	return helm.Has(release.Pre) != o.Events.Has(release.Pre) || helm.Has(release.Post) != o.Events.Has(release.Post|release.Apply) ||
		helm.Has(release.PostDelete) != o.Events.Has(release.PostDelete) || helm.Has(release.PreDelete) && !o.Events.Has(release.PreDelete) && o.Argo().Phases.Has(release.Delete)
}
