package predict

import (
	"github.com/rehook/rehook/internal/engine/argocd"
	"github.com/rehook/rehook/internal/finding"
	"github.com/rehook/rehook/internal/hints"
	"github.com/rehook/rehook/internal/release"
)

var syncs = []Operation{Install, Upgrade}

// checkHazards adds what lies outside the order of a sync.
func (c *cluster) checkHazards() {
	report := func(o *object, f finding.Finding) {
		original := c.original(o)
		switch {
		case !c.seen[original]:
		case argocd.IsApplicationSet(o) || (o.Hook.Events | argocd.HookOf(o).Phases).Only(release.Delete):
			c.reportAt([]Operation{Delete}, o, f)
		default:
			c.reportAt(syncs, o, f)
		}
	}
	hooks := c.applied.Select(func(o *object) bool {
		return c.seen[c.original(o)] && (hints.IsHookPod(o) || hints.IsHookPod(c.original(o)))
	})
	hints.InjectedSidecars(c.applied, hooks, report)
	for _, o := range hooks {
		if c.original(o).Hook.Declared && hints.SaysNothingOfMeshes(c.applied, o) {
			report(o, note(finding.RuleSidecars, "", "If the namespace injects a mesh's sidecar, the hook never ends.", "In that case use `--sidecars native` or `--sidecars off`."))
		}
	}
	hints.OfAnyEngine(c.applied, report)
	if c.Simulator == ArgoCD {
		hints.MissingDeadlines(c.applied, report)
	}
	if c.Simulator.HasHooks() {
		hints.MissingFinalizers(c.applied, c.Version, report)
	}
}

// checkUnrendered says that the objects which name a chart are not that chart.
func (c *cluster) checkUnrendered() {
	for _, o := range c.applied.Select(func(o *object) bool {
		return o.Is(release.GroupArgo, "Application", "ApplicationSet") || o.Is("helm.toolkit.fluxcd.io", "HelmRelease")
	}) {
		c.reportAt(Operations, o, note(finding.RuleNotRendered, "", "Not rendered: the chart or folder that it names was not checked.", "Run `helm rehook scan` on it."))
	}
}
