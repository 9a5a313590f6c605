package predict

import (
	"slices"

	"github.com/rehook/rehook/internal/engine/argocd"
	"github.com/rehook/rehook/internal/engine/flux"
	"github.com/rehook/rehook/internal/finding"
	"github.com/rehook/rehook/internal/hints"
	"github.com/rehook/rehook/internal/release"
)

// filledOf returns the Secrets and ConfigMaps that a pod of the release is known to write to.
func filledOf(r *release.Release) []hints.Filled {
	return slices.DeleteFunc(hints.FindFilled(r, func(*object) bool { return true }), func(f hints.Filled) bool { return !f.Sure })
}

// checkFilled finds what a pod has written and the engine resets. Helm leaves it until the next upgrade.
func (c *cluster) checkFilled() {
	for _, filled := range c.chart.filled {
		live := c.life[Install].live[filled.Object.Key]
		if live == nil || c.original(live.object) != filled.Object || c.chart.Helm[Install].live[filled.Object.Key] == nil {
			continue
		}
		f := difference(finding.RuleFilledData, finding.Lost, "A pod may write to it, and the next apply would reset that.", "Apply it once, and then keep it out of what is applied.")
		switch o := live.object; {
		case c.Simulator == Helm, c.Simulator == Flux && flux.IsCreatedOnce(o):
			continue
		case c.Simulator == ArgoCD:
			var pointers []string
			for _, key := range filled.Keys {
				pointers = append(pointers, argocd.Pointer("data", key))
			}
			if argocd.Read(o).Hook || c.Version.Has(argocd.IgnoreDifferencesAnnotation) && argocd.IgnoresFields(o, pointers...) {
				continue
			}
			f.Message, f.Remedy, f.OnlyWith = "A pod may write to it, and self-heal would reset that.", "Add this to the Application:", finding.SelfHeal
			f.Settings = finding.Settings{
				IgnoreDifferences: []finding.IgnoredFields{argocd.IgnoredFieldsOf(o, pointers...)},
				SyncOptions:       []string{argocd.RespectIgnoreDifferences},
			}
		}
		c.reportAt(syncs, live.object, f, filled.Writer)
	}
}
