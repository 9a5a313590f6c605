package argocd

import (
	"github.com/rehook/rehook/internal/engine/argocd"
	"github.com/rehook/rehook/internal/finding"
	"github.com/rehook/rehook/internal/pass"
	"github.com/rehook/rehook/internal/release"
)

// deletePolicyRule writes when Argo CD removes each hook.
var deletePolicyRule = &pass.Rule{
	ID:       finding.RuleDeletePolicy,
	Phase:    pass.Write,
	Requires: []string{finding.RuleWaves},
	After:    []string{finding.RuleTTL, finding.RuleWorkflowTTL},
	Action: "Gives Jobs, Pods and RBAC `BeforeHookCreation`, and as delete hooks `HookSucceeded`. " +
		"Any other kind gets only what its own policy maps to. RBAC with `HookSucceeded` also gets `HookFailed`.",
	Reason: "A Job that is still there makes the next sync fail as immutable, or counts as done. Argo CD cleans up only delete hooks that have a policy. " +
		"Helm removes the earlier `hook-succeeded` objects when a later hook fails.",
	Remedy:   "Nothing.",
	Required: true,
	Run: func(p *pass.Pass) error {
		for _, o := range p.Editable((*object).IsHook) {
			if o.IsDisposable() || !o.IsLeftInPlace() {
				replaceAtEachRun(o)
			} else {
				spare(o)
			}
			// What is kept gets no policy that Argo CD would assume anyway.
			if o.Policies != 0 && (o.IsDisposable() || o.Hook.Declared && o.Events.Has(release.Sync) || o.Policies != argocd.Read(o).Policies) {
				argocd.SetPolicies(o, o.Policies)
			}
		}
		return nil
	},
}

func replaceAtEachRun(o *object) {
	o.Policies |= release.BeforeCreation
	if o.Events.Only(release.Delete) && !o.Keep {
		o.Policies |= release.Succeeded
	}
	if o.IsRBAC() && o.Policies.Has(release.Succeeded) {
		o.Policies |= release.Failed
	}
}

// spare leaves a hook that Helm keeps with no more than it must have.
func spare(o *object) {
	// Helm waits only for Jobs and Pods, so it sees no other hook fail. HookFailed acts when anything in the sync does.
	o.Policies = o.Policies&release.BeforeCreation | argocd.HookOf(o).Policies&release.Failed
	if o.Policies == 0 && o.Name != "" && o.Events.Has(release.Sync) {
		// With no policy at all, every sync would delete it.
		o.Policies = release.Failed
	}
}
