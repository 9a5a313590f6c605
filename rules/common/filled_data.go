package common

import (
	"github.com/rehook/rehook/internal/engine"
	"github.com/rehook/rehook/internal/engine/argocd"
	"github.com/rehook/rehook/internal/engine/flux"
	"github.com/rehook/rehook/internal/engine/plain"
	"github.com/rehook/rehook/internal/finding"
	"github.com/rehook/rehook/internal/hints"
	"github.com/rehook/rehook/internal/pass"
)

// filledDataRule keeps the engine from resetting what a pod has written.
var filledDataRule = &pass.Rule{
	ID:       finding.RuleFilledData,
	Phase:    pass.Restructure,
	Requires: []string{finding.RuleLifecycle},
	Run: func(p *pass.Pass) error {
		isStaged := p.Settings.Engine.IsStaged()
		for _, filled := range hints.FindFilled(p.Release, func(o *object) bool {
			return (o.Tracked || isStaged) && p.MayEdit(o) && !IsStaged(o)
		}) {
			if isStaged {
				createOnce(p, filled)
				continue
			}
			if err := ConvertStringData(filled.Object); err != nil {
				return err
			}
			ignoreWrites(p, filled)
		}
		return nil
	},
}

func ignoreWrites(p *pass.Pass, filled hints.Filled) {
	if !p.Settings.ArgoCD.Has(argocd.IgnoreDifferencesAnnotation) {
		return
	}
	var pointers []string
	for _, key := range filled.Keys {
		pointers = append(pointers, argocd.Pointer("data", key))
	}
	argocd.IgnoreFields(filled.Object, pointers...)
	p.Note(filled.Object, "A pod may write to it, so Argo CD leaves its keys out of the diff, and self-heal does not "+
		"reset them.", filled.Writer)
}

// createOnce is all that these engines offer, and it also stops the chart's own changes.
func createOnce(p *pass.Pass, filled hints.Filled) {
	o, keys := filled.Object, 0
	for range o.Values() {
		keys++
	}
	switch {
	case IsInstallData(o) && p.Settings.Engine == engine.Flux, !filled.Sure || keys > len(filled.Keys):
	case p.Settings.Engine == engine.Flux:
		flux.CreateOnce(o)
		p.Warn(o, "A pod may write to it, so Flux creates it once. Later changes to it in the chart are not applied.",
			filled.Writer).
			Advise("If nothing writes to it, give it the override `disable: [filled-data]`.")
	default:
		plain.CreateOnce(o)
		p.Note(o, "A pod may write to it, so Config Sync creates it once. kubectl and kpt do not read that mark.",
			filled.Writer)
	}
}
