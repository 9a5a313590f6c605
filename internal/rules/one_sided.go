package rules

import "github.com/rehook/rehook/internal/release"

// OneSided reports the hooks that run more often than under Helm.
var OneSided = &Rule{
	ID:     "one-sided",
	Action: "Warns of an install-only or upgrade-only hook that will run at every sync.",
	Reason: "Argo CD knows no difference between an install and an upgrade.",
	Remedy: "Check that it is safe to repeat. Otherwise use `--exact`, or `--lifecycle install` and then `upgrade`.",
	Run: func(p *Pass) error {
		if p.Settings.Lifecycle != bothSides {
			return nil
		}
		for _, o := range p.hooksAt(release.Sync) {
			if o.IsPassive() || isNetworkPolicy(o) || p.plan.gated[o] {
				continue
			}
			finding := Finding{Severity: Warning, Object: o, Effects: []Effect{Extra}}
			if p.Settings.Exact {
				finding.Remedy = "Check that it is safe to repeat, or use `--lifecycle install` and then `upgrade`."
			}
			sides := sidesOf(o)
			if sides.Has(release.Install) {
				finding.Message = "Helm runs it only at install. Argo CD runs it at every sync."
				p.report(finding)
			}
			if sides.Has(release.Upgrade) {
				finding.Message = "Helm runs it only at upgrade. Argo CD also runs it at the first sync, which fails if it needs the release to be up."
				p.report(finding)
			}
		}
		return nil
	},
}

// sidesOf returns the sides to which Helm limits the hook's pre and post runs.
func sidesOf(o *object) release.Events {
	if o.Pinned && !runsTwice(o) {
		return oneSide(o, bothSides)
	}
	return oneSide(o, release.Pre&o.Events) | oneSide(o, release.Post&o.Events)
}

func runsTwice(o *object) bool { return o.Events.Has(release.Pre) && o.Events.Has(release.Post) }
