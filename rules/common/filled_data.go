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
	Action: "Protects a tracked Secret or ConfigMap that a pod's role may write: every key of a former hook, and the placeholders of an ordinary object. " +
		"Argo CD ignores them in the diff; Flux and Config Sync create the object once.",
	Reason: "Helm leaves what was written until the next upgrade. An engine resets it at once, and runs no hook to write it again.",
	Remedy: "If nothing writes to it, give it the override `disable: [filled-data]`.",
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
	o := filled.Object
	var pointers []string
	for _, key := range filled.Keys {
		pointers = append(pointers, argocd.Pointer("data", key))
	}
	f := finding.Finding{Message: "A pod may write to it, so Argo CD leaves its keys out of the diff, and self-heal does not reset them."}
	if p.Settings.ArgoCD.Has(argocd.IgnoreDifferencesAnnotation) {
		argocd.IgnoreFields(o, pointers...)
	} else {
		f.Severity, f.Effects = finding.Warning, []string{finding.Lost}
		f.Message, f.Remedy = "A pod may write to it, and self-heal would reset that.", "Add this to the Application:"
		f.Settings.IgnoreDifferences = []finding.IgnoredFields{argocd.IgnoredFieldsOf(o, pointers...)}
	}
	if filled.Sure || o.IsInstallOnly() {
		f.Severity, f.Effects, f.Remedy = finding.Warning, []string{finding.Lost}, "Add this to the Application:"
		f.Message += " A full sync writes the chart's values again."
		// Only 3.6 reads the annotation, and no version may have been given.
		f.Settings = finding.Settings{
			IgnoreDifferences: []finding.IgnoredFields{argocd.IgnoredFieldsOf(o, pointers...)},
			SyncOptions:       []string{argocd.RespectIgnoreDifferences},
		}
	}
	p.Report(o, f, filled.Writer)
}

// createOnce is all that these engines offer, and it also stops the chart's own changes.
func createOnce(p *pass.Pass, filled hints.Filled) {
	o, keys := filled.Object, 0
	for range o.Values() {
		keys++
	}
	f := finding.Finding{Severity: finding.Warning, Effects: []string{finding.Lost}}
	switch {
	case IsInstallData(o) && p.Settings.Engine == engine.Flux:
		return // it is created once anyway
	case !filled.Sure || keys > len(filled.Keys):
		f.Message = "A pod may write to it, and the next apply would reset that."
		f.Remedy = "If one does, apply it once and then `drop` it with an override."
	case p.Settings.Engine == engine.Flux:
		flux.CreateOnce(o)
		f.Effects, f.Message = nil, "A pod may write to it, so Flux creates it once. Later changes to it in the chart are not applied."
	default:
		plain.CreateOnce(o)
		f.Message = "A pod may write to it, so Config Sync creates it once. kubectl and kpt reset it at each apply."
		f.Remedy = "With those, apply it once and then `drop` it with an override."
	}
	p.Report(o, f, filled.Writer)
}
