package staged

import (
	"github.com/rehook/rehook/internal/finding"
	"github.com/rehook/rehook/internal/pass"
	"github.com/rehook/rehook/internal/release"
)

// noDeleteHooksRule keeps what is meant for deletion from being applied at install.
var noDeleteHooksRule = &pass.Rule{
	ID:       finding.RuleNoDeleteHooks,
	Phase:    pass.Restructure,
	Requires: []string{finding.RuleRemovalHook},
	Action: "Drops delete hooks and Argo CD's `SyncFail` hooks. A hook that is also for install or upgrade stays for that. " +
		"Not even `leave-alone` keeps a hook that is only for deletion, test or rollback.",
	Reason:   "An engine with no hooks would run the uninstall Job at install, and has no step at deletion.",
	Remedy:   "Run them by hand: `rehook --event pre-delete` before you delete the release, `--event post-delete` after it.",
	Required: true,
	Run: func(p *pass.Pass) error {
		const applied = release.Sync &^ release.Failure
		for event := range release.Delete.Each() {
			reportNotRun(p, event)
		}
		for _, o := range p.Select(func(o *object) bool { return !o.Tracked }) {
			switch {
			case o.Events.Has(applied):
				o.Events &= applied
				continue
			case o.Events.Has(release.Delete):
			case o.Events.Has(release.Failure):
				p.Report(o, finding.Finding{
					Severity: finding.Warning, Effects: []string{finding.Skipped},
					Message: "Dropped: it is for a failed sync, and this engine would create it at once.",
					Remedy:  "Use the engine's own alerts.",
				})
			default:
				p.Report(o, finding.Finding{
					Severity: finding.Warning,
					Message:  "Dropped, although it is to be left alone: Helm does not create it at install or upgrade, and this engine would.",
					Remedy:   "Run tests by hand with `rehook --event test`, or give it the `ordinary` override.",
				})
			}
			p.Remove(o)
		}
		return nil
	},
}

// reportNotRun has a finding for each hook of the event that does something, and lists the others with the first.
func reportNotRun(p *pass.Pass, event release.Events) {
	var active, supporting []*object
	for _, o := range release.InHelmOrder(p.HooksAt(event)) {
		switch {
		case o.IsRunnable():
			active = append(active, o)
		case !o.Events.Has(release.Sync):
			supporting = append(supporting, o)
		}
	}
	if len(active) == 0 && len(supporting) > 0 {
		active, supporting = supporting[:1], supporting[1:]
	}
	when := map[release.Events]string{release.PreDelete: "Before", release.PostDelete: "After"}[event]
	for _, o := range active {
		f := finding.Finding{
			Severity: finding.Warning, Effects: []string{finding.Skipped, finding.Left},
			Message: "Left out: this engine has no " + event.String() + " step, and would run it at install.",
			Remedy:  when + " you delete the release, apply the output of `rehook --event " + event.String() + "`.",
		}
		if o.Events.Has(release.Sync) {
			f.Message = "It does not run at " + event.String() + ": this engine has no such step."
		}
		p.Report(o, f, supporting...)
		supporting = nil
	}
}
