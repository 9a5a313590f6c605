package predict

import (
	"github.com/rehook/rehook/internal/engine/argocd"
	"github.com/rehook/rehook/internal/finding"
	"github.com/rehook/rehook/internal/release"
)

// liveOriginals returns a function for what stands for one of the chart's objects at the end of the operation.
func (c *cluster) liveOriginals() func(*object) *instance {
	live, renamed := c.life[c.operation].live, map[*object]*instance{}
	for o, original := range c.originals {
		// A copy for another event is not the object.
		if now := live[keyOf(o)]; now != nil && now.object == o && o.Name != original.Name && (original.Name == "" || len(c.applied.Named(original.Key)) == 0) {
			if other := renamed[original]; other == nil || o.Name < other.Name {
				renamed[original] = now
			}
		}
	}
	return func(o *object) *instance {
		if now := live[keyOf(o)]; now != nil {
			return now
		}
		return renamed[o]
	}
}

// compareState looks at what is in the cluster after an install or an upgrade.
func (c *cluster) compareState() {
	helm, liveOf := c.chart.Helm[c.operation].live, c.liveOriginals()
	for _, o := range c.chart.Objects() {
		kept, live := helm[keyOf(o)], liveOf(o)
		if kept == nil || kept.object != o || o.IsRunnable() || o.IsHelper() {
			continue
		}
		recreated := live != nil && live.born == c.operation && c.operation == Upgrade
		// Under generateName Helm makes a new one each time, and keeps them all.
		helmKeeps := kept.born < c.operation || o.Name == "" && c.operation == Upgrade && live != nil && live.Name != ""
		switch {
		case isEnginesOwn(o) && !o.DeletionCascades():
			if o.HoldsData() && helmKeeps && c.chart.hasHelmHooks && !argocd.HookOf(o).Phases.Has(release.Delete) && (live == nil || recreated) {
				c.report(o, note(finding.RuleArgoHook, finding.Lost, "It is a hook for Argo CD alone, so no sync keeps it. Helm would.", "Nothing, if that is meant."))
			}
		case live == nil && !isEnginesOwn(o) && (!o.Hook.Declared || o.HoldsData()):
			c.reportAbsent(o, finding.Lost, "Helm leaves it in place, and here it is missing.")
		case recreated && helmKeeps && o.HoldsData():
			c.reportRecreated(o, finding.Error, " Helm keeps it.")
		case recreated && (o.DeletionCascades() || o.IsCustom() && o.HoldsData()):
			c.reportRecreated(o, finding.Warning, " Helm does so only at an upgrade.")
		}
	}
}

func (c *cluster) reportRecreated(o *object, severity finding.Severity, underHelm string) {
	contents := "its data"
	if o.IsCRD() {
		contents = "all objects of its kind"
	}
	c.report(o, at(severity, harm(finding.RuleState, finding.Lost, "Every sync deletes it, with "+contents+", and creates it again."+underHelm, "Make it an ordinary object.")))
}

// compareRemains looks at what is in the cluster after the deletion.
func (c *cluster) compareRemains() {
	helm, engine, liveOf := c.chart.Helm[Delete].live, c.life[Delete].live, c.liveOriginals()
	for _, o := range c.applied.Objects() {
		if live := engine[keyOf(o)]; live == nil || live.object != o || helm[keyOf(c.original(o))] != nil {
			continue
		}
		if _, meant := c.Simulator.keeps(c.original(o)); !meant {
			c.report(o, note(finding.RuleLeftBehind, finding.Left, "It stays after deletion. Helm removes it.", "Delete it by hand."))
		}
	}
	for _, o := range c.chart.Objects() {
		kept := helm[keyOf(o)]
		if kept == nil || kept.object != o || !o.HoldsData() || liveOf(o) != nil || !c.seen[o] || holdOf(o).cleanUp {
			continue
		}
		f := difference(finding.RuleKeepData, finding.Lost, "Deletion removes it, with its data. Helm leaves it in place.", "Mark it to be kept.")
		// Of hook Secrets and ConfigMaps, only a Secret that is made once holds what cannot be made again.
		if o.IsConfig() && o.Hook.Declared && (!o.IsSecret() || !o.IsInstallOnly()) {
			f.Severity = finding.Note
		}
		c.report(o, f)
	}
}

// checkPruning finds what Helm keeps when a later chart drops or renames it, and the engine prunes.
func (c *cluster) checkPruning() {
	for _, o := range c.applied.Objects() {
		original := c.original(o)
		helmKeeps := original.HasKeepPolicy() || original.IsInCRDFolder()
		if original.Hook.Declared {
			kept := c.chart.Helm[Upgrade].live[keyOf(original)]
			helmKeeps = kept != nil && kept.object == original && original.HoldsData() && !original.IsConfig() && o.Name == original.Name
		}
		if !helmKeeps {
			continue
		}
		if kept, _ := c.Simulator.keeps(o); kept {
			continue
		}
		f := difference(finding.RuleKeepData, finding.Lost, "If a later version of the chart drops or renames it, it is pruned. Helm keeps it.", "Mark it not to be pruned.")
		if c.Simulator == ArgoCD {
			f.Remedy = "Give it the sync option `Prune=false`, and the compare option `IgnoreExtraneous`."
		}
		if original.IsCRD() || !original.HoldsData() {
			f.Severity = finding.Note
		}
		c.reportAt([]Operation{Upgrade}, o, onlyWith(finding.Prune, f))
	}
}
