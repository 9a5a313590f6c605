package common

import (
	"strconv"
	"strings"

	"github.com/rehook/rehook/internal/engine/argocd"
	"github.com/rehook/rehook/internal/pass"
	"github.com/rehook/rehook/internal/release"
	"github.com/rehook/rehook/internal/yaml"
)

// changeHook makes a hook read as if its chart had said so, and reports whether the change is one for this object.
func changeHook(o *object, change pass.HookChange) bool {
	isArgoHook := argocd.HookOf(o).Phases != 0
	if !o.IsRunnable() {
		change.Deadline = nil
	}
	if o.Tracked && !isArgoHook || change == (pass.HookChange{}) {
		return false
	}
	if change.Policies != 0 {
		// Argo CD unites its policy with Helm's, so both must say the same.
		if isArgoHook || argocd.HookOf(o).Policies != 0 {
			argocd.SetPolicies(o, change.Policies)
		}
		if !o.Tracked {
			o.Policies, o.Hook.Policies = change.Policies, change.Policies
			o.SetAnnotation(release.HelmPolicyAnnotation,
				strings.Join(release.HelmPolicies.Format(change.Policies), ","))
		}
	}
	if change.Weight != nil {
		if _, hasWave := argocd.ExplicitWave(o); hasWave || isArgoHook {
			argocd.SetWave(o, *change.Weight)
		}
		if !o.Tracked {
			o.Hook.Weight = *change.Weight
			o.SetAnnotation(release.HelmWeightAnnotation, strconv.Itoa(*change.Weight))
		}
	}
	if change.Deadline != nil {
		yaml.Set(yaml.Ensure(o.Edit(), "spec"), "activeDeadlineSeconds", yaml.Int(*change.Deadline))
	}
	o.MarkOverridden()
	return true
}
