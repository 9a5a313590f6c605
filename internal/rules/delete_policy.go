package rules

import "github.com/rehook/rehook/internal/release"

// DeletePolicy writes when Argo CD removes each hook.
var DeletePolicy = &Rule{
	ID: "delete-policy",
	Action: "Gives every hook `BeforeHookCreation` beside what its Helm policy maps to. Delete hooks get `HookSucceeded`, unless Helm keeps their data. " +
		"RBAC with `HookSucceeded` also gets `HookFailed`.",
	Reason: "A hook that is still there makes the next sync fail as immutable, or counts as done. Argo CD cleans up only delete hooks that have a policy. " +
		"Helm removes the earlier `hook-succeeded` objects when a later hook fails.",
	Remedy:   "Nothing.",
	Required: true,
	Run: func(p *Pass) error {
		for _, o := range p.editable((*object).IsHook) {
			// An author who spared a volume or a namespace meant to.
			if !o.Pinned || !o.IsContainer() || !o.IsLeftInPlace() {
				o.Policies |= release.BeforeCreation
			}
			if o.Events.Only(release.Delete) && !o.Keep {
				o.Policies |= release.Succeeded
			}
			if o.IsRBAC() && o.Policies.Has(release.Succeeded) {
				o.Policies |= release.Failed
			}
			if o.IsCRD() {
				o.Policies &^= release.Succeeded | release.Failed
			}
			if o.Policies != 0 {
				o.SetArgoPolicies(o.Policies)
			}
		}
		return nil
	},
}
