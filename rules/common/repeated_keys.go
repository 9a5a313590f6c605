package common

import (
	"github.com/rehook/rehook/internal/engine"
	"github.com/rehook/rehook/internal/engine/argocd"
	"github.com/rehook/rehook/internal/finding"
	"github.com/rehook/rehook/internal/pass"
)

// repeatedKeysRule keeps the last of two equal keys, as Helm and the kubelet do. It runs before any digest is taken.
var repeatedKeysRule = &pass.Rule{
	ID:         finding.RuleRepeatedKeys,
	Phase:      pass.Classify,
	Standalone: true,
	Requires:   []string{finding.RuleOverride},
	Run: func(p *pass.Pass) error {
		target := p.Settings.Engine
		for _, o := range p.Editable(isApplied) {
			if target.IsStaged() {
				if key := o.RepeatedKey(); key != "" {
					o.WriteAnew()
					p.Note(o, "Kept only the last value of the repeated key "+key+".")
				}
			}
			// When one of two items leaves a list, a client-side apply deletes both from the live object. Only Argo CD
			// can be told to apply one object on the server, and a Job that it has created cannot change at all.
			if target == engine.Plain || target == engine.ArgoCD && o.Tracked && o.IsRunnable() || !p.RemoveRepeats(o) {
				continue
			}
			if target == engine.ArgoCD && !o.IsRunnable() {
				argocd.AddSyncOption(o, argocd.ServerSide)
			}
			p.Note(o, "Kept only the last of the items that its pod repeats in a list.")
		}
		return nil
	},
}
