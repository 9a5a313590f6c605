package rules

import "github.com/rehook/rehook/internal/release"

// NoPreDelete drops what an old Argo CD would silently ignore.
var NoPreDelete = &Rule{
	ID:       "no-pre-delete",
	Action:   "For Argo CD before 3.3, drops pre-delete hooks and their RBAC.",
	Reason:   "PreDelete exists from 3.3. Earlier versions never run such a hook, and do not say so.",
	Remedy:   "Before you delete the application, apply the output of `rehook --event pre-delete`.",
	Required: true,
	Run: func(p *Pass) error {
		hooks := p.editable(func(o *object) bool { return o.Events.Has(release.PreDelete) })
		if !p.Settings.Version.IsSet() {
			for _, o := range p.runnablesAt(release.PreDelete) {
				p.report(Finding{Object: o, Message: "Runs only under Argo CD 3.3 or later.", Remedy: "If yours is older, set `--argocd-version`."})
			}
		}
		if !p.Settings.Version.Before(FirstPreDelete) {
			return nil
		}
		var runnables, supporting []*object
		for _, o := range hooks {
			p.removeEvents(o, release.PreDelete)
			if o.IsRunnable() {
				runnables = append(runnables, o)
			} else if o.Removed() {
				supporting = append(supporting, o)
			}
		}
		if len(runnables) == 0 {
			runnables, supporting = supporting, nil
		}
		for _, o := range runnables {
			p.report(Finding{
				Severity: Warning, Object: o, Related: supporting, Effects: []Effect{Skipped},
				Message: "Will not run at deletion: Argo CD " + p.Settings.Version.String() + " has no pre-delete hooks.",
			})
			supporting = nil
		}
		return nil
	},
}
