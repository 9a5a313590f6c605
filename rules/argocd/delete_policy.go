package argocd

import (
	"slices"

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
	Required: true,
	Run: func(p *pass.Pass) error {
		for _, o := range p.Editable((*object).IsHook) {
			if o.IsDisposable() || !o.IsLeftInPlace() {
				replaceAtEachRun(o)
			} else {
				spare(o)
			}
			if p.Settings.ArgoCD.RacesWithHookSucceeded() && mayStay(p, o) {
				o.Policies &^= release.Succeeded
			}
			// What is kept gets no policy that Argo CD would assume anyway.
			if o.Policies != 0 && (o.IsDisposable() || o.Hook.Declared && o.Events.Has(release.Sync) ||
				o.Policies != argocd.Read(o).Policies) {
				argocd.SetPolicies(o, o.Policies)
			}
		}
		return nil
	},
}

// mayStay reports whether a Job can stay until the next sync. Its pod would keep a claim from being deleted.
func mayStay(p *pass.Pass, o *object) bool {
	return o.IsJob() && o.Events.Only(release.Sync) && !o.HasAnnotation(release.AnnotationOverridden) &&
		!slices.ContainsFunc(o.Refs(), func(ref release.Ref) bool {
			claim := p.Resolve(ref.Target, release.Sync)
			return claim != nil && claim.IsClaim() && claim.IsHook()
		})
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
