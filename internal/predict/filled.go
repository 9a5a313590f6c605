package predict

import (
	"github.com/rehook/rehook/internal/engine/argocd"
	"github.com/rehook/rehook/internal/engine/flux"
	"github.com/rehook/rehook/internal/finding"
)

var (
	resetByApply = &cause{
		Rule: finding.RuleFilledData, Grade: finding.Risk, Effects: lost,
		Message: "A pod may write to it, and the next apply would reset that.",
		Remedy:  say("If one does, apply it once and then `drop` it with an override."),
	}
	resetBySelfHeal = &cause{
		Rule: finding.RuleFilledData, Grade: finding.Risk, Effects: lost, OnlyWith: finding.SelfHeal,
		Message: "A pod may write to it, and self-heal would reset that.",
	}
	resetBySync = &cause{
		Rule: finding.RuleFilledData, Grade: finding.Risk, Effects: lost,
		Message: "A pod may write to it, and a full sync would reset that.",
	}
)

// checkFilled finds what a pod has written and the engine resets. Helm leaves it until the next upgrade.
func (c *cluster) checkFilled() {
	for _, filled := range c.chart.filled {
		chart, live := filled.Object, c.life[Install].live[filled.Object.Key]
		if live == nil || c.original(live.object) != chart || c.chart.Helm[Install].live[chart.Key] == nil ||
			!filled.Sure && (!c.behindRehook() || c.isOff(finding.RuleFilledData, chart)) {
			continue
		}
		o, d := live.object, resetByApply.Of()
		switch {
		case c.Simulator == Helm, c.Simulator == Flux && flux.IsCreatedOnce(o),
			c.Simulator == ArgoCD && argocd.Read(o).Hook:
			continue
		case c.Simulator == ArgoCD:
			var pointers []string
			for _, key := range filled.Keys {
				pointers = append(pointers, argocd.Pointer("data", key))
			}
			isIgnored := c.Version.Has(argocd.IgnoreDifferencesAnnotation) && argocd.IgnoresFields(o, pointers...)
			switch mustStay := filled.Sure || chart.IsInstallOnly(); {
			case mustStay && isIgnored && c.Version.IsSet():
				// A list would go on hiding a key once the user has given it a value.
				d = resetBySync.Of().With(finding.Settings{SyncOptions: []string{argocd.RespectIgnoreDifferences}})
			case mustStay && (isIgnored || c.Application != nil && !c.Application.has(finding.SelfHeal)):
				d = resetBySync.Of().With(keeping(o, pointers...))
			case isIgnored:
				continue
			case mustStay:
				d = resetBySelfHeal.Of().With(keeping(o, pointers...))
			default:
				d = resetBySelfHeal.Of().With(ignoring(o, pointers...))
			}
		}
		// Only a right to write speaks for it.
		c.reportAt(finding.Syncs, o, d.GuessedIf(true), filled.Writer)
	}
}
