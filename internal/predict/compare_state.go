package predict

import (
	"github.com/rehook/rehook/internal/engine/argocd"
	"github.com/rehook/rehook/internal/finding"
	"github.com/rehook/rehook/internal/release"
)

var (
	enginesOwnData = &cause{
		Rule: finding.RuleArgoHook, Grade: finding.Noted, Effects: lost,
		Message: "It is a hook for Argo CD alone, so no sync keeps it. Helm would.",
	}
	recreated = &cause{
		Rule: finding.RuleState, Grade: finding.Harm, Effects: lost,
		Message: "Every sync deletes it, with %s, and creates it again. Helm %s.",
	}
	leftBehind = &cause{
		Rule: finding.RuleLeftBehind, Grade: finding.Noted, Effects: left,
		Message: "It stays after deletion%s. Helm removes it.",
	}
	deletedData = &cause{
		Rule: finding.RuleKeepData, Grade: finding.Risk, Effects: lost,
		Message: "Deletion removes it, with its data. Helm leaves it in place.",
	}
	prunedData = &cause{
		Rule: finding.RuleKeepData, Grade: finding.Differs, Effects: lost, OnlyWith: finding.Prune,
		Message: "If a later version of the chart drops or renames it, it is pruned. Helm keeps it.",
	}
)

// liveOriginals returns a function for what stands for one of the chart's objects at the end of the operation.
func (c *cluster) liveOriginals() func(*object) *instance {
	live, renamed := c.life[c.operation].live, map[*object]*instance{}
	for o, original := range c.originals {
		// A copy for another event is not the object.
		if now := live[keyOf(o)]; now != nil && now.object == o && o.Name != original.Name &&
			(original.Name == "" || len(c.applied.Named(original.Key)) == 0) {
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
		isNew := live != nil && live.born == c.operation && c.operation == Upgrade
		// Under generateName Helm makes a new one each time, and keeps them all.
		helmKeeps := kept.born < c.operation || o.Name == "" && c.operation == Upgrade && live != nil && live.Name != ""
		switch {
		case isEnginesOwn(o) && !o.DeletionCascades():
			if o.HoldsData() && helmKeeps && c.chart.hasHelmHooks && !argocd.HookOf(o).Phases.Has(release.Delete) &&
				(live == nil || isNew) {
				c.report(o, enginesOwnData.Of())
			}
		case live == nil && !isEnginesOwn(o) && (!o.Hook.Declared || o.HoldsData()):
			c.reportAbsent(o, finding.Lost, "Helm leaves it in place, and here it is missing.")
		case isNew && helmKeeps && o.HoldsData():
			c.reportRecreated(o, finding.Harm, "keeps it")
		case isNew && (o.DeletionCascades() || o.IsCustom() && o.HoldsData()):
			c.reportRecreated(o, finding.Risk, "does so only at an upgrade")
		}
	}
}

func (c *cluster) reportRecreated(o *object, grade finding.Grade, underHelm string) {
	contents := "its data"
	if o.IsCRD() {
		contents = "all objects of its kind"
	}
	c.report(o, c.keptAsHook(o, recreated.Of(contents, underHelm).As(grade)))
}

// keptAsHook takes the harm to data that is still a hook. Behind rehook, unless the user asked for that, an author's
// Argo CD phase has kept it one. The run then stops where that destroys what Helm writes only once.
func (c *cluster) keptAsHook(o *object, d difference) difference {
	if o = c.original(o); !c.behindRehook() || c.isOff(finding.RuleState, o) {
		return d
	}
	if d.Grade == finding.Harm && d.Effect() == finding.Lost && o.Hook.Declared && (o.IsInstallOnly() || o.IsCRD()) {
		d.Grade = finding.Stops
	}
	return d.Under(finding.RuleRecreatedData)
}

// compareRemains looks at what is in the cluster after the deletion.
func (c *cluster) compareRemains() {
	helm, engine, liveOf := c.chart.Helm[Delete].live, c.life[Delete].live, c.liveOriginals()
	for _, o := range c.applied.Objects() {
		if live := engine[keyOf(o)]; live == nil || live.object != o || helm[keyOf(c.original(o))] != nil {
			continue
		}
		if _, meant := c.Simulator.keeps(c.original(o)); !meant {
			with := ""
			if o.IsCRD() {
				with = ", with all its custom resources"
			}
			c.report(o, leftBehind.Of(with))
		}
	}
	for _, o := range c.chart.Objects() {
		kept := helm[keyOf(o)]
		if kept == nil || kept.object != o || !o.HoldsData() || liveOf(o) != nil || !c.seen[o] || holdOf(o).cleanUp {
			continue
		}
		d := deletedData.Of()
		// Of hook Secrets and ConfigMaps, only a Secret that is made once holds what cannot be made again.
		if o.IsConfig() && o.Hook.Declared && (!o.IsSecret() || !o.IsInstallOnly()) {
			d.Grade = finding.Noted
		}
		c.report(o, d)
	}
}

// checkPruning finds what Helm keeps when a later chart drops or renames it, and the engine prunes.
func (c *cluster) checkPruning() {
	for _, o := range c.applied.Objects() {
		original := c.original(o)
		helmKeeps := original.HasKeepPolicy() || original.IsInCRDFolder()
		if original.Hook.Declared {
			kept := c.chart.Helm[Upgrade].live[keyOf(original)]
			helmKeeps = kept != nil && kept.object == original && original.HoldsData() && !original.IsConfig() &&
				o.Name == original.Name
		}
		if !helmKeeps {
			continue
		}
		if kept, _ := c.Simulator.keeps(o); kept {
			continue
		}
		d := prunedData.Of()
		if original.IsCRD() || !original.HoldsData() {
			d.Grade = finding.Noted
		}
		c.reportAt(finding.Upgrade, o, d)
	}
}
